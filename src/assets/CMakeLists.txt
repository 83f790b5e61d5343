find_libraries(FILES libzip libutf8proc)
add_layer(PUBLIC core PRIVATE Libraries::FILES)
