/* A part's fields and methods, and the methods of a body that add and list parts. */
#pragma once

#include "bindings/physics/handle.h"

extern const luaL_Reg part_methods[], part_metamethods[], body_part_methods[];
