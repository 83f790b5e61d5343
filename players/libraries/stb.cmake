debian_source(libstb)
add_notice(stb ${source}/LICENSE)
# Other libraries read the formats that are turned off.
generate_file(image.c "#define STB_IMAGE_IMPLEMENTATION\n#include <stb_image.h>\n")
generate_file(sprintf.c "#define STB_SPRINTF_IMPLEMENTATION\n#include <stb_sprintf.h>\n")
static_library(
  FILES ${generated}/*.c
  HEADERS .
  DEFINE STBI_NO_STDIO STBI_NO_JPEG STBI_NO_PNG STBI_NO_THREAD_LOCALS)
set_source_files_properties(${generated}/sprintf.c PROPERTIES COMPILE_OPTIONS -O2)
