add_layer(PUBLIC base)
