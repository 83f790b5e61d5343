/* rt.map */
#include "bindings/modules.h"

void open_map(lua_State *L) {
    lua_newtable(L);
}
