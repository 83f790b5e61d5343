#include "bindings/actions.h"

#include "bindings/args.h"
#include "bindings/environment.h"

#include <lauxlib.h>

void actions_push_key_numbers(lua_State *L) {
    lua_newtable(L);
    for (int key = 0; key < KEY_COUNT; key++) {
        if (!key_name(key)) continue;
        lua_pushinteger(L, key);
        lua_setfield(L, -2, key_name(key));
    }
}

int optional_player(lua_State *L, int index, const char *where) {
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

static void offer_actions(lua_State *L, Suggestion *suggestion) {
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (lua_type(L, -2) == LUA_TSTRING) {
            suggestion_offer(suggestion, lua_tostring(L, -2));
        } else if (lua_istable(L, -1)) {
            offer_actions(L, suggestion);
        }
    }
}

/* Raises an error for an unknown name, with a suggestion. */
static _Noreturn void fail_key(lua_State *L, const char *name, const char *where,
                               bool may_be_action) {
    Suggestion suggestion = key_suggest(name);
    environment_push(L, ENVIRONMENT_ACTIONS);
    if (may_be_action) offer_actions(L, &suggestion);
    Error error;
    suggestion_explain(&suggestion, may_be_action ? "key or action" : "key", &error);
    fail(L, where, "%s", error.message);
}

int actions_pad_of(lua_State *L, int player) {
    if (player == ANY_PLAYER) return ANY_PLAYER;
    environment_push(L, ENVIRONMENT_ACTIONS);
    int pad =
        lua_rawgeti(L, -1, -(player + 1)) == LUA_TNIL ? player : (int)lua_tointeger(L, -1) - 1;
    lua_pop(L, 2);
    return pad;
}

/* Where keys are read for one player, and who is told of them. */
typedef struct Reader {
    int player;
    bool has_keyboard;
    KeyVisitor *visit;
    void *context;
} Reader;

static void visit_key(lua_State *L, const Reader *reader, int key) {
    if (key >= KEY_PAD) {
        reader->visit(reader->context, key, actions_pad_of(L, reader->player));
    } else if (reader->has_keyboard) {
        reader->visit(reader->context, key, 0);
    }
}

/* Visits the list that the table on top of the stack has for the name at `name`, and pops the
 * table. False if it has none. */
static bool visit_list(lua_State *L, const Reader *reader, int name) {
    int top = lua_gettop(L) - 1;
    lua_pushvalue(L, name);
    bool found = lua_istable(L, -2) && lua_rawget(L, -2) == LUA_TTABLE;
    for (int i = 1; found && lua_rawgeti(L, top + 2, i) != LUA_TNIL; i++) {
        visit_key(L, reader, to_key(L, -1));
        lua_pop(L, 1);
    }
    lua_settop(L, top);
    return found;
}

/* Visits a player's own action, whose keys count even if the keyboard is not otherwise theirs. */
static bool visit_own(lua_State *L, Reader reader, int name) {
    environment_push(L, ENVIRONMENT_ACTIONS);
    lua_rawgeti(L, -1, reader.player + 1);
    lua_remove(L, -2);
    reader.has_keyboard = true;
    return visit_list(L, &reader, name);
}

static bool visit_shared(lua_State *L, const Reader *reader, int name) {
    environment_push(L, ENVIRONMENT_ACTIONS);
    if (visit_list(L, reader, name)) return true;
    int key = to_key(L, name);
    if (key != KEY_NONE) visit_key(L, reader, key);
    return key != KEY_NONE;
}

