# Each header here has one C file for each family of systems, named HEADER_FAMILY.c. A port adds
# its own files, and a branch below that lists them. A file named HEADER_none.c serves any system
# that lacks the feature.
set(fallbacks installed_fonts_none.c interrupt_none.c watch_none.c)
set(posix clock_posix.c file_posix.c memory_posix.c path_posix.c process_posix.c system_posix.c
          thread_posix.c unicode_posix.c)
option(RUNTIME_OS_FALLBACKS "On Linux, use the files that other Unix systems get" OFF)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT RUNTIME_OS_FALLBACKS)
  set(sources ${posix} process_path_linux.c)
  set(optional installed_fonts_posix.c interrupt_linux.c watch_linux.c)
  set(libraries rt ${CMAKE_DL_LIBS})
elseif(CMAKE_SYSTEM_NAME STREQUAL "Windows")
  set(sources clock console entry file memory path process strftime system thread unicode wide)
  set(optional installed_fonts interrupt watch)
  list(TRANSFORM sources APPEND _windows.c)
  list(TRANSFORM optional APPEND _windows.c)
  # These options start the program in entry_windows.c, and replace two calls of the C library.
  set(libraries dwrite shell32 -municode -Wl,--wrap=strerror,--wrap=strftime)
elseif(EMSCRIPTEN)
  set(sources calendar_web.c clock_web.c file_posix.c memory_web.c path_posix.c process_web.c
              system_web.c thread_posix.c unicode_web.c)
  set(optional ${fallbacks})
elseif(UNIX) # The BSDs, macOS and the like, none of which has been tested.
  set(sources ${posix} process_path_posix.c)
  set(optional installed_fonts_posix.c interrupt_none.c watch_none.c)
  find_package(Iconv REQUIRED)
  set(libraries Iconv::Iconv ${CMAKE_DL_LIBS})
  # On these systems, asking for a standard hides all else, such as anonymous memory.
  add_compile_options(-U_XOPEN_SOURCE)
else()
  message(FATAL_ERROR "src/os has no files for ${CMAKE_SYSTEM_NAME}")
endif()

find_package(Threads REQUIRED)
add_library(os STATIC ${sources} ${optional})
target_include_directories(os PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(os PRIVATE Threads::Threads ${libraries})
target_compile_definitions(os PRIVATE _GNU_SOURCE)

# The tests link these into a second runtime, so that they cannot break unnoticed.
add_library(os_fallbacks OBJECT EXCLUDE_FROM_ALL ${fallbacks} process_path_posix.c)
target_include_directories(os_fallbacks PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(os_fallbacks PRIVATE _GNU_SOURCE)
