/* How bodies, parts and joints join a world and leave it. A member that has left keeps its last
 * settings, so that a game can still read them, and a reload can put it back. */
#pragma once

#include "bindings/physics/fields.h"

/* What can be read of a joint. Its anchors and its axis are where they are now. */
typedef struct JointState {
    JointDef def;
    Vec2 anchors[2], axis;
    double coordinate, force;
} JointState;

/* The userdata of a joint. A joint that breaks, or loses a body, keeps its id for a while. */
typedef struct JointHandle {
    Handle handle;
    JointState last; /* As it was when the game last changed or removed it. */
} JointHandle;

/* Each gives the member at `index`, which is in no world, a place in one. */
void attach_body(lua_State *L, int index, int world, Fields *fields, const char *where);
void attach_part(lua_State *L, int index, int body, const Fields *fields, const char *where);

/* `owner` is the world or one of its members. The joint's user values are left as they are. */
void attach_joint(lua_State *L, int index, int owner, const JointDef *def, const char *where);

/* Each takes the member at `index` out of its world, if it is in one. A body takes its parts and
 * joints with it. The first two may run the garbage collector. */
void detach_body(lua_State *L, int index, const char *where);
void detach_part(lua_State *L, int index, const char *where);
void detach_joint(lua_State *L, int index, const char *where);

/* Makes `fields` the last settings of the body or part at `index`. Their points are on the stack.
 */
void store_remains(lua_State *L, int index, const Fields *fields);

bool joint_is_attached(lua_State *L, const JointHandle *joint, const char *where);
JointState joint_state(lua_State *L, const JointHandle *joint, const char *where);

/* Lets go of the removed members that no event names. `index` is a world or one of its members. */
void release_members(lua_State *L, int index, World *world);
