add_layer(PUBLIC core)
# Square roots become one instruction when they need not set errno.
target_compile_options(physics PRIVATE -fno-math-errno -fno-tree-slp-vectorize)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  set_source_files_properties(dynamics/kernels/avx2.c PROPERTIES COMPILE_OPTIONS -mavx2)
  set_source_files_properties(dynamics/kernels/avx512.c PROPERTIES COMPILE_OPTIONS
                              "-mavx512dq;-mavx512vl;-mbmi2")
endif()
if(EMSCRIPTEN)
  target_compile_options(physics PRIVATE -msimd128)
endif()
if(MINGW)
  # GCC does not align the stack for wide vectors on Windows (its bug 54412).
  target_compile_options(physics PRIVATE -Wa,-muse-unaligned-vector-move)
endif()
