/* Hashes of bytes and numbers, for tables and for noticing changes. None resists an attacker.
 *
 * The same bytes give the same hash on every system. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* xxHash's XXH3. The result is never zero, so callers can use zero to mean "no content". */
uint64_t hash_bytes(const void *data, size_t size);

/* The hash of a sequence, given the hash of its items so far and the next item. Order matters. */
uint64_t hash_combine(uint64_t hash, uint64_t value);
