# SDL's drivers for Windows. See sdl2.cmake.
set(config "#include \"SDL_config_windows.h\"")
# The runtime paints with OpenGL or in software, and MinGW lacks the headers of some newer APIs.
foreach(feature HAVE_WINDOWS_GAMING_INPUT_H SDL_JOYSTICK_WGI SDL_VIDEO_RENDER_D3D11
                SDL_VIDEO_RENDER_D3D12 SDL_VIDEO_VULKAN SDL_SENSOR_WINDOWS)
  string(APPEND config "\n#undef ${feature}")
endforeach()
string(APPEND config "\n#define SDL_SENSOR_DISABLED 1")
list(APPEND folders audio/directsound audio/wasapi audio/winmm core/windows haptic/windows
     joystick/hidapi joystick/windows loadso/windows render/direct3d render/opengl thread/windows
     timer/windows video/windows)
set(files src/thread/generic/SDL_syscond.c)
set(except "/SDL_windows_gaming_input\\.c$")
set(link gdi32 imm32 ole32 oleaut32 setupapi shell32 uuid version winmm)
