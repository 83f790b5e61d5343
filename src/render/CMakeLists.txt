pkg_check_modules(GFX REQUIRED IMPORTED_TARGET SDL2_ttf>=2.0.18 fontconfig SDL2_image)
add_layer(PUBLIC core assets PRIVATE PkgConfig::SDL PkgConfig::GFX)
