add_layer(PUBLIC base gfx physics script)
