add_layer(PUBLIC base gfx script)
