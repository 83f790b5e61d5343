debian_source(zlib trixie)
add_notice(zlib ${source}/LICENSE)
static_library(FILES *.c EXCEPT "/gz[a-z]+\\.c$" HEADERS . OPTIONS -O2)
