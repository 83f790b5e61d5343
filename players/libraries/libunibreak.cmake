debian_source(libunibreak trixie)
add_notice(libunibreak ${source}/LICENCE)
static_library(FILES src/linebreak*.c src/unibreak*.c src/eastasianwidthdef.c HEADERS src)
