file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(runtime ${sources})
target_link_libraries(runtime PRIVATE base bindings files gfx platform script timeline)
target_compile_definitions(runtime PRIVATE RUNTIME_VERSION="${PROJECT_VERSION}")
