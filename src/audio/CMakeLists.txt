find_libraries(CODECS vorbisfile ogg libmpg123>=1.27 flac opusfile
                  speexdsp)
add_layer(PUBLIC core assets PRIVATE Libraries::SDL Libraries::CODECS)
