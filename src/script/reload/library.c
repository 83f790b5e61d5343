#include "script/reload/library.h"

#include "script/reload/frames.h"
#include "script/reload/journal.h"
#include "script/reload/prune.h"
#include "script/reload/trace.h"
#include "script/reload/values.h"
#include "script/watchdog.h"

#include <lauxlib.h>
#include <string.h>

static int l_open(lua_State *L) {
    Script *script = script_of(L);
    script->state->journal = arena_alloc(script->arena, sizeof(Journal));
    if (!script->state->journal) return luaL_error(L, "not enough memory");
    memset(script->state->journal, 0, sizeof(Journal));
    /* The pins are made now, so that a probe never has to make an object. */
    values_push_pins(L);
    return 0;
}

static lua_Integer get_integer(lua_State *L, int table, const char *name) {
    lua_getfield(L, table, name);
    lua_Integer value = lua_isboolean(L, -1) ? lua_toboolean(L, -1) : lua_tointeger(L, -1);
    lua_pop(L, 1);
    return value;
}

static void set_integer(lua_State *L, const char *name, uint64_t value) {
    lua_pushinteger(L, (lua_Integer)value);
    lua_setfield(L, -2, name);
}

static void set_boolean(lua_State *L, const char *name, bool value) {
    lua_pushboolean(L, value);
    lua_setfield(L, -2, name);
}

static Probes *check_probes(lua_State *L, int index) {
    luaL_argcheck(L, lua_tocfunction(L, index) == journal_probe, index, "not a probe");
    lua_getupvalue(L, index, 1);
    Probes *probes = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return probes;
}

static int l_new_probe(lua_State *L) {
    int count = (int)luaL_checkinteger(L, 2);
    size_t size = sizeof(Probes) + (size_t)count * sizeof(Site);
    Probes *probes = memset(lua_newuserdatauv(L, size, 1), 0, size);
    probes->site_count = count;
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    lua_pushcclosure(L, journal_probe, 1);
    return 1;
}

static int l_configure(lua_State *L) {
    enum { PROBE = 1, FUNCTION_ID, SITES, EARLIER };
    Probes *probes = check_probes(L, PROBE);
    const Probes *earlier = lua_isnoneornil(L, EARLIER) ? NULL : check_probes(L, EARLIER);
    probes->function_id = (uint32_t)luaL_checkinteger(L, FUNCTION_ID);
    if (earlier) probes->has_run_in |= earlier->has_run_in;
    for (int i = 0; i < probes->site_count; i++) {
        Site *site = &probes->sites[i];
        lua_rawgeti(L, SITES, i + 1);
        uint32_t key = (uint32_t)get_integer(L, -1, "key");
        for (int j = 0; earlier && j < earlier->site_count; j++) {
            const Site *was = &earlier->sites[j];
            if (was->key != key) continue;
            site->is_routine = was->is_routine;
            site->constructs = was->constructs;
            site->is_overloaded = was->is_overloaded;
        }
        site->key = key;
        site->layout = (uint32_t)get_integer(L, -1, "layout");
        site->start = (int)get_integer(L, -1, "start");
        site->stop = (int)get_integer(L, -1, "stop");
        site->registers = (int)get_integer(L, -1, "registers");
        site->sets_up = get_integer(L, -1, "sets_up");
        site->is_pure = get_integer(L, -1, "is_pure");
        site->is_routine |= get_integer(L, -1, "is_routine") != 0;
        lua_pop(L, 1);
    }
    return 0;
}

/* The prototypes are new, so the collector has not looked at their constants yet, or else the
 * definitions, which are older, keep the probes alive. */
static void install(lua_State *L, VmPrototype *prototype, int definition) {
    luaL_checkstack(L, 3, NULL);
    lua_getfield(L, definition, "probe");
    vm_copy(&prototype->constants[prototype->constant_count - 1], vm_top(L));
    lua_getfield(L, definition, "children");
    for (int i = 0; i < prototype->child_count; i++) {
        lua_rawgeti(L, -1, i + 1);
        install(L, prototype->children[i], lua_gettop(L));
        lua_pop(L, 1);
    }
    lua_pop(L, 2);
}

