# The web player uses none of SDL's drivers, but only its readers of WAV and BMP. See sdl2.cmake.
set(config "#include \"SDL_config_emscripten.h\"
#define SDL_LEAN_AND_MEAN 1
#define SDL_HAVE_BLIT_AUTO 0")
set(folders . atomic audio cpuinfo file stdlib thread thread/generic video)
