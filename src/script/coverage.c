/* The mark is the prototype's stamp, which has no other use. */
#include "script/coverage.h"

#include "script/state.h"
#include "script/watchdog.h"

static uint64_t *mark_of(lua_State *L, const VmClosure *function) {
    return arena_stamp(script_of(L)->arena, function->prototype);
}

static void mark(lua_State *L, const VmFrame *frame) {
    if (vm_is_lua_frame(frame)) *mark_of(L, vm_closure(frame)) = true;
}

void coverage_begin(lua_State *L) {
    script_of(L)->marks_functions = true;
    watchdog_share_hook(HOOK_COVERAGE, LUA_MASKCALL);
}

bool coverage_has(lua_State *L, const VmClosure *function) {
    return *mark_of(L, function);
}

void coverage_mark_running(lua_State *L) {
    mark(L, vm_thread(L)->frame);
}

void coverage_mark_waiting(lua_State *thread) {
    for (const VmFrame *frame = vm_thread(thread)->frame; frame; frame = frame->caller)
        mark(thread, frame);
}
