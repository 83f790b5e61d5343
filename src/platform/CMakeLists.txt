add_layer(PUBLIC base files PkgConfig::SDL)
