# Debian has no package of dr_mp3 alone. Nothing else of SDL_mixer is used.
debian_source(libsdl2-mixer)
add_notice(dr_mp3 ${source}/src/codecs/dr_libs/dr_mp3.h FROM "This software is available as a choice.*")
generate_file(dr_mp3.c "#define DR_MP3_IMPLEMENTATION\n#include <dr_mp3.h>\n")
static_library(FILES ${generated}/dr_mp3.c HEADERS src/codecs/dr_libs DEFINE DR_MP3_NO_STDIO)
