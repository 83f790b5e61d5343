add_layer(PUBLIC core PkgConfig::SDL)
