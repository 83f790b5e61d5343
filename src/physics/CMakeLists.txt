add_layer(PUBLIC core)
# Square roots become one instruction when they need not set errno.
target_compile_options(physics PRIVATE -fno-math-errno -fno-tree-slp-vectorize)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  set_source_files_properties(dynamics/contact_solver_avx2.c PROPERTIES COMPILE_OPTIONS -mavx2)
endif()
