debian_source(xxhash)
add_notice(xxHash ${source}/LICENSE)
static_library(FILES xxhash.c HEADERS .)
