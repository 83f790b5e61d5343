# Compiles the players' libraries from Debian's source packages.
#
# Each has a file in libraries/, named as pkg-config names it, which lists its sources and settings.
# The libraries' own build scripts are not run: testing a cross compiler takes them longer than
# compiling does, and their results depend on what the machine happens to have installed.
enable_language(CXX)
set(CMAKE_CXX_IMPLICIT_LINK_LIBRARIES "")
set(CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES "")
set(RUNTIME_SOURCES ${PROJECT_BINARY_DIR}/sources CACHE PATH "Where source packages are unpacked")

# Sets the variable named by `result` to the libraries' targets, making those that do not exist yet.
function(build_libraries result)
  foreach(name ${ARGN})
    if(NOT TARGET lib_${name})
      define_library(${name})
    endif()
  endforeach()
  list(TRANSFORM ARGN PREPEND lib_)
  set(${result} ${ARGN} PARENT_SCOPE)
endfunction()

# Runs a library's file. That may write headers into `generated`, which is searched first.
function(define_library library)
  set(generated ${PROJECT_BINARY_DIR}/libraries/${library})
  file(MAKE_DIRECTORY ${generated})
  include(${PROJECT_SOURCE_DIR}/players/libraries/${library}.cmake)
endfunction()

# debian_source(PACKAGE [RELEASE]) fetches a source package once, and sets `source` to its folder.
# The release is fixed, so that the players are the same on whichever system they are built.
function(debian_source package)
  set(release ${ARGN} bookworm)
  list(GET release 0 release)
  if(NOT EXISTS ${RUNTIME_SOURCES}/${package})
    execute_process(COMMAND ${PROJECT_SOURCE_DIR}/players/fetch-source ${RUNTIME_SOURCES} ${release}
                            ${package} RESULT_VARIABLE failed)
    if(failed)
      message(FATAL_ERROR "The source package ${package} is missing")
    endif()
  endif()
  set(source ${RUNTIME_SOURCES}/${package} PARENT_SCOPE)
endfunction()

# Writes a file into `generated`. It keeps its date unless it has changed.
function(generate_file name text)
  file(CONFIGURE OUTPUT ${generated}/${name} CONTENT "${text}" @ONLY)
endfunction()

# Makes the target of the library whose file is running. Paths are relative to `source`.
#
#   FILES    patterns of the files to compile
#   EXCEPT   a regular expression for those of them to leave out
#   HEADERS  folders of headers for the library's users
#   INCLUDE  folders of headers for the library alone
#   DEFINE   macros for the library alone
#   OPTIONS  options for its compiler. It is optimised for size unless these say otherwise.
#   USES     other libraries of this folder
function(static_library)
  cmake_parse_arguments(PARSE_ARGV 0 the "" EXCEPT "FILES;HEADERS;INCLUDE;DEFINE;OPTIONS;USES")
  foreach(list the_FILES the_HEADERS the_INCLUDE)
    list(TRANSFORM ${list} PREPEND ${source}/ REGEX "^[^/]")
  endforeach()
  file(GLOB files ${the_FILES})
  if(the_EXCEPT)
    list(FILTER files EXCLUDE REGEX "${the_EXCEPT}")
  endif()
  build_libraries(used ${the_USES})
  set(target lib_${library})
  add_library(${target} STATIC ${files})
  set_target_properties(${target} PROPERTIES C_EXTENSIONS ON ARCHIVE_OUTPUT_DIRECTORY ${generated})
  target_include_directories(${target} SYSTEM PUBLIC ${generated} ${the_HEADERS})
  target_include_directories(${target} SYSTEM PRIVATE ${the_INCLUDE})
  target_compile_definitions(${target} PRIVATE ${the_DEFINE})
  target_compile_options(${target} PRIVATE -w -Os ${the_OPTIONS})
  target_link_libraries(${target} PUBLIC ${used})
endfunction()

# Makes a target of headers alone, which are the same for every system. They are copied from a
# binary package of this machine, since its whole folder of headers would not suit a cross compiler.
function(machine_headers)
  list(TRANSFORM ARGN PREPEND /usr/include/)
  file(COPY ${ARGN} DESTINATION ${generated})
  add_library(lib_${library} INTERFACE)
  target_include_directories(lib_${library} SYSTEM INTERFACE ${generated})
endfunction()
