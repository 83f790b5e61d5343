#include "bindings/physics/names.h"

#include "bindings/args.h"

#include <string.h>

uint64_t read_layer(lua_State *L, int index, bool add, const char *where, const char *name) {
    size_t length;
    check_string(L, -1, where, name);
    const char *text = lua_tolstring(L, -1, &length);
    push_core_value(L, index, CORE_LAYERS);
    lua_pushvalue(L, -2);
    bool known = lua_rawget(L, -2) == LUA_TNUMBER;
    lua_Integer layer = known ? lua_tointeger(L, -1) : (lua_Integer)lua_rawlen(L, -2);
    lua_pop(L, 1);
    if (!known && add) {
        /* The reloader compares lists of layers as their names joined by commas. */
        if (length == 0 || strcspn(text, ",") < length) {
            fail_value(L, -2, where, name, "a layer's name, not empty and without commas");
        }
        if (layer == LAYER_COUNT) {
            fail(L, where, "'%s' names the layer '%.40s', but a world can have only %d layers",
                 name, text, LAYER_COUNT);
        }
        lua_pushvalue(L, -2);
        lua_rawseti(L, -2, layer + 1);
        lua_pushvalue(L, -2);
        lua_pushinteger(L, layer);
        lua_rawset(L, -3);
    }
    lua_pop(L, 1);
    return known || add ? (uint64_t)1 << layer : 0;
}

uint64_t read_layers(lua_State *L, int index, bool add, const char *where, const char *name) {
    if (!lua_istable(L, -1)) fail_value(L, -1, where, name, "a list of layer names");
    uint64_t layers = 0;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (!lua_isinteger(L, -2) || lua_type(L, -1) != LUA_TSTRING) {
            fail(L, where, "'%s' must be a list of layer names, such as {\"enemy\"}", name);
        }
    }
    /* In order, so that layers get the same numbers in every run. */
    for (lua_Integer i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++) {
        layers |= read_layer(L, index, add, where, name);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return layers;
}

void push_layers(lua_State *L, int index, uint64_t layers) {
    struct {
        const char *text;
        int layer;
    } sorted[LAYER_COUNT];
    int count = 0;
    push_core_value(L, index, CORE_LAYERS);
    for (; layers; layers &= layers - 1) {
        int layer = __builtin_ctzll(layers), at = count++;
        lua_rawgeti(L, -1, layer + 1);
        const char *text = lua_tostring(L, -1);
        lua_pop(L, 1);
        for (; at > 0 && strcmp(sorted[at - 1].text, text) > 0; at--) sorted[at] = sorted[at - 1];
        sorted[at].text = text;
        sorted[at].layer = layer;
    }
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, -2, sorted[i].layer + 1);
        lua_rawseti(L, -2, i + 1);
    }
    lua_replace(L, -2);
}

/* What CORE_NAMES holds for a name, packed into an integer. */
typedef struct Namesakes {
    uint32_t count;
    BodyId oldest; /* NO_BODY until it is next looked for. */
} Namesakes;

/* Both take the name on top of the stack, and leave it. */
static Namesakes get_namesakes(lua_State *L, int index) {
    push_core_value(L, index, CORE_NAMES);
    lua_pushvalue(L, -2);
    uint64_t packed = lua_rawget(L, -2) == LUA_TNIL ? NO_BODY : (uint64_t)lua_tointeger(L, -1);
    lua_pop(L, 2);
    return (Namesakes){(uint32_t)(packed >> 32), (BodyId)packed};
}

static void set_namesakes(lua_State *L, int index, Namesakes namesakes) {
    push_core_value(L, index, CORE_NAMES);
    lua_pushvalue(L, -2);
    if (namesakes.count) {
        uint64_t packed = namesakes.count * (UINT64_C(1) << 32) + namesakes.oldest;
        lua_pushinteger(L, (lua_Integer)packed);
    } else {
        lua_pushnil(L);
    }
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

static void count_in(lua_State *L, int index) {
    const Handle *handle = lua_touserdata(L, index);
    Namesakes namesakes = get_namesakes(L, index);
    if (namesakes.count++ == 0 ||
        (namesakes.oldest != NO_BODY &&
         body_is_older(handle->core->world, handle->id, namesakes.oldest))) {
        namesakes.oldest = handle->id;
    }
    set_namesakes(L, index, namesakes);
}

void add_name(lua_State *L, int index) {
    if (lua_getiuservalue(L, index, HANDLE_NAME) == LUA_TSTRING) count_in(L, index);
    lua_pop(L, 1);
}

void drop_name(lua_State *L, int index) {
    if (lua_getiuservalue(L, index, HANDLE_NAME) == LUA_TSTRING) {
        Namesakes namesakes = get_namesakes(L, index);
        if (namesakes.count) namesakes.count--;
        if (namesakes.oldest == ((Handle *)lua_touserdata(L, index))->id)
            namesakes.oldest = NO_BODY;
        set_namesakes(L, index, namesakes);
    }
    lua_pop(L, 1);
}

/* The new name goes in first, as that is what may run out of memory. */
void rename_body(lua_State *L, int index) {
    if (!lua_isnil(L, -1)) count_in(L, index);
    drop_name(L, index);
    lua_setiuservalue(L, index, HANDLE_NAME);
}

void forget_oldest_names(lua_State *L, int index) {
    push_core_value(L, index, CORE_NAMES);
    for (lua_pushnil(L); lua_next(L, -2);) {
        lua_pop(L, 1);
        Namesakes namesakes = get_namesakes(L, index);
        if (namesakes.count > 1) set_namesakes(L, index, (Namesakes){namesakes.count, NO_BODY});
    }
    lua_pop(L, 1);
}

static bool has_name(lua_State *L, int index, BodyId id) {
    push_body(L, index, id);
    lua_getiuservalue(L, -1, HANDLE_NAME);
    bool same = lua_rawequal(L, -1, -3);
    lua_pop(L, 2);
    return same;
}

BodyId find_named(lua_State *L, int index, World *world) {
    Namesakes namesakes = get_namesakes(L, index);
    if (namesakes.oldest != NO_BODY) return namesakes.oldest;
    if (namesakes.count) {
        BodyList list = world_bodies(world);
        for (uint32_t i = 0; i < list.count; i++) {
            if (!has_name(L, index, list.ids[i])) continue;
            set_namesakes(L, index, (Namesakes){namesakes.count, list.ids[i]});
            return list.ids[i];
        }
    }
    for (BodyId id = 0; id < BOUND_COUNT && world_def(world)->bounded; id++) {
        if (has_name(L, index, id)) return id;
    }
    return NO_BODY;
}
