# What the Linux players' toolchains share. They use today's GCC with the headers and libraries of
# glibc 2.17, since a program needs a glibc at least as new as the one that it was linked with.
# RUNTIME_SYSROOTS is the folder in which players/build has installed those.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_C_COMPILER ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu-g++)
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES RUNTIME_SYSROOTS)

# Debian's cross compilers look in their own C library before a sysroot, unless told otherwise.
set(sysroot ${RUNTIME_SYSROOTS}/${CMAKE_SYSTEM_PROCESSOR}-conda-linux-gnu/sysroot)
execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=include OUTPUT_VARIABLE gcc_headers
                OUTPUT_STRIP_TRAILING_WHITESPACE)
set(sections "-ffunction-sections -fdata-sections")
set(CMAKE_C_FLAGS_INIT
    "--sysroot=${sysroot} -nostdinc -isystem ${gcc_headers} -isystem ${sysroot}/usr/include ${sections}")
set(CMAKE_CXX_FLAGS_INIT "--sysroot=${sysroot} ${sections}")
set(CMAKE_EXE_LINKER_FLAGS_INIT
    "-B${sysroot}/usr/lib64 -L${sysroot}/usr/lib64 -L${sysroot}/lib64 -static-libgcc -s \
-Wl,--gc-sections,--as-needed")
# C++ is compiled, for HarfBuzz, but its library is never linked.
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
