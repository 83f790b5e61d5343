debian_source(opusfile)
add_notice(opusfile ${source}/COPYING)
static_library(
  FILES src/info.c src/internal.c src/opusfile.c src/stream.c
  HEADERS include
  DEFINE OP_HAVE_LRINTF
  USES ogg opus)
