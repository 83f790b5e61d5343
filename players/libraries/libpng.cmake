debian_source(libpng1.6)
add_notice(libpng ${source}/LICENSE)
configure_file(${source}/scripts/pnglibconf.h.prebuilt ${generated}/pnglibconf.h COPYONLY)
static_library(FILES png*.c EXCEPT "pngtest" HEADERS . DEFINE PNG_ARM_NEON_OPT=0 USES zlib)
