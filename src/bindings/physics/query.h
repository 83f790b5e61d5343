/* The methods that ask a world about its bodies and events. */
#pragma once

#include "bindings/physics/handle.h"

extern const luaL_Reg query_methods[];
