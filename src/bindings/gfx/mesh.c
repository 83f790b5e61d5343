/* The vertices stay in the game's own tables and are read at each draw. So they can be changed in
 * place, and a reload merges them. */
#include "bindings/gfx/mesh.h"

#include "bindings/gfx/gfx.h"
#include "bindings/gfx/pose.h"

#include <stddef.h>

#define MOST_VERTICES 300000 /* Of the list, and of the indices. */

typedef struct Mesh {
    int vertex_count, index_count;
    TextureSize image;
} Mesh;

typedef struct Vertex {
    Vec2 position, uv;
    Color color;
} Vertex;

/* Pushes a vertex's item at `place` or else, if it has none, its field `name`. False for nil. */
static bool push_part(lua_State *L, int vertex, int place, const char *name) {
    if (lua_rawgeti(L, vertex, place) != LUA_TNIL) return true;
    lua_pop(L, 1);
    return push_option(L, vertex, name);
}

/* After x, y, u and v: a colour, or its channels one by one, as in LÖVE. */
static Color check_vertex_color(lua_State *L, int vertex, const char *where) {
    if (!push_part(L, vertex, 5, "color")) return WHITE;
    if (lua_type(L, -1) != LUA_TNUMBER) return check_color(L, lua_gettop(L), where, "color");
    uint8_t channels[4] = {0, 0, 0, 255};
    for (int i = 0; i < 4 && (lua_rawgeti(L, vertex, 5 + i) != LUA_TNIL || i < 3); i++)
        channels[i] =
            (uint8_t)lround(fmin(fmax(check_range(L, -1, where, "color", -1, 2), 0), 1) * 255);
    return (Color){channels[0], channels[1], channels[2], channels[3]};
}

/* Reads item `number` of the list at `list`. */
static Vertex check_vertex(lua_State *L, int list, int number, const char *where) {
    static const char *const names[] = {"x", "y", "u", "v"};
    int vertex = lua_gettop(L) + 1;
    if (lua_rawgeti(L, list, number) != LUA_TTABLE) {
        fail_value(L, vertex, where, lua_pushfstring(L, "vertices[%d]", number),
                   "{x, y, u, v, color}");
    }
    double values[4] = {0};
    for (int i = 0; i < 4; i++) {
        if (push_part(L, vertex, i + 1, names[i])) {
            values[i] = check_number(L, -1, where, names[i]);
        } else if (i < 2) {
            fail(L, where, "vertex %d has no '%s'", number, names[i]);
        }
    }
    Vertex result = {
        {values[0], values[1]}, {values[2], values[3]}, check_vertex_color(L, vertex, where)};
    lua_settop(L, vertex - 1);
    return result;
}

static void option_list(lua_State *L, const char *where, const Option *option, void *field) {
    if (!lua_istable(L, -1)) fail_value(L, -1, where, option->name, "a list");
    if (lua_rawlen(L, -1) > MOST_VERTICES)
        fail(L, where, "'%s' may have at most %d items", option->name, MOST_VERTICES);
    *(int *)field = (int)lua_rawlen(L, -1);
}

static int l_draw(lua_State *L);

static const Option OPTIONS[] = {
    {"vertices", option_list, offsetof(Mesh, vertex_count), .required = true},
    {"indices", option_list, .offset = offsetof(Mesh, index_count)},
    {"image", option_texture, .offset = offsetof(Mesh, image)},
    {0}};
static const luaL_Reg METHODS[] = {{"draw", l_draw}, {0}};
static const ObjectClass MESH = {"mesh", OPTIONS, .methods = METHODS};

/* The corners of a mesh's triangles. Its two lists are on the stack. */
typedef struct Corners {
    Mesh mesh;
    int vertices, indices; /* The second is 0 if there is no such list. */
    int count;
} Corners;

