# Each header here has one C file for each family of systems, named HEADER_FAMILY.c. A port adds
# its own files, and a branch below that lists them.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set(sources clock_posix.c memory_posix.c thread_posix.c)
else()
  message(FATAL_ERROR "src/os has no files for ${CMAKE_SYSTEM_NAME}")
endif()

find_package(Threads REQUIRED)
add_library(os STATIC ${sources})
target_include_directories(os PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(os PRIVATE Threads::Threads)
target_compile_definitions(os PRIVATE _GNU_SOURCE)
