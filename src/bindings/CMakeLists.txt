add_layer(PUBLIC audio core physics render script tilemap)
