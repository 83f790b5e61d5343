# Each header here has one C file for each family of systems, named HEADER_FAMILY.c. A port adds
# its own files, and a branch below that lists them. A file named HEADER_none.c serves any system
# that lacks the feature.
set(fallbacks installed_fonts_none.c interrupt_none.c watch_none.c)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set(sources clock_posix.c file_posix.c memory_posix.c path_posix.c process_linux.c
              system_linux.c thread_posix.c unicode_posix.c)
  set(optional installed_fonts_posix.c interrupt_linux.c watch_linux.c)
  set(libraries rt ${CMAKE_DL_LIBS})
elseif(CMAKE_SYSTEM_NAME STREQUAL "Windows")
  set(sources clock console entry file memory path process system thread unicode wide)
  set(optional installed_fonts interrupt watch)
  list(TRANSFORM sources APPEND _windows.c)
  list(TRANSFORM optional APPEND _windows.c)
  # These options start the program in entry_windows.c, and send strerror to wide_windows.c.
  set(libraries dwrite shell32 -municode -Wl,--wrap=strerror)
else()
  message(FATAL_ERROR "src/os has no files for ${CMAKE_SYSTEM_NAME}")
endif()

option(RUNTIME_OS_FALLBACKS "Use the fallbacks in src/os, as a system with fewer features would" OFF)
if(RUNTIME_OS_FALLBACKS)
  set(optional ${fallbacks})
endif()

find_package(Threads REQUIRED)
add_library(os STATIC ${sources} ${optional})
target_include_directories(os PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(os PRIVATE Threads::Threads ${libraries})
target_compile_definitions(os PRIVATE _GNU_SOURCE)

# The fallbacks are compiled in every build, so that they cannot break unnoticed.
add_library(os_fallbacks OBJECT ${fallbacks})
target_include_directories(os_fallbacks PRIVATE ${PROJECT_SOURCE_DIR}/src)
