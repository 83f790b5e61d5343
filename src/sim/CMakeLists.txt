add_layer(PUBLIC bindings)
target_compile_definitions(sim PUBLIC RUNTIME_VERSION="${PROJECT_VERSION}")
