debian_source(libsdl2)
add_notice(SDL ${source}/LICENSE.txt)
add_notice("HIDAPI, a part of SDL" ${source}/src/hidapi/LICENSE-bsd.txt)
add_notice("yuv2rgb, a part of SDL" ${source}/src/video/yuv2rgb/LICENSE)

# The headers are copied, so that a system's own SDL_config.h can take the place of SDL's.
file(COPY ${source}/include/ DESTINATION ${generated} PATTERN SDL_config.h EXCLUDE)
set(folders . atomic audio audio/disk audio/dummy cpuinfo events file haptic hidapi joystick
            joystick/virtual libm locale render render/opengles2 render/software sensor
            stdlib thread timer video video/dummy video/offscreen video/yuv2rgb)
set(except "/SDL_d3dmath\\.c$")
set(define "")
set(include "")
set(options_for_users "")
set(link "")

# This adds to the variables above, and sets `config` to the text of SDL_config.h.
string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
include(${CMAKE_CURRENT_LIST_DIR}/sdl2_${system}.cmake)

# Defining the guard of SDL_dynapi.h turns off the table of functions by which a user could swap
# SDL for another. The table would keep all of SDL in the executable, used or not.
generate_file(SDL_config.h "#pragma once\n#include \"SDL_platform.h\"\n${config}\n")
list(TRANSFORM folders REPLACE ".+" "src/\\0/*.c")
static_library(
  FILES ${folders} ${files}
  EXCEPT ${except}
  INCLUDE src/video/khronos ${include}
  DEFINE SDL_dynapi_h_ SDL_DYNAMIC_API=0 ${define}
  OPTIONS -fno-strict-aliasing)
target_compile_options(lib_sdl2 PUBLIC ${options_for_users})
target_compile_definitions(lib_sdl2 PUBLIC SDL_MAIN_HANDLED DECLSPEC=)
target_link_libraries(lib_sdl2 PUBLIC ${link})
# The software painter spends its time in these.
file(GLOB hot ${source}/src/video/SDL_blit*.c ${source}/src/video/SDL_fillrect.c
     ${source}/src/video/SDL_stretch.c ${source}/src/render/software/*.c)
if(NOT EMSCRIPTEN)
  set_source_files_properties(${hot} PROPERTIES COMPILE_OPTIONS -O2)
endif()
