/* Every function here has one upvalue: the table of actions_push_key_numbers. */
#include "bindings/input.h"

#include "bindings/actions.h"
#include "bindings/args.h"
#include "bindings/config.h"
#include "bindings/host.h"
#include "script/watchdog.h"

#include <lauxlib.h>
#include <string.h>

#define LONGEST_RUMBLE 60 /* In seconds. SDL can time little more. */

static const Input *input_of(lua_State *L) {
    return &script_of(L)->state->now.input;
}

static double dead_zone_of(lua_State *L) {
    return config_read(L, "").dead_zone;
}

/* The state of a key, or the combined state of all the keys of an action. */
typedef struct ButtonState {
    lua_State *L;
    unsigned bits; /* KEY_DOWN, KEY_PRESSED and KEY_RELEASED. */
    double strength;
    bool held; /* Some key is down and was not released during this tick. */
} ButtonState;

static void add_key(void *context, int key, int device) {
    ButtonState *state = context;
    const Input *input = input_of(state->L);
    unsigned bits = input_key(input, key, device);
    /* Reading the dead zone takes time, and a pad that is not plugged in has no use for it. */
    bool is_analog = key >= KEY_STICK && input_has_pad(input, device);
    double dead_zone = is_analog ? dead_zone_of(state->L) : 0;
    state->bits |= bits;
    state->strength = fmax(state->strength, input_strength(input, key, device, dead_zone));
    state->held |= bits & KEY_DOWN && !(bits & KEY_RELEASED);
}

static ButtonState check_state(lua_State *L, int index, const char *where, const char *name,
                               int player) {
    ButtonState state = {.L = L};
    actions_visit(L, index, where, name, player, add_key, &state);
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
    double pushes[WAY_COUNT];
    for (Way way = 0; way < WAY_COUNT; way++) {
        ButtonState state = {.L = L};
        actions_visit_way(L, way, player, add_key, &state);
        pushes[way] = state.strength;
    }
    return push_pair(L, input_steer(pushes));
}

static int l_stick(lua_State *L) {
    static const char *const sides[] = {"left", "right", NULL};
    const char *where = "rt.input.stick";
    Side side = (Side)check_choice(L, 1, where, "side", sides);
    int pad = actions_pad_of(L, optional_player(L, 2, where));
    return push_pair(L, input_stick(input_of(L), side, pad, dead_zone_of(L)));
}

