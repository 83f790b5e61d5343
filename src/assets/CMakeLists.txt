pkg_check_modules(FILES REQUIRED IMPORTED_TARGET libzip libutf8proc)
add_layer(PUBLIC core PRIVATE PkgConfig::FILES)
