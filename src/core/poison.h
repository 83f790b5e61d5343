/* Tells AddressSanitizer which of an arena's bytes may be touched. In other builds it does nothing.
 *
 * "Poisoned" bytes are those that it is an error to touch. The sanitizer records them in its
 * "shadow memory", which has one byte for every eight. POISON_GAP poisoned bytes follow each block.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__SANITIZE_ADDRESS__)
#define POISONING 1
#elif defined(__has_feature)
#define POISONING __has_feature(address_sanitizer)
#else
#define POISONING 0
#endif

#if POISONING
#include <sanitizer/asan_interface.h>

#define POISON_GAP 16
#define poison ASAN_POISON_MEMORY_REGION
#define unpoison ASAN_UNPOISON_MEMORY_REGION
#define shadow_size(size) ((size) / 8)

static inline unsigned char *shadow_of(const void *memory) {
    size_t scale, offset;
    __asan_get_shadow_mapping(&scale, &offset);
    return (unsigned char *)(((uintptr_t)memory >> scale) + offset);
}

/* Copies whole 8-byte words without the sanitizer checking them. `volatile` keeps the compiler from
 * turning the loop into memcpy, which would be checked. */
__attribute__((no_sanitize("address", "undefined"))) static inline void
copy_unchecked(void *to, const void *from, size_t size) {
    volatile uint64_t *words = to;
    for (size_t i = 0; i < size / 8; i++) words[i] = ((const uint64_t *)from)[i];
}
#else
#define POISON_GAP 0
#define poison(memory, size) ((void)(memory), (void)(size))
#define unpoison(memory, size) ((void)(memory), (void)(size))
#define shadow_size(size) 0
#define shadow_of(memory) (memory)
#define copy_unchecked memcpy
#endif
