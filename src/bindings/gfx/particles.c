/* An emitter keeps its particles in a userdata that is made when it first needs one. So running the
 * game's source again for a reload builds none, and the live particles carry on. */
#include "bindings/gfx/particles.h"

#include "bindings/gfx/gfx.h"
#include "bindings/gfx/texture.h"
#include "bindings/host.h"
#include "core/hash.h"
#include "render/particles.h"

#include <stddef.h>
#include <string.h>

#define STORE                                                                                      \
    "particles"     /* The emitter's key for that userdata, and the name of its metatable.         \
                     */
#define LARGEST 1e6 /* Of a speed, an acceleration, a size or the like. */
#define LONGEST_UPDATE 60
#define DISC_SIZE 4
#define FIRST_CAPACITY 32

/* An image as a whole is a sheet of one frame. */
typedef struct Frames {
    int width, height, margin, spacing, columns, count;
} Frames;

typedef struct Emitter {
    EmitterSettings settings;
    Frames frames; /* All zero for discs. */
    int blend;     /* -1 for that of rt.gfx.blend. */
    int seed;
} Emitter;

static float check_item(lua_State *L, int number, const char *where, const Option *option) {
    lua_rawgeti(L, -1, number);
    float value = (float)check_range(L, -1, where, option->name, option->low, option->high);
    lua_pop(L, 1);
    return value;
}

static void option_range(lua_State *L, const char *where, const Option *option, void *field) {
    Range *range = field;
    if (lua_type(L, -1) == LUA_TNUMBER) {
        range->min = (float)check_range(L, -1, where, option->name, option->low, option->high);
        range->max = range->min;
    } else if (lua_istable(L, -1) && lua_rawlen(L, -1) == 2) {
        float a = check_item(L, 1, where, option), b = check_item(L, 2, where, option);
        *range = (Range){fminf(a, b), fmaxf(a, b)};
    } else {
        fail_value(L, -1, where, option->name, "a number or { min, max }");
    }
}

static int check_curve_length(lua_State *L, const char *where, const Option *option,
                              const char *expected) {
    if (!lua_istable(L, -1)) fail_value(L, -1, where, option->name, expected);
    lua_Unsigned count = lua_rawlen(L, -1);
    if (count < 1 || count > CURVE_MOST_POINTS)
        fail(L, where, "'%s' must hold 1 to %d values", option->name, CURVE_MOST_POINTS);
    return (int)count;
}

static void option_sizes(lua_State *L, const char *where, const Option *option, void *field) {
    SizeCurve *curve = field;
    if (lua_type(L, -1) == LUA_TNUMBER) {
        double size = check_range(L, -1, where, option->name, option->low, option->high);
        *curve = (SizeCurve){1, {(float)size}};
        return;
    }
    curve->count = check_curve_length(L, where, option, "a number or a list of numbers");
    for (int i = 0; i < curve->count; i++) curve->points[i] = check_item(L, i + 1, where, option);
}

static void option_colors(lua_State *L, const char *where, const Option *option, void *field) {
    ColorCurve *curve = field;
    curve->count = check_curve_length(L, where, option, "a list of colours (for one, use 'color')");
    for (int i = 0; i < curve->count; i++) {
        lua_rawgeti(L, -1, i + 1);
        curve->points[i] = check_color(L, lua_gettop(L), where, option->name);
        lua_pop(L, 1);
    }
}

static void option_blend(lua_State *L, const char *where, const Option *option, void *field) {
    *(int *)field = (int)check_blend(L, -1, where, option->name);
}

/* If the value on top of the stack is from rt.gfx.sheet, pushes its image and returns true. */
static bool push_sheet_image(lua_State *L) {
    if (!lua_istable(L, -1) || luaL_getmetafield(L, -1, "__name") == LUA_TNIL) return false;
    bool is_sheet = lua_type(L, -1) == LUA_TSTRING && strcmp(lua_tostring(L, -1), "sheet") == 0;
    lua_pop(L, 1);
    return is_sheet && push_option(L, -1, "image");
}

static int check_sheet_field(lua_State *L, int sheet, const char *where, const char *name,
                             int low) {
    if (!push_option(L, sheet, name)) lua_pushnil(L);
    return check_whole(L, -1, where, name, low, UINT16_MAX);
}

static void option_frames(lua_State *L, const char *where, const Option *option, void *field) {
    int sheet = lua_gettop(L);
    bool is_sheet = push_sheet_image(L);
    TextureSize whole = check_texture(L, lua_gettop(L), where, option->name);
    Frames frames = {whole.width, .height = whole.height};
    if (is_sheet) {
        frames.width = check_sheet_field(L, sheet, where, "frame_width", 1);
        frames.height = check_sheet_field(L, sheet, where, "frame_height", 1);
        frames.margin = check_sheet_field(L, sheet, where, "margin", 0);
        frames.spacing = check_sheet_field(L, sheet, where, "spacing", 0);
    }
    int room = frames.spacing - frames.margin;
    int rows = (whole.height + room) / (frames.height + frames.spacing);
    frames.columns = (whole.width + room) / (frames.width + frames.spacing);
    frames.count = rows > 0 && frames.columns > 0 ? rows * frames.columns : 0;
    *(Frames *)field = frames;
}

