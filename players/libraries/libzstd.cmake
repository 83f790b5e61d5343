debian_source(libzstd)
add_notice(Zstandard ${source}/LICENSE)
static_library(
  FILES lib/common/*.c lib/decompress/*.c
  HEADERS lib
  DEFINE ZSTD_DISABLE_ASM DYNAMIC_BMI2=0 ZSTD_NO_INLINE HUF_FORCE_DECOMPRESS_X1
         ZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT ZSTD_TRACE=0)
