pkg_check_modules(GFX REQUIRED IMPORTED_TARGET SDL2_ttf>=2.0.18 fontconfig
                  libpng libjpeg libwebp libwebpdemux stb)
add_layer(PUBLIC core assets PRIVATE PkgConfig::SDL PkgConfig::GFX)
