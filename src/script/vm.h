/* The few private structures of Lua's virtual machine that live editing has to reach.
 *
 * Lua's API cannot tell at which instruction a function stands, give a waiting function new code,
 * or list the objects of the heap, and distributions install only the API's headers. So this file
 * describes the memory layout, which is the same from Lua 5.4.3 to 5.4.8. Each structure stops
 * after the last field that is needed, and must only be used through a pointer that Lua made.
 * vm_layout_is_known checks the description against the library that is really linked. */
#pragma once

#include <lua.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A value: a slot of a stack, a constant, or the content of an upvalue. */
typedef struct VmValue {
    union {
        void *pointer;
        lua_Integer integer;
        lua_Number number;
    };
    uint8_t tag; /* The low four bits are its LUA_T... type. */
} VmValue;

/* The start of every collectable object. They form a list, from the newest to the oldest. Objects
 * with a finalizer are kept in another list. */
typedef struct VmObject {
    struct VmObject *older;
    uint8_t tag, color;
} VmObject;

/* The code of a function, which all its closures share. */
typedef struct VmPrototype {
    VmObject *older;
    uint8_t tag, color, parameter_count, is_vararg, register_count;
    int upvalue_count, constant_count, code_size, line_info_size, child_count;
    int local_count, absolute_line_count, first_line, last_line;
    VmValue *constants;
    uint32_t *code;
    struct VmPrototype **children;
} VmPrototype;

/* A variable that closures have captured. It is "open" while the variable's scope lasts: `value`
 * then points into a thread's stack, and the upvalue is in that thread's list. */
typedef struct VmUpvalue {
    VmObject *older;
    uint8_t tag, color;
    VmValue *value;
    union {
        struct {
            struct VmUpvalue *next, **previous; /* From the highest slot to the lowest. */
        };
        VmValue closed;
    };
} VmUpvalue;

typedef struct VmClosure {
    VmObject *older;
    uint8_t tag, color, upvalue_count;
    VmObject *gray_list;
    VmPrototype *prototype;
    VmUpvalue *upvalues[];
} VmClosure;

typedef struct VmCClosure {
    VmObject *older;
    uint8_t tag, color, upvalue_count;
    VmObject *gray_list;
    lua_CFunction function;
    VmValue upvalues[];
} VmCClosure;

/* Short strings are interned, so two are equal only if they are one object. */
typedef struct VmString {
    VmObject *older;
    uint8_t tag, color, extra, short_length;
    unsigned hash;
    size_t long_length;
    char text[];
} VmString;

/* An entry in the hash part of a table. It is in use unless its value's type is nil. */
typedef struct VmNode {
    union {
        void *pointer;
        lua_Integer integer;
        lua_Number number;
    } value;
    uint8_t value_tag, key_tag;
    int next;
    lua_Integer key; /* The bits of a value of any type. */
} VmNode;

typedef struct VmTable {
    VmObject *older;
    uint8_t tag, color, flags, node_count_log2;
    unsigned array_limit; /* See vm_array_size. */
    VmValue *array;       /* The values of the keys from 1 up. Some may be nil. */
    VmNode *nodes, *last_free;
    struct VmTable *metatable;
    VmObject *gray_list;
} VmTable;

/* Flags of a metatable. Lua sets one when it finds that metamethod absent, and then looks for it no
 * more. Writing to the metatable may clear them. */
enum { VM_LACKS_FINALIZER = 1 << 2, VM_LACKS_MODE = 1 << 3 };

typedef struct VmUserdata {
    VmObject *older;
    uint8_t tag, color;
    unsigned short user_value_count;
    size_t size;
    VmTable *metatable;
    VmObject *gray_list; /* This and the next field exist only if there are user values. */
    VmValue user_values[];
} VmUserdata;

/* What all the threads of one Lua state share. */
typedef struct VmGlobalState {
    lua_Alloc allocate;
    void *allocator_context;
    ptrdiff_t paid, debt; /* Their sum is the bytes in use. The collector runs if `debt` > 0. */
    size_t estimate, last_atomic;
    struct {
        VmString **buckets;
        int count, size;
    } short_strings;
    VmValue registry, nil;
    unsigned seed; /* Of the hashes of strings. It is the hash of the empty one. */
} VmGlobalState;

/* The seed that script_open gives every Lua state. */
#define VM_SEED 0x9e3779b9U

/* A call in progress. Its registers start at `function + 1`. */
typedef struct VmFrame {
    VmValue *function, *top;
    struct VmFrame *caller, *callee;
    union {
        struct {
            const uint32_t *next_instruction;
            int trap, extra_argument_count;
        } lua;
        struct {
            lua_KFunction continuation;
            ptrdiff_t outer_handler; /* As VmThread's `handler`. */
            lua_KContext context;
        } c;
    };
    int protected_offset; /* Of a pcall: its function's distance from the stack's start, in bytes.
                           */
    short result_count;
    unsigned short status;
} VmFrame;

enum { VM_FRAME_IS_C = 1 << 1, VM_FRAME_IS_PCALL = 1 << 4 };

typedef struct VmThread {
    VmObject *older;
    uint8_t tag, color, status, hooks_allowed;
    unsigned short frame_count;
    VmValue *top;
    VmGlobalState *global_state;
    VmFrame *frame;
    VmValue *stack_end, *stack;
    VmUpvalue *open_upvalues;
    VmValue *to_be_closed; /* The newest <close> variable, or `stack` if there is none. */
    VmObject *gray_list;
    void *next_with_upvalues, *error_jump;
    VmFrame first_frame;
    lua_Hook hook;
    ptrdiff_t handler; /* The message handler's distance from the stack's start in bytes, or 0. */
} VmThread;

