/* rt.audio */
#include "bindings/modules.h"

void open_audio(lua_State *L) {
    lua_newtable(L);
}
