pkg_search_module(LUA REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua>=5.4)
find_package(Threads REQUIRED)
add_layer(PUBLIC base files PkgConfig::LUA PRIVATE Threads::Threads rt)

set(lua_root ${PROJECT_SOURCE_DIR}/lua)
file(GLOB_RECURSE modules CONFIGURE_DEPENDS ${lua_root}/*.lua)
list(FILTER modules EXCLUDE REGEX "/lua/meta/[^/]*$")
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded.c)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} "-DROOT=${lua_root}" "-DMODULES=${modules}" "-DOUTPUT=${embedded}"
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${modules} embed.cmake
  COMMENT "Embedding lua/"
  VERBATIM)
target_sources(script PRIVATE ${embedded})
