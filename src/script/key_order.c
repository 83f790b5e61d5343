#include "script/key_order.h"

#include "core/hash.h"
#include "script/sort.h"
#include "script/state.h"

#include <string.h>

#define CACHE_BITS 10
#define LARGE_TABLE_BITS                                                                           \
    5 /* A table with so many nodes, as a power of two, is found by address.                       \
       */
#define SPREAD 0x9e3779b97f4a7c15

/* Lua sets one of these flags of a table when it finds that a metamethod is absent, and clears them
 * all whenever a key is added. So in a table with no metamethods, they can show that none has been.
 */
#define NO_KEY_ADDED 0x3f

/* In the order in which `pairs` gives them. Plain functions of C have no stamp. They go by the
 * hash of their name, or if they have none by their address, which differs between systems. */
typedef enum KeyKind { KIND_NUMBER, KIND_STRING, KIND_BOOLEAN, KIND_C, KIND_OBJECT } KeyKind;

/* Its address is the registry's key for a table of those hashes, by function. */
static const char names_key = 0;

typedef struct SortKey {
    uint64_t rank; /* Orders keys of one kind; those that it cannot tell apart need the rest. */
    union {
        const char *text;
        lua_Integer integer;
        uintptr_t address;
    };
    size_t length;
    KeyKind kind;
} SortKey;

/* Maps doubles to unsigned integers in the same order. */
static uint64_t number_rank(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits >> 63 ? ~bits : bits | (uint64_t)1 << 63;
}

static uint64_t hash_of_name(lua_State *L, int function) {
    int top = lua_gettop(L);
    function = lua_absindex(L, function);
    uint64_t hash = 0;
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &names_key) == LUA_TTABLE) {
        lua_pushvalue(L, function);
        lua_rawget(L, -2);
        hash = (uint64_t)lua_tointeger(L, -1);
    }
    lua_settop(L, top);
    return hash;
}

/* For the table on top of the stack. `path` is the hash of its own name. */
static void name_functions(lua_State *L, int names, uint64_t path, bool with_inner_tables) {
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING) continue;
        uint64_t hash = hash_combine(path, hash_bytes(lua_tostring(L, -2), lua_rawlen(L, -2)));
        if (with_inner_tables && lua_istable(L, -1)) {
            name_functions(L, names, hash, false);
        } else if (lua_iscfunction(L, -1) && hash > hash_of_name(L, -1)) { /* It may have two. */
            lua_pushvalue(L, -1);
            lua_pushinteger(L, (lua_Integer)hash);
            lua_rawset(L, names);
        }
    }
}

void key_order_name_functions(lua_State *L, int index) {
    index = lua_absindex(L, index);
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &names_key) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &names_key);
    }
    lua_pushvalue(L, index);
    name_functions(L, lua_gettop(L) - 1, 0, true);
    lua_pop(L, 2);
}

static SortKey sort_key(lua_State *L, int index) {
    SortKey key = {0};
    switch (lua_type(L, index)) {
    case LUA_TNUMBER:
        key.kind = KIND_NUMBER;
        key.rank = number_rank(lua_tonumber(L, index));
        /* The one float key that a large integer can round to is 2^63, which is above them all. */
        key.integer = lua_isinteger(L, index) ? lua_tointeger(L, index) : LUA_MAXINTEGER;
        key.length = !lua_isinteger(L, index);
        break;
    case LUA_TSTRING:
        key.kind = KIND_STRING;
        key.text = lua_tolstring(L, index, &key.length);
        for (size_t i = 0; i < 8 && i < key.length; i++) {
            key.rank |= (uint64_t)(unsigned char)key.text[i] << (56 - 8 * i);
        }
        break;
    case LUA_TBOOLEAN:
        key.kind = KIND_BOOLEAN;
        key.rank = (uint64_t)lua_toboolean(L, index);
        break;
    default:
        key.rank = script_stamp(L, index);
        key.kind = key.rank ? KIND_OBJECT : KIND_C;
        if (key.kind == KIND_C) key.rank = hash_of_name(L, index);
        key.address = (uintptr_t)lua_topointer(L, index);
    }
    return key;
}

static bool key_before(const SortKey *a, const SortKey *b) {
    if (a->kind != b->kind) return a->kind < b->kind;
    if (a->rank != b->rank) return a->rank < b->rank;
    if (a->kind == KIND_STRING) {
        int order = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
        if (order) return order < 0;
    } else if (a->kind != KIND_NUMBER) {
        return a->address < b->address;
    } else if (a->integer != b->integer) {
        return a->integer < b->integer;
    }
    return a->length < b->length;
}

static bool place_before(void *context, int a, int b) {
    const SortKey *keys = context;
    return key_before(&keys[a], &keys[b]);
}

void key_order_push_cache(lua_State *L) {
    lua_createtable(L, 1 << CACHE_BITS, 0);
    lua_createtable(L, 0, 1);
    lua_pushliteral(L, "v");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
}

static lua_Integer slot_for(uint64_t hash) {
    return (lua_Integer)(hash * SPREAD >> (64 - CACHE_BITS)) + 1;
}

