# Each unit/LAYER_*.c is one Check suite, linked with that layer and with what LAYER/*.c shares.
file(GLOB suites CONFIGURE_DEPENDS unit/*_*.c)
add_library(suite_main STATIC unit/main.c)
target_link_libraries(suite_main PUBLIC Libraries::CHECK)
foreach(source ${suites})
  get_filename_component(name ${source} NAME_WE)
  string(REGEX REPLACE "_.*" "" layer ${name})
  file(GLOB shared CONFIGURE_DEPENDS unit/${layer}/*.c)
  add_executable(${name} ${source} ${shared})
  target_link_libraries(${name} suite_main ${layer})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
                                           LINKER_LANGUAGE C)
  add_test(NAME unit/${name} COMMAND ${name})
endforeach()

# Each lua/*_test.lua is a game that the real binary runs. All its tests run in one load, which
# under the sanitizers can take longer than the watchdog's usual limit.
file(GLOB scripts CONFIGURE_DEPENDS lua/*_test.lua)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME lua/${name} COMMAND runtime ${script} --headless --watchdog 300)
endforeach()

# Each process/*_test.lua runs in plain Lua, and starts the real binary as a user would.
find_program(LUA_PROGRAM NAMES lua5.4 lua54 lua)
file(GLOB drivers CONFIGURE_DEPENDS process/*_test.lua)
foreach(driver ${drivers})
  get_filename_component(name ${driver} NAME_WE)
  add_test(NAME process/${name}
           COMMAND ${LUA_PROGRAM} -e "package.path = 'process/?.lua;lua/?.lua'" ${driver}
                   $<TARGET_FILE:runtime> ${PROJECT_SOURCE_DIR}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()

# For process/fallbacks_test.lua. These objects take the place of their equals in the library `os`.
add_executable(runtime_fallbacks $<TARGET_OBJECTS:runtime> $<TARGET_OBJECTS:os_fallbacks>)
get_target_property(libraries runtime LINK_LIBRARIES)
target_link_libraries(runtime_fallbacks ${libraries})
set_target_properties(runtime_fallbacks PROPERTIES LINKER_LANGUAGE C)
add_dependencies(runtime_fallbacks runtime)
