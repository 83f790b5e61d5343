#include "physics/character/neighbours.h"

/* An area reaches ahead by this many moves like the present one, and aside by this many. */
#define MOVES_AHEAD 16
#define MOVES_ASIDE 4
/* A move longer than this many times the character's own size will not be made in one area often.
 */
#define LONGEST_MOVE 2

static const Aabb nowhere = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

typedef struct Listing {
    Probe probe;
    const Hash *hash;
    Character *character;
} Listing;

static void list_shape(Probe *probe, ShapeId id) {
    const Listing *listing = (Listing *)probe;
    Character *character = listing->character;
    uint32_t index = character->count++, lane = index % 4;
    if (index >= NEIGHBOUR_LIMIT) return;
    F32x4 sides = neighbour_box(character, listing->hash->items.items[id].box);
    NeighbourBlock *block = &character->neighbours[index / 4];
    block->left[lane] = sides[0];
    block->top[lane] = sides[1];
    block->right[lane] = sides[2];
    block->bottom[lane] = sides[3];
    block->shapes[lane] = id;
}

/* NULL if there is no memory. */
static Character *character_of(World *world, Body *body) {
    Characters *characters = &world->characters;
    if (body->character != NO_INDEX) return &characters->all.items[body->character];
    if (characters->first_free) {
        body->character = characters->first_free - 1;
        characters->first_free = characters->all.items[body->character].count;
    } else if (characters->all.count < characters->all.capacity ||
               array_reserve(&world->pool, &characters->all, 2 * characters->all.count + 1)) {
        body->character = characters->all.count++;
    } else {
        return NULL;
    }
    Character *character = &characters->all.items[body->character];
    *character = (Character){.area = nowhere,
                             .last_block = NO_SHAPE,
                             .version = world->static_version,
                             .belt_tick = world->tick - 2};
    return character;
}

void neighbours_update(World *world, Body *body, Aabb needed, Vec2 delta) {
    Character *character = character_of(world, body);
    if (!character || neighbours_cover(world, character, needed)) return;
    /* While the walls keep changing, a list would be out of date before it was used again. */
    if (character->version != world->static_version) {
        character->version = world->static_version;
        character->area = nowhere;
        return;
    }
    double speed = vec2_extent(delta), size = vec2_extent(vec2_sub(needed.max, needed.min)) - speed;
    if (speed > LONGEST_MOVE * size) return;
    Aabb area = aabb_grown(needed, lesser(MOVES_ASIDE * speed + size / 4, size));
    character->area =
        aabb_swept(area, vec2_scale(delta, lesser(MOVES_AHEAD, 3 * size / (speed + 1e-40))));
    character->count = 0;
    Listing listing = {
        {character->area, {0, 0}, 1, KIND_STATIC, list_shape, 0}, &world->hash, character};
    hash_search(&world->hash, &listing.probe);
}