static int l_load(lua_State *L) {
    size_t size;
    const char *dump = luaL_checklstring(L, 1, &size);
    if (luaL_loadbufferx(L, dump, size, "=reload", "b") != LUA_OK) return lua_error(L);
    install(L, ((const VmClosure *)lua_topointer(L, -1))->prototype, 2);
    return 1;
}

static int l_definition_of(lua_State *L) {
    if (!lua_isfunction(L, 1) || lua_iscfunction(L, 1)) return 0;
    if (!probes_push(L, ((const VmClosure *)lua_topointer(L, 1))->prototype)) return 0;
    lua_getiuservalue(L, -1, 1);
    return 1;
}

static int l_closures(lua_State *L) {
    luaL_argcheck(L, !lua_gc(L, LUA_GCISRUNNING), 1, "the collector must be stopped");
    const VmObject *newest = vm_push_newest_object(L);
    lua_newtable(L);
    lua_Integer count = 0;
    for (const VmObject *object = newest; object; object = object->older) {
        if (object->tag != LUA_TFUNCTION || vm_is_dead(object, newest)) continue;
        if (!probes_of(L, ((const VmClosure *)object)->prototype)) continue;
        vm_push_object(L, object);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

static int l_has_run_in(lua_State *L) {
    lua_pushboolean(L, (check_probes(L, 1)->has_run_in & luaL_checkinteger(L, 2)) != 0);
    return 1;
}

static int l_site_facts(lua_State *L) {
    const Probes *probes = check_probes(L, 1);
    lua_Integer number = luaL_checkinteger(L, 2);
    luaL_argcheck(L, number >= 1 && number <= probes->site_count, 2, "no such site");
    lua_pushboolean(L, probes->sites[number - 1].is_routine);
    lua_pushboolean(L, probes->sites[number - 1].is_overloaded);
    return 2;
}

static int l_set_loading(lua_State *L) {
    Journal *journal = journal_of(L);
    journal->loading = lua_tothread(L, 1);
    journal->activity = (unsigned)lua_tointeger(L, 2);
    journal->marks_returns = lua_toboolean(L, 3);
    if (journal->marks_returns && !journal->trace) watchdog_share_hook(HOOK_JOURNAL, LUA_MASKRET);
    return 0;
}

static int l_pause(lua_State *L) {
    Journal *journal = journal_of(L);
    lua_pushboolean(L, journal->is_paused);
    journal->is_paused = lua_toboolean(L, 1);
    return 1;
}

static int l_add_late_load(lua_State *L) {
    Journal *journal = journal_of(L);
    StampRange range = {(uint64_t)luaL_checkinteger(L, 1), (uint64_t)luaL_checkinteger(L, 2)};
    size_t size = journal->late_load_count * sizeof range;
    StampRange *all =
        arena_resize(script_of(L)->arena, journal->late_loads, size, size + sizeof range);
    if (!all) return luaL_error(L, "not enough memory");
    all[journal->late_load_count++] = range;
    journal->late_loads = all;
    return 0;
}

static bool is_key(lua_State *L, int table, uint32_t number) {
    bool found = lua_rawgeti(L, table, number) != LUA_TNIL;
    lua_pop(L, 1);
    return found;
}

static bool calls_any_of(lua_State *L, const Journal *journal, const Record *record, int ids) {
    bool found = record->calls_anything || is_key(L, ids, record->function_id);
    for (size_t i = 0; i < record->callee_count && !found; i++) {
        uint32_t id;
        memcpy(&id, journal->bytes + record->callees_at + i * sizeof id, sizeof id);
        found = is_key(L, ids, id);
    }
    return found;
}

static int l_select(lua_State *L) {
    enum { FUNCTION_IDS = 1, SERIALS, FILES_CHANGED, OBJECTS };
    const Journal *journal = journal_of(L);
    lua_settop(L, OBJECTS);
    lua_newtable(L);
    lua_Integer count = 0;
    for (uint32_t i = 0; i < journal->count; i++) {
        const Record *record = &journal->records[i];
        bool selected =
            (record->reads_files && lua_toboolean(L, FILES_CHANGED)) ||
            is_key(L, SERIALS, record->serial) || calls_any_of(L, journal, record, FUNCTION_IDS) ||
            values_mention(L, journal->bytes + record->values_at, record->values_size, OBJECTS);
        if (!selected) continue;
        lua_pushinteger(L, i + 1);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

static int l_prune(lua_State *L) {
    Journal *journal = journal_of(L);
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 1);
    lua_newtable(L);
    for (lua_Integer i = 1; lua_rawgeti(L, 1, i) != LUA_TNIL; i++) {
        uint64_t stamp = script_stamp(L, -1);
        if (stamp >= STAMP_PLAY) lua_rawseti(L, 2, (lua_Integer)stamp);
        lua_settop(L, 2);
    }
    lua_settop(L, 2);
    prune_by_stamps(L, journal, 2);
    return 1;
}

static const Record *check_record(lua_State *L) {
    const Journal *journal = journal_of(L);
    lua_Integer number = luaL_checkinteger(L, 1);
    luaL_argcheck(L, number >= 1 && number <= journal->count, 1, "no such record");
    return &journal->records[number - 1];
}

static int l_record(lua_State *L) {
    const Record *record = check_record(L);
    lua_createtable(L, 0, 20);
    set_integer(L, "number", (uint64_t)lua_tointeger(L, 1));
    if (record->parent >= 0) set_integer(L, "parent", (uint64_t)record->parent + 1);
    set_integer(L, "serial", record->serial);
    set_integer(L, "site_key", record->site_key);
    set_integer(L, "layout", record->layout);
    set_integer(L, "first_stamp", record->first_stamp);
    set_integer(L, "end_stamp", record->end_stamp);
    set_integer(L, "subject", record->subject);
    set_integer(L, "result", record->result);
    set_integer(L, "fingerprint", record->fingerprint);
    set_integer(L, "subject_fingerprint", record->subject_fingerprint);
    set_integer(L, "calls", record->calls);
    set_boolean(L, "sets_up", record->sets_up);
    set_boolean(L, "is_fresh", record->is_fresh);
    set_boolean(L, "has_failed", record->has_failed);
    return 1;
}

static int l_values(lua_State *L) {
    const Record *record = check_record(L);
    lua_settop(L, 2);
    lua_createtable(L, 0, 4);
    values_read(L, journal_of(L)->bytes + record->values_at, record->values_size, 2);
    return 1;
}

static int l_enter_state(lua_State *L) {
    const Record *record = check_record(L);
    RunState *now = &script_of(L)->state->now;
    now->tick = record->tick;
    now->time = record->time;
    now->random = record->random;
    now->input.mouse = record->mouse;
    return 0;
}

static int l_set_stamp(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    *arena_stamp(script_of(L)->arena, lua_topointer(L, 1)) = (uint64_t)luaL_checkinteger(L, 2);
    return 0;
}

static int l_pins(lua_State *L) {
    values_push_pins(L);
    return 1;
}

static int l_userdata_bytes(lua_State *L) {
    luaL_checktype(L, 1, LUA_TUSERDATA);
    size_t size = lua_rawlen(L, 1);
    if (lua_isnoneornil(L, 2)) {
        lua_pushlstring(L, lua_touserdata(L, 1), size);
        return 1;
    }
    luaL_argcheck(L, lua_type(L, 2) == LUA_TSTRING && lua_rawlen(L, 2) == size, 2, "wrong size");
    memcpy(lua_touserdata(L, 1), lua_tostring(L, 2), size);
    return 0;
}

void open_host_journal(lua_State *L) {
    static const luaL_Reg functions[] = {{"open", l_open},
                                         {"new_probe", l_new_probe},
                                         {"configure", l_configure},
                                         {"load", l_load},
                                         {"definition_of", l_definition_of},
                                         {"closures", l_closures},
                                         {"has_run_in", l_has_run_in},
                                         {"site_facts", l_site_facts},
                                         {"set_loading", l_set_loading},
                                         {"pause", l_pause},
                                         {"add_late_load", l_add_late_load},
                                         {"select", l_select},
                                         {"prune", l_prune},
                                         {"record", l_record},
                                         {"values", l_values},
                                         {"enter_state", l_enter_state},
                                         {"pins", l_pins},
                                         {"set_stamp", l_set_stamp},
                                         {"trace", l_trace},
                                         {"userdata_bytes", l_userdata_bytes},
                                         {"frame_position", l_frame_position},
                                         {"replace_frame", l_replace_frame},
                                         {0}};
    luaL_newlib(L, functions);
    lua_pushlightuserdata(L, NULL);
    lua_setfield(L, -2, "GONE");
    lua_setfield(L, -2, "journal");
}
