pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
add_layer(PUBLIC audio core physics render script tilemap PRIVATE PkgConfig::STB)
