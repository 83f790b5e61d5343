debian_source(harfbuzz)
add_notice(HarfBuzz ${source}/COPYING)
# FreeType reads the glyphs, so HarfBuzz needs only what shapes text. Nothing may be turned off that
# moves a glyph's pen, since games can measure text: not HB_TINY, HB_LEAN or HB_MINI, nor
# HB_DISABLE_DEPRECATED, which takes away the kerning of BMFonts.
static_library(
  FILES src/harfbuzz.cc
  HEADERS src
  DEFINE HAVE_FREETYPE HB_NO_MT HB_NO_ATEXIT HB_NO_BITMAP HB_NO_BUFFER_MESSAGE
         HB_NO_BUFFER_SERIALIZE HB_NO_BUFFER_VERIFY HB_NO_CFF HB_NO_COLOR HB_NO_DRAW HB_NO_GETENV
         HB_NO_LAYOUT_UNUSED HB_NO_MATH HB_NO_META HB_NO_MMAP HB_NO_NAME HB_NO_OPEN HB_NO_SETLOCALE
         HB_NO_STYLE HB_NO_OT_FONT_GLYPH_NAMES
  OPTIONS -fno-exceptions -fno-rtti -fno-threadsafe-statics
  USES freetype2)
