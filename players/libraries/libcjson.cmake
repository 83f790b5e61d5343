debian_source(cjson)
add_notice(cJSON ${source}/LICENSE)
static_library(FILES cJSON.c HEADERS .)
target_compile_definitions(lib_libcjson PUBLIC CJSON_HIDE_SYMBOLS)