/* The operation codes that C needs. lua/reload/bytecode.lua has the rest. */
enum {
    OP_GETUPVAL = 9,
    OP_SETUPVAL,
    OP_GETTABUP,
    OP_GETTABLE,
    OP_GETI,
    OP_GETFIELD,
    OP_SETTABUP,
    OP_SETTABLE,
    OP_SETI,
    OP_SETFIELD,
    OP_JMP = 56,
    OP_CALL = 68,
    OP_TAILCALL,
    OP_RETURN1 = 72,
    OP_TFORPREP = 75
};

/* Set in the tag of a value that points to an object. */
#define VM_COLLECTABLE (1 << 6)

/* The tags of objects whose type has two variants. Add VM_COLLECTABLE for a value's tag. */
enum {
    VM_SHORT_STRING = LUA_TSTRING,
    VM_LONG_STRING = LUA_TSTRING | 1 << 4,
    VM_LUA_CLOSURE = LUA_TFUNCTION,
    VM_C_CLOSURE = LUA_TFUNCTION | 2 << 4
};

/* Tags of values that are not objects. */
enum { VM_INTEGER = LUA_TNUMBER, VM_FLOAT = LUA_TNUMBER | 1 << 4 };

/* The types that Lua tells its allocator for a new upvalue and a new prototype. */
#define VM_UPVALUE_TYPE LUA_NUMTYPES
#define VM_PROTOTYPE_TYPE (LUA_NUMTYPES + 1)

static inline int vm_operation(uint32_t instruction) {
    return (int)(instruction & 0x7f);
}

static inline int vm_a(uint32_t instruction) {
    return (int)(instruction >> 7 & 0xff);
}

static inline int vm_b(uint32_t instruction) {
    return (int)(instruction >> 16 & 0xff);
}

static inline int vm_c(uint32_t instruction) {
    return (int)(instruction >> 24);
}

/* The instruction that skips the `count` after it. */
static inline uint32_t vm_jump(int count) {
    return OP_JMP | (uint32_t)(count + 0xffffff) << 7;
}

/* How many instructions a jump skips. It is negative for one that goes back. */
static inline int vm_jump_distance(uint32_t instruction) {
    return (int)(instruction >> 7) - 0xffffff;
}

static inline VmThread *vm_thread(lua_State *L) {
    return (VmThread *)L;
}

static inline int vm_type(const VmValue *value) {
    return value->tag & 0xf;
}

/* A value that refers to a table, closure, userdata, thread or string. */
static inline VmValue vm_value_of(const void *object) {
    return (VmValue){.pointer = (void *)object,
                     .tag = ((const VmObject *)object)->tag | VM_COLLECTABLE};
}

static inline size_t vm_string_length(const VmString *string) {
    return string->tag == VM_SHORT_STRING ? string->short_length : string->long_length;
}

/* If the top flag is set, `#` has lowered `array_limit`, and the size is the next power of two. */
static inline size_t vm_array_size(const VmTable *table) {
    if (!(table->flags & 1 << 7) || table->array_limit == 0) return table->array_limit;
    size_t size = 1;
    while (size < table->array_limit) size *= 2;
    return size;
}

/* As lua_touserdata, for a userdata that has user values. */
static inline void *vm_userdata_memory(VmUserdata *userdata) {
    return userdata->user_values + userdata->user_value_count;
}

static inline size_t vm_bytes_in_use(lua_State *L) {
    return (size_t)(vm_thread(L)->global_state->paid + vm_thread(L)->global_state->debt);
}

/* Puts the collector's next step off until `bytes` more have been allocated. The opposite number
 * takes that back. Unlike stopping and restarting the collector, it does not start a new cycle. */
static inline void vm_delay_collector(lua_State *L, ptrdiff_t bytes) {
    vm_thread(L)->global_state->debt -= bytes;
    vm_thread(L)->global_state->paid += bytes;
}

static inline bool vm_is_lua_frame(const VmFrame *frame) {
    return !(frame->status & VM_FRAME_IS_C);
}

/* These two are for the frame of a Lua function. */

static inline VmClosure *vm_closure(const VmFrame *frame) {
    return frame->function->pointer;
}

/* The index of the instruction that it is running, or in a hook is about to run. */
static inline int vm_position(const VmFrame *frame) {
    return (int)(frame->lua.next_instruction - vm_closure(frame)->prototype->code) - 1;
}

/* Writes no more than the value: a stack keeps records of its own after the tag. */
static inline void vm_copy(VmValue *to, const VmValue *from) {
    to->integer = from->integer;
    to->tag = from->tag;
}

/* The stack must have room. */
static inline void vm_push(lua_State *L, const VmValue *value) {
    vm_copy(vm_thread(L)->top++, value);
}

/* The value on top of the stack. */
static inline VmValue *vm_top(lua_State *L) {
    return vm_thread(L)->top - 1;
}

/* Pushes an empty userdata and returns it as the start of the list of all objects. Objects in the
 * list may be garbage whose parts are already freed, unless the collector has been stopped since
 * they were made. */
const VmObject *vm_push_newest_object(lua_State *L);

/* Whether the collector has found an object of that list to be garbage, and has yet to free it.
 * Such an object must not be touched. The collector marks garbage with one of two colours in turn,
 * and gives new objects the other, so `newest` must have been made while it was stopped. */
static inline bool vm_is_dead(const VmObject *object, const VmObject *newest) {
    const int both_whites = 3 << 3;
    return (object->color & both_whites & ~newest->color) != 0;
}

static inline void vm_push_object(lua_State *L, const VmObject *object) {
    vm_push(L, &(VmValue){.pointer = (void *)object, .tag = object->tag | VM_COLLECTABLE});
}

/* Call it from a C function that Lua has called. */
bool vm_layout_is_known(lua_State *L);
