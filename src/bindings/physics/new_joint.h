/* The methods of a world that create and list joints. */
#pragma once

#include "bindings/physics/handle.h"

extern const luaL_Reg world_joint_methods[];
