debian_source(lua5.4)
add_notice(Lua ${source}/src/lua.h FROM "\\* Copyright \\(C\\) 1994.*DEALINGS IN THE SOFTWARE\\.\n")
generate_file(lua5.4-deb-multiarch.h "#define DEB_HOST_MULTIARCH \"none\"\n")
static_library(FILES src/*.c EXCEPT "/luac?\\.c$" HEADERS src OPTIONS -O2)
# As in Debian's own build, which authors play with.
target_compile_definitions(lib_lua5.4 PRIVATE LUA_COMPAT_5_3)
target_compile_definitions(lib_lua5.4 PRIVATE LUA_USER_H="${CMAKE_CURRENT_LIST_DIR}/lua5.4_user.h")
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_compile_definitions(lib_lua5.4 PRIVATE LUA_USE_POSIX)
endif()
if(WIN32)
  target_compile_options(lib_lua5.4 PRIVATE -include ${PROJECT_SOURCE_DIR}/players/windows/lua_c99.h)
endif()
if(NOT EMSCRIPTEN)
  # The watchdog tells Lua's code from the rest by its section: see os/interrupt.h.
  target_compile_options(lib_lua5.4 PRIVATE -fno-function-sections -fno-reorder-functions
                         -fno-reorder-blocks-and-partition)
  add_custom_command(
    TARGET lib_lua5.4 POST_BUILD
    COMMAND ${CMAKE_OBJCOPY} --rename-section .text=interruptible $<TARGET_FILE:lib_lua5.4>)
endif()
if(EMSCRIPTEN)
  set_source_files_properties(${source}/src/loslib.c PROPERTIES COMPILE_OPTIONS
                              "-include;${PROJECT_SOURCE_DIR}/src/os/calendar_web.h")
endif()
