add_layer(PUBLIC m)
