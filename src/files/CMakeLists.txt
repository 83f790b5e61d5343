pkg_check_modules(FORMATS REQUIRED IMPORTED_TARGET expat libcjson zlib libzstd libzip)
add_layer(PUBLIC base PRIVATE PkgConfig::FORMATS)
