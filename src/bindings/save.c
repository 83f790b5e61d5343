/* rt.save */
#include "bindings/modules.h"

void open_save(lua_State *L) {
    lua_newtable(L);
}