/* Counts the keys, and hashes them with their places. */
static uint32_t survey(const VmTable *table, uint64_t *hash) {
    uint32_t count = 0;
    uint64_t sum = 0;
    for (size_t i = 0, size = vm_array_size(table); i < size; i++) {
        bool is_used = vm_type(&table->array[i]) != LUA_TNIL;
        count += is_used;
        sum += is_used ? i * i : 0;
    }
    for (size_t i = 0; i < (size_t)1 << table->node_count_log2; i++) {
        bool is_used = (table->nodes[i].value_tag & 0xf) != LUA_TNIL;
        count += is_used;
        sum += is_used ? (uint64_t)table->nodes[i].key * (2 * i + 1) : 0;
    }
    *hash = sum;
    return count;
}

static bool fits(const KeyOrder *order, const VmTable *table, uint32_t count) {
    VmValue value;
    if (!order || order->count != count) return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!key_order_find(table, &order->keys[i], &value)) return false;
    }
    return true;
}

/* Lists up to `most` keys in the order of their places, and returns how many. */
static int list_keys(const VmTable *table, OrderedKey *keys, int most) {
    int count = 0;
    for (uint32_t i = 0; i < vm_array_size(table) && count < most; i++) {
        if (vm_type(&table->array[i]) != LUA_TNIL)
            keys[count++] = (OrderedKey){{.integer = i + 1, .tag = LUA_TNUMBER}, IN_ARRAY + i};
    }
    for (uint32_t i = 0; i < 1U << table->node_count_log2 && count < most; i++) {
        const VmNode *node = &table->nodes[i];
        if ((node->value_tag & 0xf) != LUA_TNIL)
            keys[count++] = (OrderedKey){{.integer = node->key, .tag = node->key_tag}, i};
    }
    return count;
}

/* Whether the cache had an order must not show in the stamps of the game's own objects. The three
 * objects still count as the game's, so that a reload finds the keys in them. */
static void give_back_stamps(lua_State *L, uint64_t first) {
    RunState *now = &script_of(L)->state->now;
    if (first < STAMP_LOAD || now->next_stamp != first + 3) return; /* A finalizer has run. */
    now->next_stamp = first;
    for (int i = -3; i < 0; i++)
        *arena_stamp(script_of(L)->arena, lua_topointer(L, i)) = STAMP_LOAD;
}

static KeyOrder *push_new_order(lua_State *L, const VmTable *table, uint32_t most) {
    /* All is allocated first, since a finalizer could change the table during any allocation. */
    uint64_t first_stamp = script_of(L)->state->now.next_stamp;
    KeyOrder *order = lua_newuserdatauv(L, sizeof *order + most * sizeof(OrderedKey), 1);
    lua_createtable(L, (int)most, 0);
    size_t room = sizeof(SortKey) + sizeof(OrderedKey) + 2 * sizeof(int);
    SortKey *sort_keys = lua_newuserdatauv(L, most * room, 0);
    give_back_stamps(L, first_stamp);

    OrderedKey *found = (OrderedKey *)(sort_keys + most);
    int *places = (int *)(found + most), count = list_keys(table, found, (int)most);
    for (int i = 0; i < count; i++) {
        vm_push(L, &found[i].key);
        sort_keys[i] = sort_key(L, -1);
        places[i] = i;
        lua_pop(L, 1);
    }
    merge_sort(places, places + count, count, place_before, sort_keys);
    *order = (KeyOrder){.count = (uint32_t)count};
    for (int i = 0; i < count; i++) {
        order->keys[i] = found[places[i]];
        vm_push(L, &order->keys[i].key);
        lua_rawseti(L, -3, i + 1);
    }
    lua_pop(L, 1);
    lua_setiuservalue(L, -2, 1);
    return order;
}

/* The flags must not be set in a table that has a metamethod. */
static bool can_show_additions(const KeyOrder *order) {
    for (uint32_t i = 0; i < order->count; i++) {
        const VmValue *key = &order->keys[i].key;
        if (vm_type(key) != LUA_TSTRING) continue;
        if (strncmp(((const VmString *)key->pointer)->text, "__", 2) == 0) return false;
    }
    return true;
}

static KeyOrder *push_cached(lua_State *L, int cache, lua_Integer slot) {
    lua_rawgeti(L, cache, slot);
    return lua_touserdata(L, -1);
}

void key_order_push(lua_State *L, int cache, bool may_hold_removed) {
    VmTable *table = vm_thread(L)->frame->function[1].pointer;
    bool is_large = table->node_count_log2 >= LARGE_TABLE_BITS;
    lua_Integer own_slot = slot_for((uintptr_t)table);
    if (is_large && may_hold_removed && (table->flags & NO_KEY_ADDED) == NO_KEY_ADDED) {
        const KeyOrder *order = push_cached(L, cache, own_slot);
        if (order && order->table == table && order->table_stamp == script_stamp(L, 1)) return;
        lua_pop(L, 1);
    }
    uint64_t hash;
    uint32_t count = survey(table, &hash);
    KeyOrder *order = push_cached(L, cache, slot_for(hash));
    if (!fits(order, table, count)) {
        lua_pop(L, 1);
        order = push_new_order(L, table, count);
        lua_pushvalue(L, -1);
        lua_rawseti(L, cache, slot_for(hash));
    }
    if (!is_large || !may_hold_removed || !can_show_additions(order)) return;
    order->table = table;
    order->table_stamp = script_stamp(L, 1);
    table->flags |= NO_KEY_ADDED;
    lua_pushvalue(L, -1);
    lua_rawseti(L, cache, own_slot);
}
