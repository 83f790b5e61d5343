add_layer(PUBLIC os m)
