pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip)
add_layer(PUBLIC core PRIVATE PkgConfig::ZIP)
