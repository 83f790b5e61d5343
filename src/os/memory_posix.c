#include "os/memory.h"

#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#ifndef MAP_NORESERVE
#define MAP_NORESERVE 0 /* FreeBSD has none, and reserves no swap anyway. */
#endif

size_t memory_page_size(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

/* glibc's malloc reserves 64 MiB for each thread, and a graphics driver may start dozens. Where
 * addresses are limited, they would take all that a reservation leaves. */
static void spare_addresses(void) {
#ifdef __GLIBC__
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        mallopt(M_ARENA_MAX, 2);
#endif
}

void *memory_reserve(size_t size) {
    spare_addresses();
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return start == MAP_FAILED ? NULL
                               : start; // NOLINT(performance-no-int-to-ptr): POSIX's constant
}

/* The kernel gives each page its memory when it is first touched. */
bool memory_commit(void *start, size_t size) {
    (void)start;
    (void)size;
    return true;
}

void memory_discard(void *start, size_t size) {
    size_t page = memory_page_size(), to_boundary = -(uintptr_t)start % page;
    if (size < to_boundary + page) return;
    madvise((char *)start + to_boundary, (size - to_boundary) / page * page, MADV_DONTNEED);
}

void memory_release(void *start, size_t size) {
    munmap(start, size);
}
