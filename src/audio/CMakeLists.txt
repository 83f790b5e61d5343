pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET vorbisfile ogg libmpg123>=1.27 flac opusfile
                  speexdsp)
add_layer(PUBLIC core assets PRIVATE PkgConfig::SDL PkgConfig::CODECS)
