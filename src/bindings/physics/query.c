#include "bindings/physics/query.h"

#include "bindings/args.h"
#include "bindings/physics/members.h"
#include "bindings/physics/names.h"
#include "bindings/physics/results.h"

#define EVENT_FIELD_COUNT 9

static const char *const filter_options[] = {"layer", "ignore", "sensors", "into", NULL};

/* Reads the filter at `index`, which may be nil, and pushes the table for the result. */
static Filter read_filter(lua_State *L, int index, const char *where, bool for_ray) {
    Filter filter = {UINT64_MAX, !for_ray};
    check_world(L, 1, where);
    lua_settop(L, index);
    if (!lua_isnil(L, index)) {
        if (!lua_istable(L, index)) fail_value(L, index, where, "filter", "a table");
        check_options(L, index, where, filter_options);
        if (push_option(L, index, "layer")) {
            filter.layers = lua_istable(L, -1) ? read_layers(L, 1, false, where, "layer")
                                               : read_layer(L, 1, false, where, "layer");
        }
        if (push_option(L, index, "ignore"))
            filter.layers &= ~read_layers(L, 1, false, where, "ignore");
        if (push_option(L, index, "sensors"))
            filter.sensors = check_boolean(L, -1, where, "sensors");
        lua_settop(L, index);
        push_option(L, index, "into");
    }
    push_result_table(L, index + 1, where, 0, for_ray ? HIT_FIELD_COUNT : 0);
    return filter;
}

static double check_extent(lua_State *L, int index, const char *where, const char *name) {
    return check_range(L, index, where, name, 0, NUMBER_LIMIT);
}

static int l_query_rect(lua_State *L) {
    const char *where = "world:query_rect";
    Filter filter = read_filter(L, 6, where, false);
    Core *core = check_world(L, 1, where);
    Vec2 position = check_vec2(L, 2, where, "x", "y");
    double w = check_extent(L, 4, where, "w"), h = check_extent(L, 5, where, "h");
    fill_list(L, 1, world_query_rect(core->world, position, (Vec2){w, h}, filter));
    return finish_call(L, core, where, 1);
}

static int l_query_circle(lua_State *L) {
    const char *where = "world:query_circle";
    Filter filter = read_filter(L, 5, where, false);
    Core *core = check_world(L, 1, where);
    Vec2 centre = check_vec2(L, 2, where, "x", "y");
    fill_list(L, 1,
              world_query_circle(core->world, centre, check_extent(L, 4, where, "r"), filter));
    return finish_call(L, core, where, 1);
}

static int l_query_point(lua_State *L) {
    const char *where = "world:query_point";
    Filter filter = read_filter(L, 4, where, false);
    Core *core = check_world(L, 1, where);
    fill_list(L, 1, world_query_circle(core->world, check_vec2(L, 2, where, "x", "y"), 0, filter));
    return finish_call(L, core, where, 1);
}

static int l_raycast(lua_State *L) {
    const char *where = "world:raycast";
    Filter filter = read_filter(L, 6, where, true);
    Core *core = check_world(L, 1, where);
    Vec2 from = check_vec2(L, 2, where, "x1", "y1"), to = check_vec2(L, 4, where, "x2", "y2");
    Hit hit;
    if (world_raycast(core->world, from, to, filter, &hit)) {
        fill_hit(L, 1, &hit);
    } else {
        lua_pushnil(L);
    }
    return finish_call(L, core, where, 1);
}

static int l_raycast_all(lua_State *L) {
    const char *where = "world:raycast_all";
    Filter filter = read_filter(L, 6, where, true);
    Vec2 from = check_vec2(L, 2, where, "x1", "y1"), to = check_vec2(L, 4, where, "x2", "y2");
    Core *core;
    HitList list;
    do {
        core = check_world(L, 1, where);
        list = world_raycast_all(core->world, from, to, filter);
    } while (!stock_list(L, list.count, HIT_FIELD_COUNT));
    for (uint32_t i = 0; i < list.count; i++) {
        lua_rawgeti(L, -1, (lua_Integer)i + 1);
        fill_hit(L, 1, &list.hits[i]);
        lua_pop(L, 1);
    }
    cut_list(L, list.count);
    return finish_call(L, core, where, 1);
}

static int l_bodies(lua_State *L) {
    const char *where = "world:bodies";
    lua_settop(L, 2);
    push_result_table(L, 2, where, (int)world_bodies(check_world(L, 1, where)->world).count, 0);
    fill_list(L, 1, world_bodies(check_world(L, 1, where)->world));
    return 1;
}

static int l_find(lua_State *L) {
    const char *where = "world:find";
    Core *core = check_world(L, 1, where);
    check_string(L, 2, where, "name");
    lua_settop(L, 2);
    push_body(L, 1, find_named(L, 1, core->world));
    return 1;
}

/* The places on the stack of world:contacts. */
enum { WORLD = 1, INTO, BREAK, END, BEGIN, BODIES, EVENTS };

static void set_member(lua_State *L, const char *name, int table, uint32_t id) {
    push_member(L, WORLD, table, id);
    lua_setfield(L, -2, name);
}

static void fill_event(lua_State *L, const ContactEvent *event) {
    lua_pushvalue(L, event->breaks ? BREAK : event->begins ? BEGIN : END);
    lua_setfield(L, -2, "kind");
    lua_rawgeti(L, BODIES, (lua_Integer)event->a + 1);
    lua_setfield(L, -2, "a");
    lua_rawgeti(L, BODIES, (lua_Integer)event->b + 1); /* There is none at NO_BODY + 1. */
    lua_setfield(L, -2, "b");
    set_member(L, "part_a", CORE_PARTS, event->breaks ? NO_PART : event->part_a);
    set_member(L, "part_b", CORE_PARTS, event->part_b);
    set_member(L, "joint", CORE_JOINTS, event->breaks ? event->joint : NO_JOINT);
    set_number(L, "x", event->point.x);
    set_number(L, "y", event->point.y);
    set_number(L, "nx", event->nx);
    set_number(L, "ny", event->ny);
    set_number(L, "speed", event->speed);
    set_number(L, "impulse", event->impulse);
}

static int l_contacts(lua_State *L) {
    const char *where = "world:contacts";
    lua_settop(L, INTO);
    lua_pushliteral(L, "break");
    lua_pushliteral(L, "end");
    lua_pushliteral(L, "begin");
    uint32_t count = world_count_events(check_world(L, WORLD, where)->world);
    push_core_value(L, WORLD, CORE_BODIES);
    push_result_table(L, INTO, where, (int)count, 0);
    Core *core;
    do {
        core = check_world(L, WORLD, where);
        count = world_count_events(core->world);
    } while (!stock_list(L, count, EVENT_FIELD_COUNT));

    for (uint32_t i = 0; i < count; i++) {
        lua_rawgeti(L, EVENTS, (lua_Integer)i + 1);
        ContactEvent event = world_event(core->world, i);
        fill_event(L, &event);
        lua_pop(L, 1);
    }
    world_clear_events(core->world);
    release_members(L, WORLD, core->world);
    cut_list(L, count);
    return finish_call(L, core, where, 1);
}

const luaL_Reg query_methods[] = {{"bodies", l_bodies},
                                  {"find", l_find},
                                  {"query_rect", l_query_rect},
                                  {"query_circle", l_query_circle},
                                  {"query_point", l_query_point},
                                  {"raycast", l_raycast},
                                  {"raycast_all", l_raycast_all},
                                  {"contacts", l_contacts},
                                  {0}};
