/* A body's methods, apart from those for its parts. */
#pragma once

#include "bindings/physics/handle.h"

extern const luaL_Reg body_methods[];
