add_layer(PUBLIC base gfx physics platform script)
