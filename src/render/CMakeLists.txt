pkg_check_modules(GFX REQUIRED IMPORTED_TARGET freetype2 harfbuzz fribidi libunibreak fontconfig expat
                  libpng libjpeg libwebp libwebpdemux stb)
add_layer(PUBLIC core assets PRIVATE PkgConfig::SDL PkgConfig::GFX)
