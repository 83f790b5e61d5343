/* Reading and assigning a body's fields. */
#pragma once

#include "bindings/physics/handle.h"

extern const luaL_Reg body_metamethods[];
