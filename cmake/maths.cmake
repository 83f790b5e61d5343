# Makes the target Libraries::MATHS, with which every system computes the same bits.
#
# C does not say how sin, pow and the like must round, and C libraries differ: glibc even differs
# between processors. So the executable defines those functions itself, under their usual names,
# with musl's code. That takes them over for every caller, including a shared Lua library.
# tests/process/maths_test.lua fails if the executable comes to use one that is not listed here.
set(RUNTIME_MUSL_SOURCE "" CACHE PATH "musl's source, from which to compile the maths functions")

# fmin and fmax do not round, but C lets them return either of two zeros.
set(maths_functions
    acos acosf asin asinf atan atanf atan2 atan2f cbrt cos cosf cosh exp expf exp2 expm1 fmax fmaxf
    fmin fminf hypot hypotf log logf log10 log1p log2 pow powf sin sinf sinh tan tanf tanh)
# What they call, by the names of musl's files.
set(maths_files ${maths_functions}
    __cos __cosdf __sin __sindf __tan __tandf __rem_pio2 __rem_pio2f __rem_pio2_large __expo2
    __math_divzero __math_divzerof __math_invalid __math_invalidf __math_oflow __math_oflowf
    __math_uflow __math_uflowf __math_xflow __math_xflowf
    exp_data exp2f_data log_data log2_data logf_data pow_data powf_data)
set(maths_folder ${PROJECT_BINARY_DIR}/musl)

# Sets `objects`. Of musl's public headers this needs only <math.h>; the rest are the compiler's.
function(compile_musl source)
  file(COPY ${source}/include/math.h DESTINATION ${maths_folder})
  file(CONFIGURE OUTPUT ${maths_folder}/bits/alltypes.h
       CONTENT "typedef float float_t;\ntypedef double double_t;\n")
  file(CONFIGURE OUTPUT ${maths_folder}/endian.h CONTENT "/* Only long double needs this. */\n")
  list(TRANSFORM maths_files REPLACE ".+" "${source}/src/math/\\0.c")
  add_library(musl OBJECT ${maths_files})
  target_include_directories(musl PRIVATE ${maths_folder} ${source}/src/include
                             ${source}/src/internal ${source}/arch/generic)
  # Where __FP_FAST_FMA is defined, log and pow use fused multiply-adds. -fbuiltin makes sqrt an
  # instruction. The compiler itself emits calls of these functions, too late for them to take part
  # in link-time optimisation. The code is not written for the sanitizers.
  target_compile_options(musl PRIVATE -w -O2 -ffreestanding -fbuiltin -fno-math-errno
                         -U__FP_FAST_FMA -fno-lto -fno-sanitize=all)
  add_notice(musl ${source}/COPYRIGHT)
  add_notice("fdlibm, a part of musl" ${source}/src/math/__sin.c FROM " \\* Copyright.*preserved\\.\n")
  set(objects $<TARGET_OBJECTS:musl> PARENT_SCOPE)
  add_dependencies(maths musl)
endfunction()

# Sets `objects`, to members of musl's static library.
function(extract_musl archive)
  list(TRANSFORM maths_files APPEND .lo)
  file(MAKE_DIRECTORY ${maths_folder})
  execute_process(COMMAND ${CMAKE_AR} xo ${archive} ${maths_files} WORKING_DIRECTORY ${maths_folder})
  list(TRANSFORM maths_files PREPEND ${maths_folder}/)
  if(EXISTS /usr/share/doc/musl-dev/copyright)
    add_notice(musl /usr/share/doc/musl-dev/copyright)
  endif()
  set(objects ${maths_files} PARENT_SCOPE)
endfunction()

add_library(maths INTERFACE)
add_library(Libraries::MATHS ALIAS maths)
set(objects "")
# Only on x86-64 is musl's ready-made library free of fused multiply-adds.
if(NOT RUNTIME_PLAYER AND CMAKE_SYSTEM_NAME STREQUAL Linux AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  find_file(MUSL_ARCHIVE libc.a NO_DEFAULT_PATH
            PATHS /usr/lib/x86_64-linux-musl /usr/lib/musl/lib /usr/x86_64-linux-musl/lib64)
endif()
if(RUNTIME_PLAYER)
  debian_source(musl)
  set(RUNTIME_MUSL_SOURCE ${source})
endif()
if(RUNTIME_MUSL_SOURCE)
  compile_musl(${RUNTIME_MUSL_SOURCE})
elseif(MUSL_ARCHIVE)
  extract_musl(${MUSL_ARCHIVE})
else()
  message(WARNING "musl was not found, so games will not play exactly as they do on other systems. "
                  "Set RUNTIME_MUSL_SOURCE to the folder of its source.")
endif()
# As objects, and not an archive, they are linked whichever library comes first.
target_link_libraries(maths INTERFACE ${objects} m)
# Otherwise the compiler works out constant calls with its own maths, and turns sin and cos into
# the C library's sincos.
list(TRANSFORM maths_functions PREPEND -fno-builtin- OUTPUT_VARIABLE no_builtins)
target_compile_options(maths INTERFACE ${no_builtins})
if(MINGW) # Its <math.h> would define powf and some others inline, in terms of pow.
  target_compile_definitions(maths INTERFACE __CRT__NO_INLINE)
endif()
