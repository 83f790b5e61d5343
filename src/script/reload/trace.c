#include "script/reload/trace.h"

#include "script/vm.h"
#include "script/watchdog.h"

#include <lauxlib.h>

/* How far before a store to look for a read of the same field. */
#define LOOK_BACK 12

typedef struct Trace {
    VmValue on_store, on_call, watched, fingerprints,
        callees; /* l_trace's stack keeps them alive. */
    uint64_t first_stamp;
    lua_Integer instructions_left;
    const VmPrototype *running;
} Trace;

static bool is_old(lua_State *L, const Trace *trace, const VmValue *value) {
    if (vm_type(value) < LUA_TTABLE) return false;
    const uint64_t *stamp = arena_stamp(script_of(L)->arena, value->pointer);
    return stamp && *stamp < trace->first_stamp;
}

/* The observer's own objects must not count among those that the run makes. */
static void call_observer(lua_State *L, int argument_count, int result_count) {
    RunState *now = &script_of(L)->state->now;
    uint64_t next_stamp = now->next_stamp;
    now->next_stamp = 1;
    lua_call(L, argument_count, result_count);
    now->next_stamp = next_stamp;
}

/* Whether the statement reads what it is about to write, as `score = score + 1` does. */
static bool accumulates(const VmFrame *frame) {
    const uint32_t *code = vm_closure(frame)->prototype->code;
    int position = vm_position(frame), store = vm_operation(code[position]);
    int key = vm_b(code[position]);
    int read = store == OP_SETUPVAL ? OP_GETUPVAL : store - OP_SETTABUP + OP_GETTABUP;
    for (int i = position - 1; i >= 0 && i >= position - LOOK_BACK; i--) {
        int operation = vm_operation(code[i]);
        if (operation == read && (read == OP_GETUPVAL ? vm_b(code[i]) : vm_c(code[i])) == key)
            return true;
    }
    return false;
}

static void before_field_store(lua_State *L, const Trace *trace, const VmFrame *frame,
                               uint32_t instruction) {
    const VmClosure *closure = vm_closure(frame);
    int operation = vm_operation(instruction), a = vm_a(instruction), b = vm_b(instruction);
    const VmValue *holder =
        operation == OP_SETTABUP ? closure->upvalues[a]->value : frame->function + 1 + a;
    if (!is_old(L, trace, holder)) return;
    vm_push(L, &trace->on_store);
    vm_push(L, holder);
    if (operation == OP_SETI) {
        lua_pushinteger(L, b);
    } else {
        vm_push(L, operation == OP_SETTABLE ? frame->function + 1 + b
                                            : &closure->prototype->constants[b]);
    }
    lua_pushboolean(L, accumulates(frame));
    call_observer(L, 3, 0);
}

/* An upvalue is made just after its first closure, and takes the next stamp without using it up. */
static void before_upvalue_store(lua_State *L, const Trace *trace, const VmFrame *frame,
                                 int index) {
    const VmUpvalue *upvalue = vm_closure(frame)->upvalues[index];
    if (*arena_stamp(script_of(L)->arena, upvalue) > trace->first_stamp) return;
    vm_push(L, &trace->on_store);
    vm_push(L, frame->function);
    lua_pushinteger(L, index + 1);
    lua_pushboolean(L, accumulates(frame));
    call_observer(L, 3, 0);
}

static bool is_watched(lua_State *L, const Trace *trace, const VmValue *function) {
    vm_push(L, &trace->watched);
    vm_push(L, function);
    bool watched = lua_rawget(L, -2) != LUA_TNIL;
    lua_pop(L, 2);
    return watched;
}

/* The hook cannot see into a C function, so the observer is shown the calls that could change an
 * old object, and may answer with a function to call instead. */
static void before_call(lua_State *L, const Trace *trace, const VmFrame *frame,
                        uint32_t instruction) {
    int a = vm_a(instruction), count = vm_b(instruction) - 1;
    /* A call that passes on all the results of another has at least one, in the cases that matter.
     */
    if (count < 0) count = 2;
    const VmValue *function = frame->function + 1 + a;
    vm_push(L, function);
    bool is_c = lua_iscfunction(L, -1);
    bool is_wrapped_coroutine = is_c && lua_getupvalue(L, -1, 1) && lua_isthread(L, -1);
    bool matters =
        is_wrapped_coroutine ? is_old(L, trace, function) : is_watched(L, trace, function);
    for (int i = 1; is_c && i <= count && !matters; i++)
        matters = vm_type(function + i) == LUA_TUSERDATA && is_old(L, trace, function + i);
    if (!matters) return;
    luaL_checkstack(L, count + 2, NULL); /* It may move the stack. */
    vm_push(L, &trace->on_call);
    for (int i = 0; i <= count; i++) vm_push(L, frame->function + 1 + a + i);
    call_observer(L, count + 1, 1);
    if (lua_isfunction(L, -1)) vm_copy(frame->function + 1 + a, vm_top(L));
}

