find_headers(XXHASH libxxhash xxhash.h)
add_layer(PUBLIC os m Libraries::XXHASH)
