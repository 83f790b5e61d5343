# The web player uses none of SDL's drivers, but only its readers of WAV and BMP. See sdl2.cmake.
# BMP files with a palette need two of the blitters that a lean SDL leaves out.
set(config "#include \"SDL_config_emscripten.h\"
#define SDL_LEAN_AND_MEAN 1
#define SDL_HAVE_BLIT_0 1
#define SDL_HAVE_BLIT_1 1")
set(folders . atomic audio cpuinfo file stdlib thread thread/generic timer timer/unix video)
