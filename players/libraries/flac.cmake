debian_source(flac)
add_notice(libFLAC ${source}/COPYING.Xiph)
set(files bitmath bitreader cpu crc fixed format lpc md5 memory stream_decoder)
list(TRANSFORM files REPLACE ".+" "src/libFLAC/\\0.c")
if(WIN32)
  list(APPEND files src/share/win_utf8_io/win_utf8_io.c)
endif()
static_library(
  FILES ${files}
  HEADERS include
  INCLUDE src/libFLAC/include
  DEFINE FLAC__HAS_OGG=0 FLAC__NO_ASM HAVE_LROUND=1 HAVE_STDINT_H HAVE_FSEEKO HAVE_BSWAP16
         HAVE_BSWAP32 PACKAGE_VERSION="1.4.2")
target_compile_definitions(lib_flac PUBLIC FLAC__NO_DLL)