static int l_has_pad(lua_State *L) {
    int pad = actions_pad_of(L, optional_player(L, 1, "rt.input.has_pad"));
    lua_pushboolean(L, input_has_pad(input_of(L), pad));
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

typedef struct RepeatState {
    const Input *input;
    double tick_rate;
    bool repeated;
} RepeatState;

static void add_repeat(void *context, int key, int device) {
    RepeatState *state = context;
    state->repeated |= input_repeated(state->input, key, device, state->tick_rate);
}

static int l_repeated(lua_State *L) {
    const char *where = "rt.input.repeated";
    RepeatState state = {input_of(L), config_read(L, "").tick_rate, false};
    actions_visit(L, 1, where, "name", optional_player(L, 2, where), add_repeat, &state);
    host_of(L)->repeats_wanted = true;
    lua_pushboolean(L, state.repeated);
    return 1;
}

/* The keyboard is in every player's list, since any of them may bind its keys. */
static int l_keys(lua_State *L) {
    int pad = actions_pad_of(L, optional_player(L, 1, "rt.input.keys"));
    lua_newtable(L);
    for (int key = 0, count = 0; key < KEY_COUNT; key++) {
        if (!(input_key(input_of(L), key, key < KEY_PAD ? 0 : pad) & KEY_PRESSED)) continue;
        lua_pushstring(L, key_name(key));
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

static void note_first_key(void *context, int key, int device) {
    (void)device;
    int *first = context;
    if (*first == KEY_NONE) *first = key;
}

static int l_label(lua_State *L) {
    const char *where = "rt.input.label";
    int player = optional_player(L, 2, where);
    /* A key comes before an action of the same name here, so that the names from rt.input.keys and
     * rt.input.bindings always get their own labels. */
    int key = key_find(check_string(L, 1, where, "name"));
    if (key == KEY_NONE) actions_visit(L, 1, where, "name", player, note_first_key, &key);
    KeyLabel label = key == KEY_NONE ? (KeyLabel){""} : key_label(key, &input_of(L)->layout);
    lua_pushstring(L, label.text);
    return 1;
}

static void push_finger(lua_State *L, const Finger *finger, int id) {
    lua_createtable(L, 0, 5);
    lua_pushinteger(L, id);
    lua_setfield(L, -2, "id");
    push_pair(L, finger->position);
    lua_setfield(L, -3, "y");
    lua_setfield(L, -2, "x");
    lua_pushboolean(L, finger->state & KEY_PRESSED);
    lua_setfield(L, -2, "pressed");
    lua_pushboolean(L, !(finger->state & KEY_DOWN));
    lua_setfield(L, -2, "released");
}

static int l_touches(lua_State *L) {
    const Finger *fingers = input_of(L)->fingers;
    lua_newtable(L);
    for (int i = 0; i < FINGER_COUNT; i++) {
        if (!fingers[i].state) continue;
        int place = 1;
        for (int j = 0; j < FINGER_COUNT; j++)
            place += fingers[j].state && fingers[j].order < fingers[i].order;
        push_finger(L, &fingers[i], i + 1);
        lua_rawseti(L, -2, place);
    }
    return 1;
}

static int l_rumble(lua_State *L) {
    const char *where = "rt.input.rumble";
    /* These often come from a game's sums, such as damage, so they are clamped and not refused. */
    double strength = fmin(fmax(check_number(L, 1, where, "strength"), 0), 1);
    double seconds = fmin(fmax(check_number(L, 2, where, "seconds"), 0), LONGEST_RUMBLE);
    int pad = actions_pad_of(L, optional_player(L, 3, where));
    for (int each = 0; each < PLAYER_COUNT && !script_of(L)->muted; each++) {
        if (pad == ANY_PLAYER || pad == each)
            host_of(L)->rumbles[each] = (Rumble){true, strength, seconds};
    }
    return 0;
}

/* Their addresses are the registry keys of the two halves of a CopiedText. */
static const char copied_text = 0, copied_entry = 0;

static int copy_to_clipboard(lua_State *L, const char *where) {
    const char *text = check_string(L, 1, where, "text");
    size_t size = lua_rawlen(L, 1);
    if (size > LONGEST_CLIPBOARD) fail(L, where, "'text' is longer than the limit of 1 MiB");
    if (strlen(text) != size || text_first_invalid_line(text, size))
        fail(L, where, "'text' must be UTF-8, with no zero byte");
    const ClipboardAccess *clipboard = &host_of(L)->clipboard;
    watchdog_shield();
    size_t entry = clipboard->write(clipboard->context, text, script_of(L)->muted);
    watchdog_unshield();
    lua_pushvalue(L, 1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &copied_text);
    lua_pushinteger(L, (lua_Integer)entry);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &copied_entry);
    return 0;
}

static int l_clipboard(lua_State *L) {
    const char *where = "rt.input.clipboard";
    if (host_tick(L) == 0) fail(L, where, "it cannot be used before the game's first tick");
    if (!lua_isnoneornil(L, 1)) return copy_to_clipboard(L, where);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &copied_text);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &copied_entry);
    CopiedText copied = {lua_tostring(L, -2), (size_t)lua_tointeger(L, -1)};
    const ClipboardAccess *clipboard = &host_of(L)->clipboard;
    watchdog_shield();
    const char *text = clipboard->read(clipboard->context, copied);
    watchdog_unshield();
    if (!text) return luaL_error(L, "not enough memory");
    lua_pushstring(L, text);
    return 1;
}

void open_input(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"down", l_down},         {"pressed", l_pressed},     {"released", l_released},
        {"axis", l_axis},         {"direction", l_direction}, {"mouse", l_mouse},
        {"stick", l_stick},       {"strength", l_strength},   {"has_pad", l_has_pad},
        {"wheel", l_wheel},       {"text", l_text},           {"bind", l_bind},
        {"bindings", l_bindings}, {"use_pad", l_use_pad},     {"repeated", l_repeated},
        {"keys", l_keys},         {"label", l_label},         {"touches", l_touches},
        {"rumble", l_rumble},     {"clipboard", l_clipboard}, {0}};
    lua_newtable(L);
    actions_push_key_numbers(L);
    luaL_setfuncs(L, functions, 1);
}
