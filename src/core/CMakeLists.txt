pkg_check_modules(XXHASH REQUIRED libxxhash>=0.8)
add_layer(PUBLIC os m)
target_include_directories(core SYSTEM PRIVATE ${XXHASH_INCLUDE_DIRS})
