pkg_search_module(LUA REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua>=5.4)
add_layer(PUBLIC core assets PkgConfig::LUA)

set(lua_root ${PROJECT_SOURCE_DIR}/lua)
file(GLOB_RECURSE files CONFIGURE_DEPENDS ${lua_root}/*)
list(FILTER files INCLUDE REGEX "\\.(lua|json|replay|sh)$")
list(FILTER files EXCLUDE REGEX "\\.meta\\.lua$")
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded.c)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} "-DROOT=${lua_root}" "-DFILES=${files}" "-DOUTPUT=${embedded}"
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${files} embed.cmake
  COMMENT "Embedding lua/"
  VERBATIM)
target_sources(script PRIVATE ${embedded})
