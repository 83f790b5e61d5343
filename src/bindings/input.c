/* Every function here has one upvalue: a table that gives the number of a key from its name. */
#include "bindings/input.h"

#include "bindings/args.h"
#include "bindings/config.h"
#include "bindings/environment.h"
#include "bindings/host.h"

#include <lauxlib.h>

static const Input *input_of(lua_State *L) {
    return &script_of(L)->state->now.input;
}

static int optional_player(lua_State *L, int index, const char *where) {
    if (lua_isnoneornil(L, index)) return ANY_PLAYER;
    return check_whole(L, index, where, "player", 1, PLAYER_COUNT) - 1;
}

/* The key that the string at `index` names, or KEY_NONE. */
static int to_key(lua_State *L, int index) {
    lua_pushvalue(L, index);
    lua_rawget(L, lua_upvalueindex(1));
    int key = (int)lua_tointeger(L, -1);
    lua_pop(L, 1);
    return key;
}

/* Raises an error for an unknown name, with a suggestion. `actions` is the stack index of the table
 * of actions, or 0 if only the name of a key is allowed. */
static _Noreturn void fail_key(lua_State *L, const char *name, const char *where, int actions) {
    Suggestion suggestion = key_suggest(name);
    if (actions) {
        for (lua_pushnil(L); lua_next(L, actions); lua_pop(L, 1)) {
            suggestion_offer(&suggestion, lua_tostring(L, -2));
        }
    }
    Error error;
    suggestion_explain(&suggestion, actions ? "key or action" : "key", &error);
    fail(L, where, "%s", error.message);
}

static double dead_zone_of(lua_State *L) {
    return config_read(L, "").dead_zone;
}

/* The state of a key, or the combined state of all the keys of an action. */
typedef struct ButtonState {
    unsigned bits; /* KEY_DOWN, KEY_PRESSED and KEY_RELEASED. */
    double strength;
    bool held; /* Some key is down and was not released during this tick. */
} ButtonState;

static void add_key(lua_State *L, ButtonState *state, int key, int player) {
    unsigned bits = input_key(input_of(L), key, player);
    double dead_zone = key >= KEY_STICK ? dead_zone_of(L) : 0;
    state->bits |= bits;
    state->strength = fmax(state->strength, input_strength(input_of(L), key, player, dead_zone));
    state->held |= bits & KEY_DOWN && !(bits & KEY_RELEASED);
}

static ButtonState check_state(lua_State *L, int index, const char *where, const char *name,
                               int player) {
    const char *text = check_string(L, index, where, name);
    ButtonState state = {0};
    environment_push(L, ENVIRONMENT_ACTIONS);
    int actions = lua_gettop(L);
    lua_pushvalue(L, index);
    if (lua_rawget(L, actions) == LUA_TNIL) {
        int key = to_key(L, index);
        if (key == KEY_NONE) fail_key(L, text, where, actions);
        add_key(L, &state, key, player);
        return state;
    }
    for (int i = 1; lua_rawgeti(L, actions + 1, i) != LUA_TNIL; i++) {
        add_key(L, &state, to_key(L, -1), player);
        lua_pop(L, 1);
    }
    /* An action is not released while another of its keys holds it. */
    if (state.held) state.bits &= ~KEY_RELEASED;
    return state;
}

static int push_state(lua_State *L, const char *where, unsigned bit) {
    int player = optional_player(L, 2, where);
    lua_pushboolean(L, (check_state(L, 1, where, "name", player).bits & bit) != 0);
    return 1;
}

static int l_down(lua_State *L) {
    return push_state(L, "rt.input.down", KEY_DOWN);
}

static int l_pressed(lua_State *L) {
    return push_state(L, "rt.input.pressed", KEY_PRESSED);
}

static int l_released(lua_State *L) {
    return push_state(L, "rt.input.released", KEY_RELEASED);
}

static int l_axis(lua_State *L) {
    const char *where = "rt.input.axis";
    lua_settop(L, 3);
    int player = optional_player(L, 3, where);
    double negative = check_state(L, 1, where, "negative", player).strength;
    lua_pushnumber(L, check_state(L, 2, where, "positive", player).strength - negative);
    return 1;
}

