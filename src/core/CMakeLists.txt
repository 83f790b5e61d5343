include(${PROJECT_SOURCE_DIR}/cmake/maths.cmake)
find_headers(XXHASH libxxhash xxhash.h)
add_layer(PUBLIC os Libraries::MATHS Libraries::XXHASH)
# A plain char is unsigned on ARM unless told otherwise.
target_compile_options(core PUBLIC -fsigned-char)