static void add_key(lua_State *L, const VmValue *table, uint64_t key) {
    vm_push(L, table);
    lua_pushboolean(L, true);
    lua_rawseti(L, -2, (lua_Integer)key);
    lua_pop(L, 1);
}

void trace_instruction(lua_State *L, Trace *trace) {
    const VmFrame *frame = vm_thread(L)->frame;
    uint32_t instruction = frame->lua.next_instruction[-1];
    int operation = vm_operation(instruction);
    if (--trace->instructions_left < 0) {
        lua_pushliteral(L, "it does not end");
        lua_error(L);
    }
    if (trace->running != vm_closure(frame)->prototype) {
        trace->running = vm_closure(frame)->prototype;
        const Probes *probes = probes_of(L, trace->running);
        if (probes) add_key(L, &trace->callees, probes->function_id);
    }
    if (operation == OP_SETUPVAL) {
        before_upvalue_store(L, trace, frame, vm_b(instruction));
    } else if (operation >= OP_SETTABUP && operation <= OP_SETFIELD) {
        before_field_store(L, trace, frame, instruction);
    } else if (operation == OP_CALL || operation == OP_TAILCALL) {
        before_call(L, trace, frame, instruction);
    }
}

void trace_probe(lua_State *L, const Trace *trace, uint64_t fingerprint) {
    add_key(L, &trace->fingerprints, fingerprint);
}

void trace_file(lua_State *L, const Trace *trace) {
    add_key(L, &trace->callees, 0);
}

static VmValue push_member(lua_State *L, int observer, const char *name) {
    lua_getfield(L, observer, name);
    return *vm_top(L);
}

/* Pushes the userdata among the objects that the run has made, newest first. */
static void push_new_userdata(lua_State *L, uint64_t first_stamp) {
    const VmObject *object = vm_push_newest_object(L)->older;
    lua_newtable(L);
    for (lua_Integer count = 0; object; object = object->older) {
        int type = object->tag & 0xf;
        if (type < LUA_TTABLE || type > LUA_TTHREAD) continue;
        uint64_t stamp = *arena_stamp(script_of(L)->arena, object);
        if (type == LUA_TTHREAD && stamp == first_stamp - 1) break;
        if (type != LUA_TUSERDATA || stamp < first_stamp) continue;
        vm_push_object(L, object);
        lua_rawseti(L, -2, ++count);
    }
    lua_remove(L, -2);
}

int l_trace(lua_State *L) {
    enum { OBSERVER = 1, MOST_INSTRUCTIONS, FUNCTION };
    Journal *journal = journal_of(L);
    RunState *now = &script_of(L)->state->now;
    luaL_argcheck(L, !lua_gc(L, LUA_GCISRUNNING), 1, "the collector must be stopped");
    int count = lua_gettop(L) - FUNCTION;
    lua_Integer allowed = luaL_checkinteger(L, MOST_INSTRUCTIONS);
    lua_State *thread = lua_newthread(L);
    lua_insert(L, FUNCTION);
    if (!lua_checkstack(thread, count + 1)) return luaL_error(L, "not enough memory");
    lua_xmove(L, thread, count + 1);
    Trace trace = {push_member(L, OBSERVER, "on_store"),
                   push_member(L, OBSERVER, "on_call"),
                   push_member(L, OBSERVER, "watched"),
                   push_member(L, OBSERVER, "fingerprints"),
                   push_member(L, OBSERVER, "callees"),
                   now->next_stamp,
                   allowed,
                   NULL};
    journal->trace = &trace;
    watchdog_follow(thread);
    watchdog_share_hook(HOOK_JOURNAL, LUA_MASKCOUNT);
    int result_count, status = lua_resume(thread, L, count, &result_count);
    watchdog_share_hook(HOOK_JOURNAL, 0);
    watchdog_follow(L);
    journal->trace = NULL;
    /* An error in the observer has left the runtime's stamps in use. */
    if (now->next_stamp < trace.first_stamp) now->next_stamp = trace.first_stamp + (1U << 24);

    int top = lua_gettop(L);
    lua_pushstring(L, status == LUA_OK ? "returned" : status == LUA_YIELD ? "yielded" : "failed");
    lua_pushinteger(L, (lua_Integer)trace.first_stamp);
    lua_pushinteger(L, (lua_Integer)(now->next_stamp - trace.first_stamp));
    lua_pushinteger(L, allowed - trace.instructions_left);
    push_new_userdata(L, trace.first_stamp);
    if (status != LUA_OK) result_count = status != LUA_YIELD;
    luaL_checkstack(L, result_count, NULL);
    lua_xmove(thread, L, result_count);
    return lua_gettop(L) - top;
}