#define SETTING(field) .offset = offsetof(Emitter, settings.field)
#define SIGNED .low = -LARGEST, .high = LARGEST
#define ANY .low = -NUMBER_LIMIT, .high = NUMBER_LIMIT

static const Option options[] = {
    {"x", option_number, SETTING(position.x), ANY},
    {"y", option_number, SETTING(position.y), ANY},
    {"rate", option_number, SETTING(rate), .low = -LARGEST, .high = 10 * LARGEST},
    {"limit", option_whole, SETTING(limit), .high = MOST_PARTICLES, .number = 100000},
    {"width", option_number, SETTING(width), .high = LARGEST},
    {"height", option_number, SETTING(height), .high = LARGEST},
    {"radius", option_number, SETTING(radius), .high = LARGEST},
    {"direction", option_number, SETTING(direction), ANY},
    {"spread", option_number, SETTING(spread), SIGNED, .number = 2 * PI},
    {"lifetime", option_range, SETTING(lifetime), .high = LARGEST, .number = 1, .numeric = true},
    {"speed", option_range, SETTING(speed), SIGNED, .number = 100, .numeric = true},
    {"angle", option_range, SETTING(angle), ANY, .numeric = true},
    {"spin", option_range, SETTING(spin), SIGNED, .numeric = true},
    {"gravity_x", option_number, SETTING(gravity.x), SIGNED},
    {"gravity_y", option_number, SETTING(gravity.y), SIGNED},
    {"drag", option_number, SETTING(drag), .high = LARGEST},
    {"radial_acceleration", option_number, SETTING(radial), SIGNED},
    {"tangential_acceleration", option_number, SETTING(tangential), SIGNED},
    {"size", option_sizes, SETTING(sizes), SIGNED},
    {"size_variation", option_number, SETTING(size_variation), .high = 1},
    {"colors", option_colors, SETTING(colors)},
    {"color", option_color, SETTING(tint), .text = "#ffffff"},
    {"face_motion", option_boolean, SETTING(face_motion)},
    {"random_frame", option_boolean, SETTING(random_frame)},
    {"image", option_frames, .offset = offsetof(Emitter, frames)},
    {"blend", option_blend, .offset = offsetof(Emitter, blend)},
    {"seed", option_whole, .offset = offsetof(Emitter, seed), .high = INT32_MAX},
    {0}};

static int l_emit(lua_State *L), l_update(lua_State *L), l_draw(lua_State *L);
static int l_clear(lua_State *L), l_count(lua_State *L);

static const luaL_Reg methods[] = {
    {"emit", l_emit}, {"update", l_update}, {"draw", l_draw}, {"clear", l_clear}, {0}};
static const luaL_Reg computed[] = {{"count", l_count}, {0}};
static const ObjectClass emitter_class = {"emitter", options, methods, computed};

/* In every method the emitter is the first argument. */
static Emitter check_emitter(lua_State *L, const char *where) {
    Emitter emitter = {.settings.colors = {1, {WHITE}}, .blend = -1};
    object_read(L, &emitter_class, 1, where, &emitter);
    EmitterSettings *settings = &emitter.settings;
    if (settings->sizes.count == 0)
        settings->sizes =
            (SizeCurve){1, {emitter.frames.width ? (float)emitter.frames.width : DISC_SIZE}};
    settings->frame_count = emitter.frames.count ? emitter.frames.count : 1;
    return emitter;
}

/* NULL if the emitter has had no particles yet. */
static Particles *find_particles(lua_State *L) {
    if (!lua_istable(L, 1) || !push_option(L, 1, STORE)) return NULL;
    Particles *particles = luaL_testudata(L, -1, STORE);
    lua_pop(L, 1);
    return particles;
}

/* Drawing must not use up the game's random numbers. So an emitter with no seed makes one from the
 * game's, and from when and where it starts. */
static Random seed_random(lua_State *L, const Emitter *emitter) {
    if (emitter->seed) return random_seeded((uint64_t)emitter->seed, 0);
    Vec2 position = emitter->settings.position;
    return random_seeded(
        (uint64_t)script_of(L)->seed,
        hash_combine(hash_bytes(&position, sizeof position), (uint64_t)host_tick(L)));
}

