find_libraries(UTF8PROC libutf8proc)
add_layer(PUBLIC core Libraries::SDL PRIVATE Libraries::UTF8PROC)
