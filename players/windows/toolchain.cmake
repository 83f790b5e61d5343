# The Windows runtime and player, for x86-64, by MinGW-w64.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-win32)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-win32)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)

set(options
    # MinGW's printf and strtod, which are exact and know C99's formats, and not Microsoft's.
    -D__USE_MINGW_ANSI_STDIO=1
    # A longjmp that does not unwind the stack. C has nothing to unwind, Lua jumps at every yield,
    # and the watchdog jumps from where the stack cannot be unwound.
    -U__SEH__
    # GCC does not align the stack for AVX here, yet uses the moves that need it aligned.
    -Wa,-muse-unaligned-vector-move)
list(JOIN options " " CMAKE_C_FLAGS_INIT)

# The stack is as large as on Linux. With no date in it, the same source gives the same file.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static -s -Wl,--stack,8388608 -Wl,--no-insert-timestamp")
