find_libraries(STB stb)
add_layer(PUBLIC audio core physics render script tilemap PRIVATE Libraries::STB)

# Loading two numbers at once, just after they were stored one by one, stalls the processor. In this
# file that took a tenth of a sprite's whole cost.
set_source_files_properties(gfx/pose.c PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)
# The bindings are mostly calls into the Lua library, and this takes a jump out of each.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_compile_options(bindings PRIVATE -fno-plt)
endif()
