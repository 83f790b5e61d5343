#include "script/profiler.h"

#include "os/clock.h"
#include "script/state.h"
#include "script/vm.h"

#include <stdio.h>
#include <string.h>

static const void *code_of(lua_State *L, const VmFrame *frame) {
    if (vm_is_lua_frame(frame)) return vm_closure(frame)->prototype;
    vm_push(L, frame->function);
    lua_CFunction function = lua_tocfunction(L, -1);
    lua_pop(L, 1);
    const void *code;
    memcpy(&code, &function, sizeof code);
    return code;
}

/* The slot of a function, or else the free one where it would go. */
static ProfiledFunction *find(Profiler *profiler, const void *code) {
    size_t at = (uintptr_t)code / 16 % PROFILER_SLOTS;
    while (profiler->slots[at].code && profiler->slots[at].code != code)
        at = (at + 1) % PROFILER_SLOTS;
    return &profiler->slots[at];
}

static void describe(ProfiledFunction *function, lua_State *L, int level, const char *label) {
    lua_Debug frame, outer;
    lua_getstack(L, level, &frame);
    lua_getinfo(L, "nS", &frame);
    bool is_outermost = L == script_of(L)->state->thread && !lua_getstack(L, level + 2, &outer);
    bool is_runtimes =
        frame.what[0] == 'C' || !strncmp(frame.source, RUNTIME_CHUNK, strlen(RUNTIME_CHUNK));
    /* Lua knows no name for a function that was called from C, or by a tail call. */
    const char *nameless = is_runtimes ? "part of the runtime" : "a function";
    const char *name = is_outermost ? label : frame.name ? frame.name : nameless;
    snprintf(function->name, sizeof function->name, "%s", name);
    if (is_runtimes) return;
    snprintf(function->place, sizeof function->place, "%.50s:%d", frame.short_src,
             frame.linedefined);
}

void profiler_begin_run(Profiler *profiler, const char *label) {
    profiler->running = NULL;
    profiler->label = label;
}

void profiler_hook(Profiler *profiler, lua_State *L, const lua_Debug *event) {
    double elapsed = clock_now() - profiler->since;
    if (profiler->running) profiler->running->seconds += elapsed;
    const VmFrame *frame = vm_thread(L)->frame;
    bool is_call = event->event != LUA_HOOKRET;
    if (!is_call) frame = frame->caller;
    /* Each thread starts with an empty frame, and a run with a C function of the runtime's. */
    bool counts = vm_is_lua_frame(frame) || (frame->caller && frame->caller->caller);
    const void *code = counts ? code_of(L, frame) : NULL;
    ProfiledFunction *function = code ? find(profiler, code) : NULL;
    if (function && !function->code && profiler->count < PROFILER_SLOTS / 2) {
        function->code = code;
        profiler->count++;
        describe(function, L, is_call ? 0 : 1, profiler->label);
    }
    profiler->running = function && function->code ? function : NULL;
    profiler->since = clock_now();
}

int profiler_take(Profiler *profiler, ProfiledFunction *top, int most, double *total) {
    int count = 0;
    *total = 0;
    for (const ProfiledFunction *each = profiler->slots; each < profiler->slots + PROFILER_SLOTS;
         each++) {
        if (!each->code) continue;
        *total += each->seconds;
        int place = count < most ? count++ : most;
        for (; place > 0 && top[place - 1].seconds < each->seconds; place--) {
            if (place < most) top[place] = top[place - 1];
        }
        if (place < most) top[place] = *each;
    }
    memset(profiler, 0, sizeof *profiler);
    return count;
}
