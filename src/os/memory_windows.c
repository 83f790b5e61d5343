#include "os/memory.h"

#include "os/wide.h"

size_t memory_page_size(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwPageSize;
}

void *memory_reserve(size_t size) {
    return VirtualAlloc(NULL, size, MEM_RESERVE, PAGE_READWRITE);
}

bool memory_commit(void *start, size_t size) {
    return size == 0 || VirtualAlloc(start, size, MEM_COMMIT, PAGE_READWRITE);
}

void memory_discard(void *start, size_t size) {
    uintptr_t page = memory_page_size(), end = ((uintptr_t)start + size) / page * page;
    uintptr_t first = ((uintptr_t)start + page - 1) / page * page;
    char *from = (char *)start + (first - (uintptr_t)start);
    if (first < end) VirtualAlloc(from, end - first, MEM_RESET, PAGE_READWRITE);
}

void memory_release(void *start, size_t size) {
    (void)size;
    VirtualFree(start, 0, MEM_RELEASE);
}
