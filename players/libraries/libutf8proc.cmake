debian_source(utf8proc)
add_notice(utf8proc ${source}/LICENSE.md)
static_library(FILES utf8proc.c HEADERS .)
target_compile_definitions(lib_libutf8proc PUBLIC UTF8PROC_STATIC)
