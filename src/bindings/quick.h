/* Reads arguments straight from Lua's stack, for the calls that a game makes by the hundred
 * thousand in a frame. Through Lua's API, each value costs two calls into a shared library, and
 * those were most of the cost of a sprite or of a body's field. A wrong value is left to the checks
 * of args.h. */
#pragma once

#include "bindings/args.h"
#include "bindings/host.h"
#include "core/assert.h"
#include "script/vm.h"

/* `index` counts from the first argument. One that was not given reads as nil. */
static inline const VmValue *quick_argument(lua_State *L, int index) {
    static const VmValue absent = {.tag = LUA_TNIL};
    const VmValue *value = vm_thread(L)->frame->function + index;
    return value < vm_thread(L)->top ? value : &absent;
}

static inline bool quick_is_nil(lua_State *L, int index) {
    return vm_type(quick_argument(L, index)) == LUA_TNIL;
}

/* NaN if it is not a number. */
static inline double quick_to_number(const VmValue *value) {
    return value->tag == VM_FLOAT     ? value->number
           : value->tag == VM_INTEGER ? (double)value->integer
                                      : NAN;
}

/* As check_number. */
static inline double quick_number(lua_State *L, int index, const char *where, const char *name) {
    double number = quick_to_number(quick_argument(L, index));
    return fabs(number) <= NUMBER_LIMIT ? number : check_number(L, index, where, name);
}

/* The stack must have room. */
static inline void quick_push_number(lua_State *L, double number) {
    vm_push(L, &(VmValue){.number = number, .tag = VM_FLOAT});
}

/* An upvalue of the running C function, which must have it. They count from 1. */
static inline const VmValue *quick_upvalue(lua_State *L, int number) {
    const VmCClosure *closure = vm_thread(L)->frame->function->pointer;
    ASSERT(vm_thread(L)->frame->function->tag == (VM_C_CLOSURE | VM_COLLECTABLE));
    ASSERT(number <= closure->upvalue_count);
    return &closure->upvalues[number - 1];
}

/* NULL unless the argument is a short string, as every field's name is. */
static inline const VmString *quick_name(lua_State *L, int index) {
    const VmValue *value = quick_argument(L, index);
    return value->tag == (VM_SHORT_STRING | VM_COLLECTABLE) ? value->pointer : NULL;
}

/* As check_draw_list. */
static inline DrawList *quick_draw_list(lua_State *L, const char *where) {
    return host_of(L)->draw_list ? host_of(L)->draw_list : check_draw_list(L, where);
}

/* NULL unless the argument is a table. */
static inline const VmTable *quick_table(lua_State *L, int index) {
    const VmValue *value = quick_argument(L, index);
    return vm_type(value) == LUA_TTABLE ? value->pointer : NULL;
}

static inline const VmNode *quick_nodes_end(const VmTable *table) {
    return table->nodes + ((size_t)1 << table->node_count_log2);
}

static inline VmValue quick_node_value(const VmNode *node) {
    return (VmValue){.integer = node->value.integer, .tag = node->value_tag};
}

/* NULL unless the node's key is a short string, as every option's name is. */
static inline const VmString *quick_node_name(const VmNode *node) {
    VmValue key = {.integer = node->key};
    return node->key_tag == (VM_SHORT_STRING | VM_COLLECTABLE) ? key.pointer : NULL;
}

/* The value of a name in a table, without metamethods. It is nil if `name` is NULL. */
static inline VmValue quick_field(const VmTable *table, const VmString *name) {
    if (!name) return (VmValue){.tag = LUA_TNIL};
    const VmNode *node = &table->nodes[name->hash & ((1U << table->node_count_log2) - 1)];
    for (; quick_node_name(node) != name; node += node->next) {
        if (!node->next) return (VmValue){.tag = LUA_TNIL};
    }
    return quick_node_value(node);
}
