debian_source(libwebp trixie)
add_notice(libwebp ${source}/COPYING ${source}/PATENTS)
# With a config.h that names no instruction set, only the portable decoder is compiled.
generate_file(src/webp/config.h "")
static_library(
  FILES src/dec/*.c src/dsp/*.c src/utils/*.c
  EXCEPT "(_mips.*|_msa|_sse[0-9]+|[_/]enc[_a-z]*|/cost[_a-z]*|/ssim|_encode_utils|bit_writer_utils)\\.c$"
  HEADERS src
  INCLUDE .
  DEFINE HAVE_CONFIG_H WEBP_REDUCE_SIZE WEBP_REDUCE_CSP)
