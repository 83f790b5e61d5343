#include "script/heap.h"

#include "core/assert.h"
#include "script/watchdog.h"

#include <lauxlib.h>
#include <stdlib.h>
#include <string.h>

#define NEVER (PTRDIFF_MAX / 4) /* More bytes than a walk can allocate. */

/* How many places ahead in the queue an object, and then its table of fields, is prefetched. */
#define OBJECT_AHEAD 64
#define FIELDS_AHEAD 24

HeapSet heap_set_shape(const Arena *arena) {
    size_t size;
    uintptr_t base = (uintptr_t)arena_extent(arena, &size);
    return (HeapSet){base, size / HEAP_GRAIN / 64 + 1, NULL};
}

void heap_set_copy(HeapSet *to, const HeapSet *from) {
    ASSERT(to->base == from->base);
    memcpy(to->bits, from->bits, heap_set_bytes(to->words < from->words ? to : from));
}

void heap_walk_call(lua_State *L, lua_CFunction function, int arguments, int results) {
    HeapWalk walk = {.L = L};
    lua_pushlightuserdata(L, &walk);
    lua_pushcclosure(L, function, 1);
    lua_insert(L, -arguments - 1);
    walk.reached = heap_set_shape(script_of(L)->arena);
    walk.reached.bits = calloc(1, heap_set_bytes(&walk.reached));
    if (!walk.reached.bits) luaL_error(L, "not enough memory");
    watchdog_shield();
    vm_delay_collector(L, NEVER);
    int status = lua_pcall(L, arguments, results, 0);
    vm_delay_collector(L, -NEVER);
    free(walk.reached.bits);
    free(walk.objects);
    watchdog_unshield();
    if (status != LUA_OK) lua_error(L);
}

void heap_walk_grow(HeapWalk *walk) {
    size_t capacity = walk->capacity ? 4 * walk->capacity : 1024;
    VmObject **objects = realloc(walk->objects, capacity * sizeof(VmObject *));
    if (objects) {
        walk->objects = objects;
        walk->capacity = capacity;
    } else {
        luaL_error(walk->L, "not enough memory");
    }
}

static void prefetch_ahead(const HeapWalk *walk) {
    if (walk->next + OBJECT_AHEAD >= walk->count) return;
    __builtin_prefetch(walk->objects[walk->next + OBJECT_AHEAD]);
    const VmObject *object = walk->objects[walk->next + FIELDS_AHEAD];
    if (object->tag == LUA_TTABLE) __builtin_prefetch(((const VmTable *)object)->nodes);
}

VmObject *heap_walk_next(HeapWalk *walk) {
    Arena *arena = script_of(walk->L)->arena;
    while (walk->next < walk->count) {
        prefetch_ahead(walk);
        VmObject *object = walk->objects[walk->next++];
        if (*arena_stamp(arena, object) >= STAMP_LOAD)
            return walk->objects[walk->visited++] = object;
    }
    return NULL;
}

static void visit_stack(const VmThread *thread, HeapVisitor *visit, void *context) {
    if (thread->status > LUA_YIELD) return;
    const VmFrame *frame = thread->frame;
    for (const VmValue *slot = thread->top - 1; slot > thread->stack; slot--) {
        bool running = slot == frame->function;
        if (running) frame = frame->caller;
        HeapSlotKind kind = running ? HEAP_RUNNING_FUNCTION : HEAP_STACK;
        visit(context, kind, heap_index((size_t)(slot - thread->stack)), *slot);
    }
}

static void visit_userdata(const VmUserdata *userdata, HeapVisitor *visit, void *context) {
    if (userdata->metatable)
        visit(context, HEAP_METATABLE, heap_index(0), vm_value_of(userdata->metatable));
    for (size_t i = 0; i < userdata->user_value_count; i++)
        visit(context, HEAP_USER_VALUE, heap_index(i + 1), userdata->user_values[i]);
}

void heap_visit_other_slots(const VmObject *object, HeapVisitor *visit, void *context) {
    if (object->tag == VM_LUA_CLOSURE) {
        const VmClosure *closure = (const VmClosure *)object;
        for (size_t i = 0; i < closure->upvalue_count; i++)
            visit(context, HEAP_UPVALUE, heap_index(i + 1), *closure->upvalues[i]->value);
    } else if (object->tag == VM_C_CLOSURE) {
        const VmCClosure *closure = (const VmCClosure *)object;
        for (size_t i = 0; i < closure->upvalue_count; i++)
            visit(context, HEAP_UPVALUE, heap_index(i + 1), closure->upvalues[i]);
    } else if (object->tag == LUA_TUSERDATA) {
        visit_userdata((const VmUserdata *)object, visit, context);
    } else {
        ASSERT(object->tag == LUA_TTHREAD);
        visit_stack((const VmThread *)object, visit, context);
    }
}
