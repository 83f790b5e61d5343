pkg_check_modules(XXHASH REQUIRED libxxhash>=0.8)
add_layer(PUBLIC os m)
target_include_directories(core SYSTEM PUBLIC ${XXHASH_INCLUDE_DIRS})
