debian_source(libvorbis)
add_notice(Vorbis ${source}/COPYING)
static_library(
  FILES lib/*.c
  EXCEPT "/(analysis|barkmel|psytune|tone|vorbisenc)\\.c$"
  HEADERS include
  INCLUDE lib
  DEFINE alloca=__builtin_alloca
  USES ogg)
