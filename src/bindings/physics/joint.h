/* A joint's fields and methods. */
#pragma once

#include "bindings/physics/joint_fields.h"

extern const luaL_Reg joint_methods[], joint_metamethods[];

/* Gives a motor that has a speed, but no strength chosen by the game, enough to move its bodies. */
void give_motor_strength(const World *world, JointDef *def);

/* Makes the joint at `index` stand for a new joint of its world in place of its present one, for a
 * change that `joint_set` cannot make. The gears that use it are made again too, if they can be. */
void replace_joint(lua_State *L, int index, const JointDef *def, const char *where);
