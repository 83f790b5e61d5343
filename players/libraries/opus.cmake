debian_source(opus)
add_notice(Opus ${source}/COPYING)
# Most of what only the encoder needs is left out, to save the time of compiling it.
static_library(
  FILES celt/*.c silk/*.c src/opus.c src/opus_decoder.c src/opus_multistream.c
        src/opus_multistream_decoder.c src/repacketizer.c
  EXCEPT "/(opus_custom_demo|celt_encoder|enc_API|encode_.*|NSQ.*|VAD|control_.*)\\.c$"
  HEADERS include
  INCLUDE celt silk silk/float
  DEFINE OPUS_BUILD OPUS_EXPORT= VAR_ARRAYS HAVE_LRINTF HAVE_LRINT)