static int l_strength(lua_State *L) {
    const char *where = "rt.input.strength";
    int player = optional_player(L, 2, where);
    lua_pushnumber(L, check_state(L, 1, where, "name", player).strength);
    return 1;
}

static int push_pair(lua_State *L, Vec2 pair) {
    lua_pushnumber(L, pair.x);
    lua_pushnumber(L, pair.y);
    return 2;
}

static int l_direction(lua_State *L) {
    int player = optional_player(L, 1, "rt.input.direction");
    return push_pair(L, input_direction(input_of(L), player, dead_zone_of(L)));
}

static int l_stick(lua_State *L) {
    static const char *const sides[] = {"left", "right", NULL};
    const char *where = "rt.input.stick";
    Side side = (Side)check_choice(L, 1, where, "side", sides);
    int player = optional_player(L, 2, where);
    return push_pair(L, input_stick(input_of(L), side, player, dead_zone_of(L)));
}

static int l_has_pad(lua_State *L) {
    int player = optional_player(L, 1, "rt.input.has_pad");
    bool found = false;
    for (int each = 0; each < PLAYER_COUNT; each++)
        found |= (player == ANY_PLAYER || player == each) && input_of(L)->pads[each].plugged;
    lua_pushboolean(L, found);
    return 1;
}

static int l_wheel(lua_State *L) {
    return push_pair(L, input_of(L)->wheel);
}

static int l_text(lua_State *L) {
    const char *where = "rt.input.text";
    Host *host = host_of(L);
    if (!lua_isnoneornil(L, 1))
        host->caret = (Vec2){check_number(L, 1, where, "x"), check_number(L, 2, where, "y")};
    host->text_wanted = true;
    lua_pushstring(L, input_of(L)->typed);
    lua_pushstring(L, input_of(L)->composing);
    return 2;
}

static int l_mouse(lua_State *L) {
    return push_pair(L, input_of(L)->mouse);
}

/* Pushes a checked copy of the key, or list of keys, on top of the stack. */
static void push_keys(lua_State *L, const char *where, const char *action) {
    int given = lua_gettop(L);
    bool list = lua_istable(L, given);
    if (!list && lua_type(L, given) != LUA_TSTRING) {
        fail_value(L, given, where, action, "a list of keys");
    }
    int count = list ? (int)lua_rawlen(L, given) : 1;
    lua_createtable(L, count, 0);
    for (int i = 1; i <= count; i++) {
        if (list) {
            lua_rawgeti(L, given, i);
        } else {
            lua_pushvalue(L, given);
        }
        const char *name = check_string(L, -1, where, "key");
        if (to_key(L, -1) == KEY_NONE) fail_key(L, name, where, 0);
        lua_rawseti(L, -2, i);
    }
}

static int l_bind(lua_State *L) {
    const char *where = "rt.input.bind";
    if (!lua_istable(L, 1)) fail_value(L, 1, where, "actions", "a table");
    lua_settop(L, 1);
    lua_newtable(L); /* Nothing is bound until all is checked. */
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
        const char *action = check_string(L, -2, where, "action");
        push_keys(L, where, action);
        lua_setfield(L, 2, action);
    }
    environment_push(L, ENVIRONMENT_ACTIONS);
    for (lua_pushnil(L); lua_next(L, 2);) lua_setfield(L, 3, lua_tostring(L, -2));
    return 0;
}

void open_input(lua_State *L) {
    static const luaL_Reg functions[] = {{"down", l_down},
                                         {"pressed", l_pressed},
                                         {"released", l_released},
                                         {"axis", l_axis},
                                         {"direction", l_direction},
                                         {"mouse", l_mouse},
                                         {"stick", l_stick},
                                         {"strength", l_strength},
                                         {"has_pad", l_has_pad},
                                         {"wheel", l_wheel},
                                         {"text", l_text},
                                         {"bind", l_bind},
                                         {0}};
    lua_newtable(L);
    lua_newtable(L);
    for (int key = 0; key < KEY_COUNT; key++) {
        if (!key_name(key)) continue;
        lua_pushinteger(L, key);
        lua_setfield(L, -2, key_name(key));
    }
    luaL_setfuncs(L, functions, 1);
}
