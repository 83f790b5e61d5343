pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
add_layer(PUBLIC audio core physics render script tilemap PRIVATE PkgConfig::STB)

# Loading two numbers at once, just after they were stored one by one, stalls the processor. In this
# file that took a tenth of a sprite's whole cost.
set_source_files_properties(gfx/pose.c PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)
