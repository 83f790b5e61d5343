/* Makes weak entries die, and finalizers run, at ticks that do not depend on the collector's pace.
 *
 * That pace follows all that is allocated, so it changes with the frame rate, the author's tools
 * and the size of a pointer. During play the game's weak tables are therefore "held": the collector
 * takes them for strong ones, and takes objects with a finalizer to be in use. A "sweep" finds what
 * the game can still reach, by a walk of its own, and lets the rest go. Sweeps come at fixed ticks,
 * and when a tick calls collectgarbage().
 *
 * A load is not held. Nor is the rest of a run that has made a great deal of garbage, since it may
 * be waiting for an entry to die, or be about to run out of memory. */
#pragma once

#include "script/vm.h"

/* Holds the game's weak tables. Call it at the start of each tick and frame. */
void weak_hold(lua_State *L);

/* Call it after weak_hold. It does nothing if the game has no weak tables and no finalizers, or
 * has stopped the collector. */
void weak_sweep(lua_State *L);

/* For a metatable that has `__mode`: whether its tables are held. */
static inline bool weak_is_held(const VmTable *metatable) {
    return metatable->flags & VM_LACKS_MODE;
}

/* Adds `set_root`, and the game's `setmetatable` and `collectgarbage`, to the host table, which is
 * on top of the stack. The runtime's own Lua keeps the ordinary ones. */
void open_host_weak(lua_State *L);