/* The emitter's particles, with room for `births` more as far as its limit allows. */
static Particles *reserve(lua_State *L, const Emitter *emitter, double births) {
    Particles *old = find_particles(L);
    uint32_t count = old ? old->count : 0;
    uint32_t needed = (uint32_t)fmax(fmin(count + births, emitter->settings.limit), count);
    /* What a large burst has left empty is given back, as it would be in every snapshot. */
    bool wasteful = old && old->capacity > 1024 && needed < old->capacity / 8;
    if (old && needed <= old->capacity && !wasteful) return old;
    uint32_t capacity = needed + needed / 2 + FIRST_CAPACITY;
    lua_pushliteral(L, STORE);
    Particles *particles = lua_newuserdatauv(L, particles_size(capacity), 0);
    luaL_setmetatable(L, STORE);
    if (old) memcpy(particles, old, particles_size(count));
    if (!old) *particles = (Particles){.random = seed_random(L, emitter)};
    particles->capacity = capacity;
    lua_rawset(L, 1);
    return particles;
}

static Vec2 optional_point(lua_State *L, int index, const char *where, Vec2 otherwise) {
    if (lua_isnoneornil(L, index) && lua_isnoneornil(L, index + 1)) return otherwise;
    return (Vec2){check_number(L, index, where, "x"), check_number(L, index + 1, where, "y")};
}

static int l_emit(lua_State *L) {
    const char *where = "emitter:emit";
    Emitter emitter = check_emitter(L, where);
    double count = fmin(fmax(floor(check_number(L, 2, where, "count")), 0), MOST_PARTICLES);
    Vec2 at = emitter.settings.position = optional_point(L, 3, where, emitter.settings.position);
    particles_emit(reserve(L, &emitter, count), &emitter.settings, (uint32_t)count, at);
    return 0;
}

static int l_update(lua_State *L) {
    const char *where = "emitter:update";
    Emitter emitter = check_emitter(L, where);
    const EmitterSettings *settings = &emitter.settings;
    double dt = check_range(L, 2, where, "dt", 0, LONGEST_UPDATE);
    /* In a long update, the first to be born have died before the last. */
    double births = fmax(settings->rate, 0) * fmin(dt, settings->lifetime.max + 0.1) + 2;
    Particles *particles = reserve(L, &emitter, births);
    particles_update(particles, settings, dt);
    particles->last_tick = host_tick(L);
    particles->last_dt = host_of(L)->draw_list ? 0 : dt;
    return 0;
}

static int l_draw(lua_State *L) {
    const char *where = "emitter:draw";
    DrawList *draw_list = check_draw_list(L, where);
    Emitter emitter = check_emitter(L, where);
    Vec2 offset = optional_point(L, 2, where, (Vec2){0, 0});
    const Particles *particles = find_particles(L);
    Frames frames = emitter.frames;
    /* A sheet has no frames if its image has been saved too small. */
    if (!particles || particles->count == 0 || (frames.width && !frames.count)) return 0;
    ParticlesRecord header = {transform_make(vec2_add(particles->anchor, offset), 0, (Vec2){1, 1}),
                              .frame_width = frames.width ? frames.width : 1,
                              .frame_height = frames.height ? frames.height : 1,
                              .margin = frames.margin,
                              .spacing = frames.spacing,
                              .columns = frames.columns,
                              .count = particles->count};
    if (object_push_option(L, 1, "image") != LUA_TNIL) {
        push_sheet_image(L);
        header.texture = use_texture(L, lua_gettop(L), where, "image");
    }
    Blend blend = draw_list->blend;
    if (emitter.blend >= 0) draw_list->blend = (Blend)emitter.blend;
    ParticlesRecord *record = draw_list_particles(draw_list, &header);
    draw_list->blend = blend;
    /* Like bodies, particles are shown between their last two ticks, unless they are paused. */
    bool moving = particles->last_tick == host_tick(L);
    double lag = moving ? particles->last_dt * (1 - host_of(L)->alpha) : 0;
    if (record) particles_to_sprites(particles, &emitter.settings, (float)lag, record->sprites);
    return 0;
}

static int l_clear(lua_State *L) {
    check_emitter(L, "emitter:clear");
    Particles *particles = find_particles(L);
    if (particles) *particles = (Particles){particles->random, .capacity = particles->capacity};
    return 0;
}

static int l_count(lua_State *L) {
    const Particles *particles = find_particles(L);
    lua_pushinteger(L, particles ? particles->count : 0);
    return 1;
}

static int l_particles(lua_State *L) {
    object_new(L, &emitter_class, 1, "rt.gfx.particles");
    return 1;
}

void open_gfx_particles(lua_State *L) {
    object_define(L, &emitter_class);
    push_drawing_metatable(L, STORE, (const luaL_Reg[]){{0}});
    lua_pop(L, 1);
    lua_pushcfunction(L, l_particles);
    lua_setfield(L, -2, "particles");
}
