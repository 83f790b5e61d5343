pkg_check_modules(FORMATS REQUIRED IMPORTED_TARGET expat libcjson zlib libzstd)
add_layer(PUBLIC core assets PRIVATE PkgConfig::FORMATS)