static bool any_has_own_actions(lua_State *L) {
    environment_push(L, ENVIRONMENT_ACTIONS);
    bool found = false;
    for (int each = 1; each <= PLAYER_COUNT; each++) {
        found |= lua_rawgeti(L, -1, each) != LUA_TNIL;
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return found;
}

static void ignore_key(void *context, int key, int device) {
    (void)context, (void)key, (void)device;
}

void actions_visit(lua_State *L, int index, const char *where, const char *name, int player,
                   KeyVisitor *visit, void *context) {
    const char *text = check_string(L, index, where, name);
    bool known = false;
    if (!any_has_own_actions(L)) {
        known = visit_shared(L, &(Reader){player, player <= 0, visit, context}, index);
    } else {
        /* An action that only another player has is no mistake, so every player is looked at. */
        for (int each = 0; each < PLAYER_COUNT; each++) {
            bool asked = player == ANY_PLAYER || player == each;
            Reader reader = {each, each == 0, asked ? visit : ignore_key, context};
            known |= visit_own(L, reader, index) || visit_shared(L, &reader, index);
        }
    }
    if (!known) fail_key(L, text, where, true);
}

void actions_visit_way(lua_State *L, Way way, int player, KeyVisitor *visit, void *context) {
    static const char *const names[WAY_COUNT] = {"left", "right", "up", "down"};
    bool has_own = any_has_own_actions(L);
    lua_pushstring(L, names[way]);
    for (int each = has_own ? 0 : player; each < (has_own ? PLAYER_COUNT : player + 1); each++) {
        Reader reader = {each, each <= 0, visit, context};
        if (player != ANY_PLAYER && player != each) continue;
        if (has_own && visit_own(L, reader, lua_gettop(L))) continue;
        for (int i = 0; i < KEYS_PER_WAY; i++) visit_key(L, &reader, direction_keys[way][i]);
    }
    lua_pop(L, 1);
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
        if (to_key(L, -1) == KEY_NONE) fail_key(L, name, where, false);
        lua_rawseti(L, -2, i);
    }
}

int l_bind(lua_State *L) {
    const char *where = "rt.input.bind";
    if (!lua_istable(L, 1)) fail_value(L, 1, where, "actions", "a table");
    /* In rt.input.bind(require "keys"), the second result of `require` is no player. */
    bool is_path = lua_type(L, 2) == LUA_TSTRING && !lua_isnumber(L, 2);
    int player = is_path ? ANY_PLAYER : optional_player(L, 2, where);
    lua_settop(L, 1);
    lua_newtable(L); /* Nothing is bound until all is checked. */
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
        const char *action = check_string(L, -2, where, "action");
        push_keys(L, where, action);
        lua_setfield(L, 2, action);
    }
    environment_push(L, ENVIRONMENT_ACTIONS);
    if (player != ANY_PLAYER) {
        if (lua_rawgeti(L, 3, player + 1) == LUA_TNIL) {
            lua_newtable(L);
            lua_copy(L, -1, -2);
            lua_rawseti(L, 3, player + 1);
        }
        lua_replace(L, 3);
    }
    for (lua_pushnil(L); lua_next(L, 2);) lua_setfield(L, 3, lua_tostring(L, -2));
    return 0;
}

/* Copies the actions of the table on top of the stack into the one at `result`, and pops it. */
static void copy_actions(lua_State *L, int result, const char *where) {
    int actions = lua_gettop(L);
    for (lua_pushnil(L); lua_istable(L, actions) && lua_next(L, actions); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING) continue;
        const char *action = lua_tostring(L, -2);
        push_keys(L, where, action);
        lua_setfield(L, result, action);
    }
    lua_settop(L, actions - 1);
}

int l_bindings(lua_State *L) {
    const char *where = "rt.input.bindings";
    int player = optional_player(L, 1, where);
    lua_settop(L, 0);
    lua_newtable(L);
    environment_push(L, ENVIRONMENT_ACTIONS);
    lua_rawgeti(L, 2, player + 1); /* Nil for ANY_PLAYER. */
    lua_insert(L, 2);
    copy_actions(L, 1, where);
    copy_actions(L, 1, where);
    return 1;
}

static void set_pad(lua_State *L, int player, int pad) {
    environment_push(L, ENVIRONMENT_ACTIONS);
    lua_pushinteger(L, pad + 1);
    lua_rawseti(L, -2, -(player + 1));
    lua_pop(L, 1);
}

int l_use_pad(lua_State *L) {
    const char *where = "rt.input.use_pad";
    int pad = check_whole(L, 1, where, "pad", 1, PLAYER_COUNT) - 1;
    int player = check_whole(L, 2, where, "player", 1, PLAYER_COUNT) - 1;
    int former = actions_pad_of(L, player);
    for (int other = 0; other < PLAYER_COUNT; other++) {
        if (actions_pad_of(L, other) == pad) set_pad(L, other, former);
    }
    set_pad(L, player, pad);
    return 0;
}
