# Writes OUTPUT, the C file that defines what built_in_font.h declares: the part of FONT, which is
# DejaVu Sans, that games use most. SUBSETTER is hb-subset.
#
# A game can measure text, so a character that is taken out of this list may break its replays.
set(characters
    20-24f 259 1e00-1eff # Latin
    2b0-36f # modifier letters and combining accents
    370-3ff # Greek
    400-45f 490-4ff # Cyrillic
    590-5ff fb1d-fb4f # Hebrew
    600-6ff fb50-fdff fe70-fefc # Arabic; FreeType hints only the joined forms that have codes
    2000-20cf # punctuation, superscripts and currencies
    2113 2116 2122 2126 2150-218f # letterlike signs, fractions and Roman numerals
    2190-21ff 2b00-2bff # arrows
    2200-226b 22c5 # mathematics
    2302 2318 2325-232b 23ce-23cf 2423 # keys
    2460-27bf # circled digits, box drawing, blocks, shapes, symbols and dingbats
    fb00-fb06 # ligatures
    fe00-fe0f feff fffd)
list(JOIN characters "," characters)

# Light hinting does not use a font's own hints. Name 13 is the font's licence, which lets it be
# changed as long as its name has none of the words Bitstream, Vera, Arev and Tavmjong Bah.
execute_process(
  COMMAND ${SUBSETTER} ${FONT} --output-file=${OUTPUT}.ttf --unicodes=${characters} --no-hinting
          --layout-features=* --notdef-outline --name-IDs+=13 --drop-tables+=MATH
  RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "${SUBSETTER} could not read ${FONT}")
endif()

file(READ ${OUTPUT}.ttf bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(WRITE ${OUTPUT} "#include \"render/text/built_in_font.h\"
const unsigned char BUILT_IN_FONT[] = {${bytes}};
const size_t BUILT_IN_FONT_SIZE = sizeof BUILT_IN_FONT;
")
