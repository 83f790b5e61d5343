# The Linux player for ARM64.
set(CMAKE_SYSTEM_PROCESSOR aarch64)
include(${CMAKE_CURRENT_LIST_DIR}/../linux/old_glibc.cmake)

# For tests/ports/arm64_test.lua. The C library is the one that Debian's cross compiler comes with.
set(RUNTIME_TEST_PLAYER ON)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu)
