add_layer(PUBLIC core)
# Square roots become one instruction when they need not set errno. Vectors of eight floats are only
# passed between inlined functions, so the note about how they would be passed does not apply.
target_compile_options(physics PRIVATE -fno-math-errno -fno-tree-slp-vectorize -Wno-psabi)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  set_source_files_properties(dynamics/kernels/avx2.c PROPERTIES COMPILE_OPTIONS -mavx2)
endif()
if(EMSCRIPTEN)
  target_compile_options(physics PRIVATE -msimd128)
endif()
if(MINGW)
  # GCC does not align the stack for 32-byte vectors on Windows (its bug 54412).
  target_compile_options(physics PRIVATE -Wa,-muse-unaligned-vector-move)
endif()
