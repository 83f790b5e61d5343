# Each unit/LAYER_*.c is one Check suite, linked with that layer and with what LAYER/*.c shares.
file(GLOB suites CONFIGURE_DEPENDS unit/*_*.c)
add_library(suite_main STATIC unit/main.c)
target_link_libraries(suite_main PUBLIC PkgConfig::CHECK)
foreach(source ${suites})
  get_filename_component(name ${source} NAME_WE)
  string(REGEX REPLACE "_.*" "" layer ${name})
  file(GLOB shared CONFIGURE_DEPENDS unit/${layer}/*.c)
  add_executable(${name} ${source} ${shared})
  target_link_libraries(${name} suite_main ${layer})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME unit/${name} COMMAND ${name})
endforeach()

# Each lua/*_test.lua is a game that the real binary runs. All its tests run in one load, which
# under the sanitizers can take longer than the watchdog's usual limit.
file(GLOB scripts CONFIGURE_DEPENDS lua/*_test.lua)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME lua/${name} COMMAND runtime ${script} --headless --watchdog 300)
endforeach()
