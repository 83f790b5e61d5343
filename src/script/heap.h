/* Walks the objects that a game holds: its tables, closures, userdata and coroutines.
 *
 * A walk is breadth first. The caller reaches the roots, and then takes each object from
 * heap_walk_next, visits its slots, and reaches those that it wants to follow. Each object comes
 * once, and the runtime's own objects (see STAMP_LOAD) never do.
 *
 * It reads Lua's structures directly (script/vm.h) and keeps its records outside the arena, so it
 * takes a few nanoseconds for each slot and leaves no garbage. */
#pragma once

#include "script/state.h"
#include "script/vm.h"

/* Whether it is of a kind that a walk visits. Strings and plain C functions are not. */
static inline bool heap_is_object(VmValue value) {
    return value.tag & VM_COLLECTABLE && vm_type(&value) != LUA_TSTRING;
}

/* A set of objects, as one bit for each HEAP_GRAIN bytes of the arena. Objects are larger than
 * that, so no two share a bit. A zeroed HeapSet is empty, and can hold nothing. */
typedef struct HeapSet {
    uintptr_t base;
    size_t words;
    uint64_t *bits; /* Whoever makes the set provides this memory. */
} HeapSet;

#define HEAP_GRAIN 32

/* A set, without its bits, of the size that the objects now in the arena need. */
HeapSet heap_set_shape(const Arena *arena);

static inline size_t heap_set_bytes(const HeapSet *set) {
    return set->words * sizeof *set->bits;
}

static inline bool heap_set_has(const HeapSet *set, const void *object) {
    size_t bit = ((uintptr_t)object - set->base) / HEAP_GRAIN;
    return bit / 64 < set->words && set->bits[bit / 64] >> bit % 64 & 1;
}

/* Returns false if the object was there already, or is newer than the set and beyond its end. */
static inline bool heap_set_add(HeapSet *set, const void *object) {
    size_t bit = ((uintptr_t)object - set->base) / HEAP_GRAIN;
    if (bit / 64 >= set->words || set->bits[bit / 64] >> bit % 64 & 1) return false;
    set->bits[bit / 64] |= (uint64_t)1 << bit % 64;
    return true;
}

/* `to` must be empty. */
void heap_set_copy(HeapSet *to, const HeapSet *from);

typedef struct HeapWalk {
    lua_State *L;
    HeapSet reached;

    /* The first `visited` are those that heap_walk_next has returned, in order. Those from `next`
     * to `count` are waiting. */
    VmObject **objects;
    size_t visited, next, count, capacity;
} HeapWalk;

/* As lua_call, for a `function` that gets a new walk from heap_walk_of. The walk is freed however
 * the function ends. Meanwhile the collector does not run, unless memory runs out. */
void heap_walk_call(lua_State *L, lua_CFunction function, int arguments, int results);

static inline HeapWalk *heap_walk_of(lua_State *L) {
    return lua_touserdata(L, lua_upvalueindex(1));
}

/* For heap_walk_reach. It raises a Lua error if malloc fails. */
void heap_walk_grow(HeapWalk *walk);

/* Queues `value`, if it is an object that has not been reached before. */
static inline void heap_walk_reach(HeapWalk *walk, VmValue value) {
    if (!heap_is_object(value) || !heap_set_add(&walk->reached, value.pointer)) return;
    if (walk->count == walk->capacity) heap_walk_grow(walk);
    walk->objects[walk->count++] = value.pointer;
}

/* Returns NULL when no object is waiting. */
VmObject *heap_walk_next(HeapWalk *walk);

typedef enum HeapSlotKind {
    HEAP_METATABLE,
    HEAP_FIELD,           /* Of a table. Only this kind's key can be other than an integer. */
    HEAP_UPVALUE,         /* The key counts from 1, as for lua_getupvalue. */
    HEAP_USER_VALUE,      /* The key counts from 1. */
    HEAP_STACK,           /* Of a coroutine. The key is an index into VmThread's `stack`. */
    HEAP_RUNNING_FUNCTION /* The same, for a function that has a call in progress. */
} HeapSlotKind;

/* Receives a slot: a place in an object that holds a value. It may replace the value, but must not
 * add keys to the table. The parts are separate arguments so that they stay in registers, which
 * makes a walk several times faster. */
typedef void HeapVisitor(void *context, HeapSlotKind kind, VmValue key, VmValue value);

static inline VmValue heap_index(size_t index) {
    return (VmValue){.integer = (lua_Integer)index, .tag = VM_INTEGER};
}

/* As heap_visit_slots, for any object but a table. */
void heap_visit_other_slots(const VmObject *object, HeapVisitor *visit, void *context);

/* Visits each slot of an object, in no fixed order, leaving out a table's nil fields. A coroutine
 * that an error has ended has no slots. It is inline so that `visit` can be too. */
static inline __attribute__((always_inline)) void
heap_visit_slots(const VmObject *object, HeapVisitor *visit, void *context) {
    if (object->tag != LUA_TTABLE) {
        heap_visit_other_slots(object, visit, context);
        return;
    }
    const VmTable *table = (const VmTable *)object;
    if (table->metatable)
        visit(context, HEAP_METATABLE, heap_index(0), vm_value_of(table->metatable));
    const VmValue *array = table->array;
    for (size_t i = 0, size = vm_array_size(table); i < size; i++) {
        VmValue value = {.integer = array[i].integer, .tag = array[i].tag};
        if (vm_type(&value) != LUA_TNIL) visit(context, HEAP_FIELD, heap_index(i + 1), value);
    }
    const VmNode *end = table->nodes + ((size_t)1 << table->node_count_log2);
    for (const VmNode *node = table->nodes; node < end; node++) {
        VmValue value = {.integer = node->value.integer, .tag = node->value_tag};
        if (vm_type(&value) != LUA_TNIL)
            visit(context, HEAP_FIELD, (VmValue){.integer = node->key, .tag = node->key_tag},
                  value);
    }
}
