find_libraries(FORMATS expat libcjson zlib libzstd)
add_layer(PUBLIC core assets PRIVATE Libraries::FORMATS)
