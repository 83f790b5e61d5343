file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(runtime ${sources})
target_link_libraries(runtime PRIVATE sim tools)

# It finds the examples from where it is, so an installed tree can be moved.
file(RELATIVE_PATH examples ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/runtime/examples)
target_compile_definitions(runtime PRIVATE RUNTIME_EXAMPLES="${examples}")
