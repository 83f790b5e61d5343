pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
add_layer(PUBLIC core PkgConfig::SDL PRIVATE PkgConfig::UTF8PROC)
