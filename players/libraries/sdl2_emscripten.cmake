# SDL's drivers for a web page. See sdl2.cmake.
set(config "#include \"SDL_config_emscripten.h\"\n#define SDL_LEAN_AND_MEAN 1")
list(APPEND folders audio/emscripten joystick/emscripten loadso/dlopen thread/generic timer/unix
     video/emscripten sensor/dummy haptic/dummy)
set(link "-sDEFAULT_LIBRARY_FUNCS_TO_INCLUDE=$autoResumeAudioContext,$dynCall")
