# The web player: WebAssembly with SIMD, by Emscripten. link.cmake has the linker's options.
include(/usr/share/emscripten/cmake/Modules/Platform/Emscripten.cmake)

# Lua uses longjmp for errors and yields. Built on WebAssembly's exceptions it needs no detour
# through JavaScript, and every browser that has SIMD has those too.
set(features -msimd128 -sSUPPORT_LONGJMP=wasm)
list(JOIN features " " CMAKE_EXE_LINKER_FLAGS_INIT)

# emcc takes longer to start than most files take to compile, so it only links. Clang is run
# directly, with the options that emcc would give it.
if(NOT WEB_COMPILER)
  execute_process(COMMAND emcc --cflags ${features} OUTPUT_VARIABLE options
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  string(REGEX MATCH "^[0-9]+" version ${CMAKE_C_COMPILER_VERSION})
  set(WEB_COMPILER "clang-${version} ${options}" CACHE STRING "What compiles the web player")
endif()
set(CMAKE_C_COMPILE_OBJECT "${WEB_COMPILER} <DEFINES> <INCLUDES> <FLAGS> -o <OBJECT> -c <SOURCE>")
set(CMAKE_CXX_COMPILE_OBJECT ${CMAKE_C_COMPILE_OBJECT})
