/* A Lua function that waits for a call has its locals and temporaries in the registers below the
 * called function. Everything from that function upward belongs to the frames above, and is moved
 * as one piece if the new code has more registers in use, or fewer. */
#include "script/reload/frames.h"

#include "core/assert.h"
#include "script/vm.h"

#include <lauxlib.h>

#define MOST_REGISTERS 255

static VmFrame *check_frame(lua_State *L) {
    lua_State *thread = lua_tothread(L, 1);
    lua_Debug frame;
    luaL_argcheck(L, thread && lua_status(thread) == LUA_YIELD, 1, "not suspended");
    luaL_argcheck(L, lua_getstack(thread, (int)luaL_checkinteger(L, 2), &frame), 2,
                  "no such level");
    luaL_argcheck(L, vm_is_lua_frame((VmFrame *)frame.i_ci), 2, "not a Lua function");
    return (VmFrame *)frame.i_ci;
}

int l_frame_position(lua_State *L) {
    const VmFrame *frame = check_frame(L);
    const VmThread *thread = vm_thread(lua_tothread(L, 1));
    lua_pushinteger(L, vm_position(frame));
    lua_pushboolean(L, thread->to_be_closed > frame->function);
    return 2;
}

static void unlink_upvalue(VmUpvalue *upvalue) {
    *upvalue->previous = upvalue->next;
    if (upvalue->next) upvalue->next->previous = upvalue->previous;
}

static void link_upvalue(VmThread *thread, VmUpvalue *upvalue) {
    VmUpvalue **place = &thread->open_upvalues;
    while (*place && (*place)->value > upvalue->value) place = &(*place)->next;
    upvalue->next = *place;
    upvalue->previous = place;
    if (*place) (*place)->previous = &upvalue->next;
    *place = upvalue;
}

/* Closing an upvalue concerns the collector, so Lua is left to do it: the upvalue is handed to a
 * spare thread, which is then reset. */
static void close_upvalue(lua_State *spare, VmUpvalue *upvalue) {
    vm_push(spare, upvalue->value);
    upvalue->value = vm_top(spare);
    link_upvalue(vm_thread(spare), upvalue);
    lua_resetthread(spare);
}

static void shift_offset(ptrdiff_t *offset, ptrdiff_t from, ptrdiff_t by) {
    if (*offset >= from) *offset += by;
}

/* Moves the slots from `first` upward, and all that points to them. */
static void shift_stack(VmThread *thread, VmFrame *frame, VmValue *first, int distance) {
    ptrdiff_t count = thread->top - first;
    for (ptrdiff_t i = 0; i < count; i++) {
        ptrdiff_t slot = distance > 0 ? count - 1 - i : i;
        vm_copy(first + slot + distance, first + slot);
    }
    thread->top += distance;
    for (VmUpvalue *each = thread->open_upvalues; each && each->value >= first; each = each->next)
        each->value += distance;
    ptrdiff_t slot_size = sizeof(VmValue), from = (first - thread->stack) * slot_size;
    shift_offset(&thread->handler, from, distance * slot_size);
    for (VmFrame *each = thread->frame; each != frame; each = each->caller) {
        each->function += distance;
        each->top += distance;
        if (!(each->status & VM_FRAME_IS_PCALL)) continue;
        each->protected_offset += (int)(distance * slot_size);
        shift_offset(&each->c.outer_handler, from, distance * slot_size);
    }
}

static int integer_field(lua_State *L, int table, const char *name) {
    lua_getfield(L, table, name);
    int value = (int)luaL_checkinteger(L, -1);
    lua_pop(L, 1);
    return value;
}

enum { THREAD = 1, LEVEL, CLOSURE, POSITION, LAYOUT, VALUES, CAPTURED, SPARE };

/* Takes the upvalues of the frame's registers out of the thread's list. Those that the new code
 * captures too are left in `moving`, by their new register, and the rest are closed. */
static void take_upvalues(lua_State *L, const VmValue *registers, int count, VmUpvalue **moving) {
    VmUpvalue *next;
    for (VmUpvalue *each = vm_thread(lua_tothread(L, THREAD))->open_upvalues; each; each = next) {
        next = each->next;
        if (each->value < registers || each->value >= registers + count) continue;
        unlink_upvalue(each);
        if (lua_rawgeti(L, CAPTURED, each->value - registers + 1) == LUA_TNUMBER) {
            moving[lua_tointeger(L, -1) - 1] = each;
        } else {
            close_upvalue(lua_tothread(L, SPARE), each);
        }
        lua_pop(L, 1);
    }
}

static void replace_registers(lua_State *L, VmFrame *frame) {
    lua_State *coroutine = lua_tothread(L, THREAD);
    int old_count = integer_field(L, LAYOUT, "old_count"),
        count = integer_field(L, LAYOUT, "count");
    int result_count = integer_field(L, LAYOUT, "result_count");
    luaL_argcheck(L, count >= 0 && count <= MOST_REGISTERS, LAYOUT, "too many registers");
    lua_getfield(L, LAYOUT, "values");
    lua_getfield(L, LAYOUT, "captured");
    lua_newthread(L);

    VmValue *registers = frame->function + 1;
    VmUpvalue *moving[MOST_REGISTERS] = {0};
    take_upvalues(L, registers, old_count, moving);
    shift_stack(vm_thread(coroutine), frame, registers + old_count, count - old_count);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, VALUES, i + 1);
        vm_copy(registers + i, vm_top(L));
        lua_pop(L, 1);
        if (!moving[i]) continue;
        moving[i]->value = registers + i;
        link_upvalue(vm_thread(coroutine), moving[i]);
    }
    frame->callee->result_count = (short)result_count;
}

int l_replace_frame(lua_State *L) {
    lua_settop(L, LAYOUT);
    VmFrame *frame = check_frame(L);
    luaL_argcheck(L, lua_isfunction(L, CLOSURE) && !lua_iscfunction(L, CLOSURE), CLOSURE,
                  "not Lua");
    const VmPrototype *prototype = ((const VmClosure *)lua_topointer(L, CLOSURE))->prototype;
    lua_Integer position = luaL_checkinteger(L, POSITION);
    ASSERT(position >= 0 && position < prototype->code_size);
    /* Frames below the top one may reach further up the stack than it does. */
    if (!lua_checkstack(lua_tothread(L, THREAD), 3 * MOST_REGISTERS))
        return luaL_error(L, "not enough memory");
    if (lua_istable(L, LAYOUT)) replace_registers(L, frame);
    lua_pushvalue(L, CLOSURE);
    vm_copy(frame->function, vm_top(L));
    frame->top = frame->function + 1 + prototype->register_count;
    frame->lua.next_instruction = prototype->code + position + 1;
    return 0;
}
