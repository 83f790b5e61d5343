# Where the libraries come from. The ordinary build links the system's. A player compiles its own
# from source, and links them statically: see players/libraries.cmake.
#
# find_libraries(GROUP NAME...) makes the target Libraries::GROUP. Each NAME is one of pkg-config's,
# and may end in a least version, as in sdl2>=2.0.18.
if(RUNTIME_PLAYER)
  include(${PROJECT_SOURCE_DIR}/players/libraries.cmake)
else()
  find_package(PkgConfig REQUIRED)
endif()

function(find_libraries group)
  add_library(Libraries::${group} INTERFACE IMPORTED GLOBAL)
  if(RUNTIME_PLAYER)
    list(TRANSFORM ARGN REPLACE ">=.*" "")
    build_libraries(targets ${ARGN})
  else()
    pkg_check_modules(${group} REQUIRED IMPORTED_TARGET GLOBAL ${ARGN})
    set(targets PkgConfig::${group})
  endif()
  target_link_libraries(Libraries::${group} INTERFACE ${targets})
endfunction()

# The same for a library of which only the headers are used. `header` is one of them.
function(find_headers group name header)
  if(RUNTIME_PLAYER)
    find_libraries(${group} ${name})
  else()
    find_path(${group}_HEADERS ${header} REQUIRED)
    add_library(Libraries::${group} INTERFACE IMPORTED GLOBAL)
    target_include_directories(Libraries::${group} INTERFACE ${${group}_HEADERS})
  endif()
endfunction()
