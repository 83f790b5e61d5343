# SDL's drivers for Linux. See sdl2.cmake.
#
# Every library for the display, sound and devices is loaded at run time, if the player has it.
# Only their headers are needed here, and those are the same for each kind of 64-bit processor.
set(features
    HAVE_LIBC STDC_HEADERS HAVE_GCC_ATOMICS HAVE_O_CLOEXEC HAVE_M_PI HAVE_FCITX HAVE_INOTIFY
    SDL_USE_IME SDL_INPUT_LINUXEV SDL_JOYSTICK_LINUX SDL_JOYSTICK_HIDAPI SDL_JOYSTICK_VIRTUAL
    SDL_HAPTIC_LINUX SDL_SENSOR_DISABLED SDL_LOADSO_DLOPEN SDL_THREAD_PTHREAD
    SDL_THREAD_PTHREAD_RECURSIVE_MUTEX SDL_TIMER_UNIX SDL_VIDEO_OPENGL SDL_VIDEO_OPENGL_GLX
    SDL_VIDEO_OPENGL_EGL SDL_VIDEO_OPENGL_ES2 SDL_VIDEO_RENDER_OGL SDL_VIDEO_RENDER_OGL_ES2)
macro(add_features prefix suffix)
  foreach(name ${ARGN})
    list(APPEND features ${prefix}${name}${suffix})
  endforeach()
endmacro()
add_features(HAVE_ _H ALLOCA CTYPE FLOAT ICONV INTTYPES LIMITS MALLOC MATH MEMORY SIGNAL STDARG
             STDDEF STDINT STDIO STDLIB STRINGS STRING SYS_TYPES WCHAR LINUX_INPUT DBUS_DBUS
             IBUS_IBUS SYS_INOTIFY LIBUDEV LIBDECOR)
add_features(HAVE_ "" DLOPEN MALLOC CALLOC REALLOC FREE ALLOCA GETENV SETENV PUTENV UNSETENV QSORT
             BSEARCH ABS MEMSET MEMCPY MEMMOVE MEMCMP STRLEN STRCHR STRRCHR STRSTR STRTOK_R STRTOL
             STRTOUL STRTOLL STRTOULL STRTOD ATOI ATOF STRCMP STRNCMP STRCASECMP STRNCASECMP VSSCANF
             VSNPRINTF FOPEN64 FSEEKO FSEEKO64 SIGACTION SA_SIGACTION SETJMP NANOSLEEP SYSCONF
             CLOCK_GETTIME GETPAGESIZE MPROTECT ICONV PTHREAD_SETNAME_NP SEM_TIMEDWAIT GETAUXVAL
             POLL _EXIT INOTIFY_INIT INOTIFY_INIT1)
set(maths ACOS ASIN ATAN ATAN2 CEIL COPYSIGN COS EXP FABS FLOOR FMOD LOG LOG10 LROUND POW ROUND
          SCALBN SIN SQRT TAN TRUNC)
add_features(HAVE_ "" ${maths})
add_features(HAVE_ F ${maths})
add_features(SDL_AUDIO_DRIVER_ "" ALSA PULSEAUDIO DISK DUMMY)
add_features(SDL_VIDEO_DRIVER_ "" X11 WAYLAND DUMMY OFFSCREEN)
add_features(SDL_VIDEO_DRIVER_X11_ "" XCURSOR XDBE XINPUT2 XINPUT2_SUPPORTS_MULTITOUCH XFIXES XRANDR
             XSCRNSAVER SUPPORTS_GENERIC_EVENTS HAS_XKBKEYCODETOKEYSYM)
foreach(feature ${features})
  set(${feature} 1)
endforeach()

set(SDL_AUDIO_DRIVER_ALSA_DYNAMIC [["libasound.so.2"]])
set(SDL_AUDIO_DRIVER_PULSEAUDIO_DYNAMIC [["libpulse.so.0"]])
set(SDL_VIDEO_DRIVER_X11_DYNAMIC [["libX11.so.6"]])
set(SDL_VIDEO_DRIVER_X11_DYNAMIC_XEXT [["libXext.so.6"]])
set(SDL_VIDEO_DRIVER_X11_DYNAMIC_XCURSOR [["libXcursor.so.1"]])
set(SDL_VIDEO_DRIVER_X11_DYNAMIC_XINPUT2 [["libXi.so.6"]])
set(SDL_VIDEO_DRIVER_X11_DYNAMIC_XFIXES [["libXfixes.so.3"]])
set(SDL_VIDEO_DRIVER_X11_DYNAMIC_XRANDR [["libXrandr.so.2"]])
set(SDL_VIDEO_DRIVER_X11_DYNAMIC_XSS [["libXss.so.1"]])
set(SDL_VIDEO_DRIVER_WAYLAND_DYNAMIC [["libwayland-client.so.0"]])
set(SDL_VIDEO_DRIVER_WAYLAND_DYNAMIC_EGL [["libwayland-egl.so.1"]])
set(SDL_VIDEO_DRIVER_WAYLAND_DYNAMIC_CURSOR [["libwayland-cursor.so.0"]])
set(SDL_VIDEO_DRIVER_WAYLAND_DYNAMIC_XKBCOMMON [["libxkbcommon.so.0"]])
set(SDL_VIDEO_DRIVER_WAYLAND_DYNAMIC_LIBDECOR [["libdecor-0.so.0"]])
set(SDL_DEFAULT_ASSERT_LEVEL_CONFIGURED 0)
file(READ ${source}/include/SDL_config.h.cmake config)
string(CONFIGURE "${config}" config)

list(APPEND folders audio/alsa audio/pulseaudio core/linux core/unix haptic/linux joystick/hidapi
     joystick/linux joystick/steam loadso/dlopen misc misc/unix render/opengl thread/pthread
     timer/unix video/wayland video/x11)
set(define _GNU_SOURCE _REENTRANT)
set(link dl pthread rt m)

# The machine's own headers come last, so that those of the old C library win.
find_package(PkgConfig REQUIRED)
pkg_check_modules(DESKTOP REQUIRED dbus-1 ibus-1.0 libdecor-0)
set(include ${DESKTOP_INCLUDE_DIRS})
set(options_for_users "SHELL:-idirafter /usr/include")

find_program(WAYLAND_SCANNER wayland-scanner REQUIRED)
file(GLOB protocols ${source}/wayland-protocols/*.xml)
foreach(protocol ${protocols})
  get_filename_component(name ${protocol} NAME_WE)
  set(stem ${generated}/${name})
  if(NOT EXISTS ${stem}-protocol.c)
    execute_process(COMMAND ${WAYLAND_SCANNER} client-header ${protocol} ${stem}-client-protocol.h)
    execute_process(COMMAND ${WAYLAND_SCANNER} private-code ${protocol} ${stem}-protocol.c)
  endif()
  list(APPEND files ${stem}-protocol.c)
  add_notice("The Wayland protocol ${name}" ${protocol} FROM "<copyright>[^<]*(<[^/][^<]*)*</copyright>\n")
endforeach()
