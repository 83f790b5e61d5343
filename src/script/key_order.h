/* The order in which `pairs` gives a table's keys: numbers, strings, booleans, and then objects by
 * when they were made. Lua's own order follows addresses and the collector's timing, so it
 * differs from run to run.
 *
 * Sorting is slow, so each result is cached, and serves every table that has the same keys in the
 * same places. The cache is weak, and nothing that a game can see depends on what is in it. */
#pragma once

#include "script/vm.h"

typedef struct OrderedKey {
    VmValue key;    /* For comparing only: it does not keep an object alive. */
    uint32_t place; /* Its node; or, with IN_ARRAY added, its index in the array part. */
} OrderedKey;

#define IN_ARRAY 0x80000000U

/* A userdata, whose user value is the list of the keys. */
typedef struct KeyOrder {
    uint32_t count;
    const VmTable *table; /* With its stamp, the large table for which it was last used. */
    uint64_t table_stamp;
    OrderedKey keys[];
} KeyOrder;

/* Gives the functions of C in the table at `index`, and in the tables in it, an order that is the
 * same on every system. */
void key_order_name_functions(lua_State *L, int index);

/* Pushes an empty cache. */
void key_order_push_cache(lua_State *L);

/* Pushes the order of the keys of the table at index 1. `cache` is an index. If `may_hold_removed`,
 * the order may also list keys that have since been removed, which saves looking at them all. */
void key_order_push(lua_State *L, int cache, bool may_hold_removed);

/* The value of a key, if it is still in its place and is not nil. Otherwise the result is false. */
static inline bool key_order_find(const VmTable *table, const OrderedKey *key, VmValue *value) {
    if (key->place & IN_ARRAY) {
        if (key->place - IN_ARRAY >= vm_array_size(table)) return false;
        vm_copy(value, &table->array[key->place - IN_ARRAY]);
        return vm_type(value) != LUA_TNIL;
    }
    if (key->place >> table->node_count_log2) return false;
    const VmNode *node = &table->nodes[key->place];
    value->integer = node->value.integer;
    value->tag = node->value_tag;
    return node->key == key->key.integer && node->key_tag == key->key.tag &&
           vm_type(value) != LUA_TNIL;
}
