/* The settings of bodies, parts and joints as flat tables of plain values, for the reloader.
 *
 * The same settings give equal tables in any world: layers are named, lists are joined into
 * strings, and a joint's anchors are given as they were when it was made, with the poses that its
 * bodies had then. Defaults are left out. A part or joint has `member` set to "part" or "joint". */
#pragma once

#include "bindings/physics/joint_fields.h"

/* Each pushes the table for the member at `index`. */
void push_mirror_of_shape(lua_State *L, int index, bool is_part);
void push_mirror_of_joint(lua_State *L, int index);

/* Reads the table at `table`, with the layers of the world that `owner` is or belongs to. It leaves
 * a value on the stack that must stay there while the result is in use. */
Fields read_mirror_of_shape(lua_State *L, int table, int owner, bool is_part);

/* Reads all but what the joint joins. */
JointDef read_mirror_of_joint(lua_State *L, int table, const World *world);
