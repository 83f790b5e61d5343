add_layer(PUBLIC)