static Corners open_corners(lua_State *L, int index, const char *where) {
    Corners corners = {0};
    object_read(L, &MESH, index, where, &corners.mesh);
    object_push_option(L, index, "vertices");
    corners.vertices = lua_gettop(L);
    if (object_push_option(L, index, "indices") != LUA_TNIL) corners.indices = lua_gettop(L);
    corners.count = corners.indices ? corners.mesh.index_count : corners.mesh.vertex_count;
    if (corners.count % 3) {
        fail(L, where, "%s must have three items for each triangle, and has %d",
             corners.indices ? "'indices'" : "without 'indices', 'vertices'", corners.count);
    }
    return corners;
}

static Vertex check_corner(lua_State *L, const Corners *corners, int number, const char *where) {
    if (corners->indices) {
        lua_rawgeti(L, corners->indices, number);
        number = check_whole(L, -1, where, "indices", 1, corners->mesh.vertex_count);
        lua_pop(L, 1);
    }
    return check_vertex(L, corners->vertices, number, where);
}

static Color tinted(Color color, Color tint) {
    return (Color){
        (uint8_t)((color.r * tint.r + 127) / 255), (uint8_t)((color.g * tint.g + 127) / 255),
        (uint8_t)((color.b * tint.b + 127) / 255), (uint8_t)((color.a * tint.a + 127) / 255)};
}

static float bounded(double value) {
    return (float)(value < -NUMBER_LIMIT  ? -NUMBER_LIMIT
                   : value > NUMBER_LIMIT ? NUMBER_LIMIT
                                          : value);
}

static int l_draw(lua_State *L) {
    const char *where = "mesh:draw";
    enum { SELF = 1, X, Y, POSE };
    lua_settop(L, POSE);
    Corners corners = open_corners(L, SELF, where);
    DrawList *draw_list = check_draw_list(L, where);
    Vec2 at = {0, 0};
    if (!lua_isnil(L, X) || !lua_isnil(L, Y)) {
        at.x = check_number(L, X, where, "x");
        at.y = check_number(L, Y, where, "y");
    }
    Pose pose;
    check_pose(L, POSE, where, POSE_OF_MESH, (Region){0}, &pose);
    Transform placed = pose_transform(&pose, at, (Vec2){0, 0});
    placed = transform_combine(&draw_list->transform, &placed);
    TextureRef texture = {0};
    if (object_push_option(L, SELF, "image") != LUA_TNIL)
        texture = use_texture(L, -1, where, "image");
    texture.flags |= pose.flags;

    /* The vertices go to the list's data first, so that a wrong one leaves nothing drawn. */
    uint32_t start;
    MeshRecord *record = draw_list_new_mesh(draw_list, (uint32_t)corners.count, &start);
    for (int i = 0; i < corners.count; i++) {
        Vertex vertex = check_corner(L, &corners, i + 1, where);
        if (!record) continue;
        Vec2 point = transform_point(&placed, vertex.position);
        record->vertices[i] = (MeshVertex){bounded(point.x), bounded(point.y), (float)vertex.uv.x,
                                           (float)vertex.uv.y, tinted(vertex.color, pose.tint)};
    }
    if (record) *record = (MeshRecord){texture, pose.flash, (uint32_t)corners.count};
    pose_begin(L, POSE, where, &pose);
    if (record) draw_list_mesh(draw_list, start);
    pose_end(L, where, &pose);
    return 0;
}

static int l_mesh(lua_State *L) {
    const char *where = "rt.gfx.mesh";
    lua_settop(L, 1);
    object_new(L, &MESH, 1, where);
    Corners corners = open_corners(L, 2, where);
    for (int i = 0; i < corners.count; i++) check_corner(L, &corners, i + 1, where);
    lua_settop(L, 2);
    return 1;
}

void open_gfx_mesh(lua_State *L) {
    object_define(L, &MESH);
    lua_pushcfunction(L, l_mesh);
    lua_setfield(L, -2, "mesh");
}
