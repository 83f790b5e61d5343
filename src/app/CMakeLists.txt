find_sources(sources)
add_executable(runtime ${sources})
target_link_libraries(runtime PRIVATE sim tools)

# It finds these folders from where it is, so an installed tree can be moved.
file(RELATIVE_PATH data ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/runtime)
file(RELATIVE_PATH lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_PREFIX}/lib/runtime)
target_compile_definitions(runtime PRIVATE RUNTIME_EXAMPLES="${data}/examples"
                                           RUNTIME_PLAYERS="${lib}/players")

get_filename_component(player_name "${RUNTIME_PLAYER}" NAME)
target_compile_definitions(runtime PRIVATE RUNTIME_PLAYER_NAME="${player_name}")

set(output ${PROJECT_BINARY_DIR})
if(RUNTIME_PLAYER)
  set(output ${RUNTIME_PLAYER})
  # Some libraries are in C++, but use nothing of its standard library.
  set_target_properties(runtime PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${output} LINKER_LANGUAGE C)
endif()
if(EMSCRIPTEN)
  include(${PROJECT_SOURCE_DIR}/players/web/link.cmake)
endif()

if(WIN32)
  enable_language(RC)
  set(windows ${PROJECT_SOURCE_DIR}/players/windows)
  configure_file(${windows}/runtime.rc.in runtime.rc @ONLY)
  target_sources(runtime PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/runtime.rc)
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/runtime.rc PROPERTIES
                              OBJECT_DEPENDS "${windows}/runtime.ico;${windows}/runtime.manifest")
endif()

write_notices(${output}/NOTICES.txt)
# A web page has the file beside it instead.
set(text "")
if(NOT EMSCRIPTEN)
  file(READ ${output}/NOTICES.txt text HEX)
  string(REGEX REPLACE "(..)" "0x\\1," text "${text}")
endif()
file(CONFIGURE OUTPUT notices.c
     CONTENT "#include \"app/notices.h\"\nconst unsigned char notices[] = {${text}0};\n")
target_sources(runtime PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/notices.c)
