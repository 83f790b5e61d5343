# The Linux player for ARM64.
set(CMAKE_SYSTEM_PROCESSOR aarch64)
include(${CMAKE_CURRENT_LIST_DIR}/../linux/old_glibc.cmake)
