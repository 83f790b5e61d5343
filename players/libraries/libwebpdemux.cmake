debian_source(libwebp trixie)
static_library(FILES src/demux/demux.c INCLUDE . DEFINE HAVE_CONFIG_H USES libwebp)
