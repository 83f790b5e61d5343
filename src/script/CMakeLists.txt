set(lua lua5.4)
if(NOT RUNTIME_PLAYER)
  pkg_search_module(SYSTEM_LUA REQUIRED lua5.4 lua-5.4 lua54 lua>=5.4)
  set(lua ${SYSTEM_LUA_MODULE_NAME})
endif()
find_libraries(LUA ${lua})
add_layer(PUBLIC core assets Libraries::LUA)

set(lua_root ${PROJECT_SOURCE_DIR}/lua)
file(GLOB_RECURSE files CONFIGURE_DEPENDS ${lua_root}/*)
list(FILTER files INCLUDE REGEX "\\.(lua|json|replay|sh)$")
list(FILTER files EXCLUDE REGEX "\\.meta\\.lua$")
if(EMSCRIPTEN)
  include(${PROJECT_SOURCE_DIR}/players/web/lua_files.cmake)
endif()
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded.c)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} "-DROOT=${lua_root}" "-DFILES=${files}" "-DOUTPUT=${embedded}"
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${files} embed.cmake
  COMMENT "Embedding lua/"
  VERBATIM)
target_sources(script PRIVATE ${embedded})
