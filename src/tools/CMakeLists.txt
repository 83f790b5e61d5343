add_layer(PUBLIC platform sim)
