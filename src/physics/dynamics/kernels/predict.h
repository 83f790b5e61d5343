/* Predicts the paths of a vector of bodies at once, and fits boxes around their shapes. It reads
 * Body and Shape four words at a time, so it depends on the order of their fields. */
#pragma once

#include "physics/dynamics/kernels/collide.h"
#include "physics/dynamics/kernels/doubles.h"

#include <stddef.h>

/* A fat box has this share of the shape's least width to spare on each side, up to a limit. */
#define PADDING (1.0F / 16)
#define MOST_PADDING 2.0F

#define WORD_OF(Type, field) (offsetof(Type, field) / sizeof(float))
/* Multiplies a byte so that it lands on `field`, in the word that holds that field. */
#define BYTE_OF(Type, field) (1 << offsetof(Type, field) % sizeof(float) * 8)

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "BYTE_OF counts from the low end");

#define FOLLOWS(Type, first, second, bytes)                                                        \
    _Static_assert(offsetof(Type, second) - offsetof(Type, first) == (bytes), "read together")
FOLLOWS(BodyDef, type, shape, 1);
FOLLOWS(BodyDef, type, angle, 8);
FOLLOWS(BodyDef, spin, mass, 8);
FOLLOWS(BodyDef, drag, gravity_scale, 8);
FOLLOWS(Body, turn, unit_inertia, 8);
FOLLOWS(Body, force, torque, 8);
FOLLOWS(Body, reach, min_extent, 4);
FOLLOWS(Body, reach, load, 12);
FOLLOWS(Body, first_shape, first_joint, 4);
FOLLOWS(Body, first_shape, list_index, 12);
FOLLOWS(Shape, ignore, layer, 12);
FOLLOWS(Shape, friction, restitution, 4);
FOLLOWS(Shape, friction, min_extent, 8);
FOLLOWS(Shape, friction, reach, 12);

/* What a shape needs of its body. */
enum {
    OF_CENTRE_X,
    OF_CENTRE_Y,
    OF_REST_X,
    OF_REST_Y,
    OF_PATH_X,
    OF_PATH_Y,
    OF_COSINE,
    OF_SINE,
    OF_TURN,
    OF_HALF_X,
    OF_HALF_Y,
    OF_STRIDE, /* How far its present velocity would take it in the step. */
    OF_SIM,
    OF_TAG,
    OF_SHAPE, /* These three are integers. */
    OF_COUNT
};

typedef struct ShapeBatch {
    Lanes of[OF_COUNT];
    double centre[2][SIMD_WIDTH];
} ShapeBatch;

/* The lanes in which a word has a bit that it has in `example`, which is how a bit-field is found.
 */
SIMD_INLINE SimdMask shares_bit(SimdFloat words, const void *example, size_t word) {
    int32_t bits;
    memcpy(&bits, (const float *)example + word, sizeof bits);
    return ((SimdMask)words & bits) != 0;
}

/* The same for the word of `Body.def.type`, and that of the body's own flags. */
#define DEF_HAS(words, example) shares_bit(words, &(example), WORD_OF(Body, def.type))
#define BODY_HAS(words, example) shares_bit(words, &(example), WORD_OF(Body, first_joint) + 1)

SIMD_INLINE SimdMask lane_numbers(void) {
    return (SimdMask){FIRST_LANES, LAST_LANES};
}

/* The box around a shape's core, from the body's centre of mass: its least x and y, and then its
 * greatest x and y negated. */
SIMD_INLINE F32x4 core_bounds(const Geometry *geometry, float cosine, float sine) {
    F32x4 along_x = {cosine, sine, -cosine, -sine}, along_y = {-sine, cosine, sine, -cosine};
    F32x4 least = along_x * geometry->edges[0].x + along_y * geometry->edges[0].y;
    for (int i = 1; i < geometry->local.count; i++)
        least = f32x4_min(least, along_x * geometry->edges[i].x + along_y * geometry->edges[i].y);
    return least;
}

/* Completes the proxies and tags of the `lanes` that are neither circles nor boxes, and returns
 * their `core_bounds`. */
SIMD_INLINE SimdRecords bound_hulls(const Step *step, const ShapeBatch *batch, unsigned lanes,
                                    const uint32_t *ids, uint32_t *tags) {
    SimdRows bounds = {{{0}}};
    for (; lanes; lanes &= lanes - 1) {
        unsigned lane = (unsigned)__builtin_ctz(lanes);
        const Geometry *geometry = shape_at(step->world, ids[lane])->geometry;
        uint32_t corners = (uint32_t)geometry->local.count;
        uint32_t class = corners <= 2 ? CLASS_ROUND : corners <= 4 ? CLASS_QUAD : CLASS_POLYGON;
        step->proxies.items[ids[lane]].edges = geometry->edges;
        tags[lane] += (class - CLASS_POLYGON) * BYTE_OF(ShapeTag, class) +
                      corners * BYTE_OF(ShapeTag, corners);
        f32x4_store(bounds.rows[lane % 4] + (lane & ~3U),
                    core_bounds(geometry, batch->of[OF_COSINE][lane], batch->of[OF_SINE][lane]));
    }
    return transpose((SimdRecords){simd_load(bounds.rows[0]), simd_load(bounds.rows[1]),
                                   simd_load(bounds.rows[2]), simd_load(bounds.rows[3])});
}

/* Gives new fat boxes to the shapes whose old ones are too small or much too large, and returns
 * those lanes. `low` and `high` are from the centres of mass. */
SIMD_INLINE SimdMask fit_fat_boxes(const ShapeBatch *batch, const float *const *shapes, SimdVec low,
                                   SimdVec high, SimdFloat min_extent) {
    DoubleVec centre;
    memcpy(&centre, batch->centre, sizeof centre);
    SimdVec before =
        minus(low, double_minus(gather_doubles(shapes, WORD_OF(Shape, fat.min)), centre));
    SimdVec after =
        minus(double_minus(gather_doubles(shapes, WORD_OF(Shape, fat.max)), centre), high);
    SimdFloat least = simd_min(simd_min(before.x, before.y), simd_min(after.x, after.y));
    SimdFloat most = simd_max(simd_max(before.x, before.y), simd_max(after.x, after.y));
    SimdFloat most_padding = simd_min(min_extent * PADDING, simd_all(MOST_PADDING));
    SimdMask moved = ~simd_positive(simd_min(least, 4 * most_padding - most));
    unsigned bits = simd_bits(moved);
    if (!bits) return moved;

    /* Room to move would be of no use to a shape that leaves it in one step. */
    SimdFloat padding =
        simd_clamp(2 * (most_padding - simd_load(batch->of[OF_STRIDE])), SIMD_ZERO, most_padding);
    Shape unmoved;
    float *places[SIMD_WIDTH];
    for (int lane = 0; lane < SIMD_WIDTH; lane++) {
        float *choices[] = {(float *)&unmoved, (float *)shapes[lane]};
        places[lane] = choices[bits >> lane & 1];
    }
    scatter_doubles(places, WORD_OF(Shape, fat.min),
                    double_plus(centre, (SimdVec){low.x - padding, low.y - padding}));
    scatter_doubles(places, WORD_OF(Shape, fat.max),
                    double_plus(centre, (SimdVec){high.x + padding, high.y + padding}));
    return moved;
}

SIMD_INLINE SimdRecords batch_record(const ShapeBatch *batch, int first) {
    return (SimdRecords){simd_load(batch->of[first]), simd_load(batch->of[first + 1]),
                         simd_load(batch->of[first + 2]), simd_load(batch->of[first + 3])};
}

/* Lanes from `count` on repeat another. Returns how many shapes have new fat boxes. */
static uint32_t predict_shapes(const Step *step, const ShapeBatch *batch, uint32_t count) {
    static const Shape one_way = {.one_way = true};
    uint32_t ids[SIMD_WIDTH], at[SIMD_WIDTH], sims[SIMD_WIDTH], tags[SIMD_WIDTH];
    const float *shapes[SIMD_WIDTH];
    memcpy(ids, batch->of[OF_SHAPE], sizeof ids);
    memcpy(sims, batch->of[OF_SIM], sizeof sims);
    for (int lane = 0; lane < SIMD_WIDTH; lane++)
        shapes[lane] = (const float *)shape_at(step->world, ids[lane]);
    simd_store_indices(at, simd_load_indices(ids) * (int)FLOATS_IN(Proxy));
    SimdRecords filter = simd_gather_from(shapes, WORD_OF(Shape, ignore));
    SimdRecords own = simd_gather_from(shapes, WORD_OF(Shape, friction));
    SimdMask tag = (SimdMask)simd_load(batch->of[OF_TAG]), class = tag & 0xff;
    SimdMask has_core = class != CLASS_CIRCLE, is_hull = class == CLASS_POLYGON;
    SimdFloat radius = narrow(gather_doubles(shapes, WORD_OF(Shape, convex.radius)).x);
    Side side = {.min_extent = own.z,
                 .reach = simd_keep(has_core, simd_max(own.w - radius, SIMD_ZERO)),
                 .turn = simd_keep(has_core, simd_load(batch->of[OF_TURN]))};
    SimdRecords way = batch_record(batch, OF_PATH_X);
    SimdFloat lead = leads_for(&side);
    SimdVec rotation = rotate((SimdVec){way.z, way.w}, (SimdVec){1 - lead * lead * 0.5F, lead});
    SimdVec half = {simd_load(batch->of[OF_HALF_X]), simd_load(batch->of[OF_HALF_Y])};
    float *proxies = (float *)step->proxies.items;
    simd_scatter(proxies, at, batch_record(batch, OF_CENTRE_X));
    simd_scatter(proxies + 4, at, (SimdRecords){way.x, way.y, rotation.x, rotation.y});
    simd_scatter(proxies + 8, at, (SimdRecords){radius, own.z, side.reach, side.turn});
    simd_scatter(proxies + 12, at, (SimdRecords){own.x, own.y, half.x, half.y});

    SimdMask ignores = ((SimdMask)filter.x | (SimdMask)filter.y) != 0;
    SimdMask flags = (ignores & TAG_IGNORES) |
                     (shares_bit(filter.w, &one_way, WORD_OF(Shape, layer)) & TAG_SPECIAL);
    simd_store_indices(tags, tag | ((SimdMask)filter.w & 0xff) * BYTE_OF(ShapeTag, layer));
    SimdFloat cosine = simd_abs(way.z), sine = simd_abs(way.w);
    SimdVec side_of_box = {-(cosine * half.x + sine * half.y), -(sine * half.x + cosine * half.y)};
    SimdVec low = side_of_box, high = side_of_box; /* `high` is negated for now. */
    if (simd_bits(is_hull)) {
        SimdRecords core = bound_hulls(step, batch, simd_bits(is_hull), ids, tags);
        low = choose_vec(is_hull, (SimdVec){core.x, core.y}, low);
        high = choose_vec(is_hull, (SimdVec){core.z, core.w}, high);
    }
    SimdFloat swing = side.reach * (simd_abs(side.turn) + 0x1p-20F);
    SimdFloat outer = side.reach * -(1 + 0x1p-20F);
    SimdFloat margin = radius + margins_for(own.z, (SimdVec){way.x, way.y});
    low = (SimdVec){simd_max(low.x - swing, outer) - margin + simd_min(way.x, SIMD_ZERO),
                    simd_max(low.y - swing, outer) - margin + simd_min(way.y, SIMD_ZERO)};
    high = (SimdVec){margin - simd_max(high.x - swing, outer) + simd_max(way.x, SIMD_ZERO),
                     margin - simd_max(high.y - swing, outer) + simd_max(way.y, SIMD_ZERO)};
    flags |= fit_fat_boxes(batch, shapes, low, high, own.z) & TAG_MOVED;
    tag = simd_load_indices(tags) | flags * BYTE_OF(ShapeTag, flags);
    simd_store_indices(tags, tag);

    ShapeTag *all_tags = step->tags.items;
    for (int lane = 0; lane < SIMD_WIDTH; lane++) {
        uint32_t words[2] = {sims[lane], tags[lane]};
        memcpy(&all_tags[ids[lane]], words, sizeof words);
    }
    for (unsigned lanes = simd_bits(ignores); lanes; lanes &= lanes - 1) {
        ShapeId id = ids[__builtin_ctz(lanes)];
        step->ignored.items[id] = shape_at(step->world, id)->ignore;
    }
    SimdMask has_moved = (tag & TAG_MOVED * BYTE_OF(ShapeTag, flags)) != 0;
    return (uint32_t)__builtin_popcount(simd_bits(has_moved) & used_lanes(0, count));
}

/* Asks the cache for a quarter of the bodies and shapes of later batches. To ask for all at once
 * would hold the processor up. */
SIMD_INLINE void foresee_bodies(const World *world, uint32_t first, int quarter) {
    if (world->awake.count <= CACHED_BODIES || first + 4 * SIMD_WIDTH > world->awake.count) return;
    const BodyId *ids = world->awake.items + first + quarter * SIMD_WIDTH / 4;
    for (int i = 0; i < SIMD_WIDTH / 4; i++) {
        prefetch_bytes(body_at(world, ids[i + 3 * SIMD_WIDTH]), offsetof(Body, order));
        prefetch_bytes(body_first_shape(world, body_at(world, ids[i + SIMD_WIDTH])), sizeof(Shape));
    }
}

/* What drag leaves of each speed in half a step. */
SIMD_INLINE SimdFloat half_drags(const Step *step, const float *const *bodies, SimdFloat drag) {
    unsigned lanes = simd_bits(simd_positive(drag));
    if (!lanes) return simd_all(1);
    Lanes shares;
    simd_store(shares, simd_all(1));
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        shares[lane] = (float)half_drag((const Body *)bodies[lane], step->dt);
    }
    return simd_load(shares);
}

/* As `body_centre`. `shape` is each body's ShapeKind. */
SIMD_INLINE void place_bodies(const Step *step, const float *const *bodies, SimdMask shape,
                              SimdMask is_compound, SimdMask sims, SimdMask is_jointed,
                              ShapeBatch *batch) {
    DoubleVec centre = gather_doubles(bodies, WORD_OF(Body, def.position));
    SimdMask is_box = (shape == SHAPE_BOX) & ~is_compound;
    SimdMask is_circle = (shape == SHAPE_CIRCLE) & ~is_compound;
    SimdVec half = {SIMD_ZERO, SIMD_ZERO}, rotation = {simd_all(1), SIMD_ZERO}, centroid = half;
    if (simd_bits(~is_circle | is_jointed)) {
        DoubleVec size = gather_doubles(bodies, WORD_OF(Body, def.size));
        DoubleVec turn = gather_doubles(bodies, WORD_OF(Body, rotation));
        DoubleVec offset = gather_doubles(bodies, WORD_OF(Body, centroid));
        SimdDouble share =
            widen(simd_keep((shape == SHAPE_BOX) | (shape == SHAPE_CAPSULE), simd_all(0.5F)));
        for (int i = 0; i < 2; i++) {
            HalfDoubles x = offset.x.half[i], y = offset.y.half[i];
            centre.x.half[i] = (centre.x.half[i] + size.x.half[i] * share.half[i]) +
                               (x * turn.x.half[i] - y * turn.y.half[i]);
            centre.y.half[i] = (centre.y.half[i] + size.y.half[i] * share.half[i]) +
                               (x * turn.y.half[i] + y * turn.x.half[i]);
        }
        half = (SimdVec){simd_keep(is_box, narrow(size.x) * 0.5F),
                         simd_keep(is_box, narrow(size.y) * 0.5F)};
        rotation = narrow_vec(turn);
        centroid = narrow_vec(offset);
    }
    /* Adding zero turns -0 into 0, whichever way a circle has come. */
    for (int i = 0; i < 2; i++) {
        centre.x.half[i] += 0;
        centre.y.half[i] += 0;
    }
    SimdVec nearest = narrow_vec(centre);
    SimdRecords split = {nearest.x, nearest.y, rest_of(centre.x, nearest.x),
                         rest_of(centre.y, nearest.y)};
    memcpy(batch->centre, &centre, sizeof centre);
    store_vec(batch->of + OF_CENTRE_X, nearest);
    store_vec(batch->of + OF_REST_X, (SimdVec){split.z, split.w});
    store_vec(batch->of + OF_COSINE,
              choose_vec(is_circle, (SimdVec){simd_all(1), SIMD_ZERO}, rotation));
    store_vec(batch->of + OF_HALF_X, half);
    SimdMask tag = (is_box & (CLASS_BOX | 4 * BYTE_OF(ShapeTag, corners))) |
                   (~is_box & ~is_circle & CLASS_POLYGON);
    simd_store(batch->of[OF_TAG], (SimdFloat)tag);
    if (!simd_bits(is_jointed)) return;

    uint32_t at[SIMD_WIDTH];
    simd_store_indices(at, sims * (int)FLOATS_IN(JointPose));
    SimdDouble angle = gather_doubles(bodies, WORD_OF(Body, def.type)).y;
    float *poses = (float *)step->poses.items;
    simd_scatter(poses, at, split);
    simd_scatter(
        poses + 4, at,
        (SimdRecords){rotation.x, rotation.y, narrow(angle), rest_of(angle, narrow(angle))});
    simd_scatter(poses + 8, at, (SimdRecords){centroid.x, centroid.y, centroid.x, centroid.y});
}

/* Writes the sims of `count` bodies, and leaves their first shapes in `batch`. Returns the lanes of
 * those that have more. */
SIMD_INLINE unsigned predict_batch(const Step *step, uint32_t first, uint32_t count,
                                   ShapeBatch *batch) {
    static const Body rotating = {.def.rotates = true}, compound = {.is_compound = true},
                      supported = {.supported = true}, surfaced = {.has_surface = true};
    const World *world = step->world;
    SimdMask used = lane_numbers() < (int32_t)count;
    SimdMask sims = (int32_t)first + (lane_numbers() & used);
    uint32_t at[SIMD_WIDTH];
    const float *bodies[SIMD_WIDTH];
    simd_store_indices(at, sims);
    for (int lane = 0; lane < SIMD_WIDTH; lane++)
        bodies[lane] = (const float *)body_at(world, world->awake.items[at[lane]]);
    SimdFloat kind = simd_gather_from(bodies, WORD_OF(Body, def.type)).x;
    SimdVec velocity = narrow_vec(gather_doubles(bodies, WORD_OF(Body, def.velocity)));
    SimdVec spin_and_mass = narrow_vec(gather_doubles(bodies, WORD_OF(Body, def.spin)));
    SimdVec drag_and_gravity = narrow_vec(gather_doubles(bodies, WORD_OF(Body, def.drag)));
    SimdRecords forces = simd_gather_from(bodies, WORD_OF(Body, force));
    SimdRecords sizes = simd_gather_from(bodies, WORD_OF(Body, reach));
    SimdRecords links = simd_gather_from(bodies, WORD_OF(Body, first_shape));

    foresee_bodies(world, first, 0);
    float dt = (float)step->dt;
    SimdFloat drag = half_drags(step, bodies, drag_and_gravity.x);
    SimdFloat inverse_mass = 1 / spin_and_mass.y, limit = simd_all((float)NUMBER_LIMIT);
    velocity = (SimdVec){velocity.x * drag, velocity.y * drag};
    /* As `body_acceleration`. */
    SimdVec pull = {drag_and_gravity.y * (float)world->def.gravity.x,
                    drag_and_gravity.y * (float)world->def.gravity.y};
    SimdVec forced = plus_scaled(pull, (SimdVec){forces.x, forces.y}, inverse_mass);
    pull = choose_vec(simd_positive(extent((SimdVec){forces.x, forces.y})),
                      (SimdVec){simd_within(forced.x, limit), simd_within(forced.y, limit)}, pull);
    SimdVec path = plus_scaled(velocity, pull, simd_all(dt / 2));
    path = (SimdVec){path.x * dt, path.y * dt};

    /* As `spin_within_limit`. */
    SimdMask rotates = DEF_HAS(kind, rotating);
    SimdFloat spin = SIMD_ZERO, twist = SIMD_ZERO, inverse_inertia = SIMD_ZERO;
    if (simd_bits(rotates)) {
        limit /= simd_max(sizes.x, simd_all(1));
        inverse_inertia = inverse_mass / narrow(gather_doubles(bodies, WORD_OF(Body, turn)).y);
        spin = simd_keep(rotates, simd_within(spin_and_mass.x * drag, limit));
        twist = simd_keep(rotates, simd_within(forces.z * inverse_inertia, limit));
        inverse_inertia = simd_keep(rotates, inverse_inertia);
    }
    SimdFloat turn = (spin + twist * (dt / 2)) * dt;

    SimdMask is_jointed = (SimdMask)links.y != (int32_t)NO_JOINT;
    SimdMask is_compound = BODY_HAS(links.z, compound);
    SimdMask flags = (~BODY_HAS(links.z, supported) & ~is_jointed & BYTE_OF(BodySim, lags)) |
                     (is_jointed & BYTE_OF(BodySim, is_jointed)) |
                     (is_compound & BYTE_OF(BodySim, is_compound));
    float *to = (float *)step->sims.items;
    simd_store_indices(at, sims * (int)FLOATS_IN(BodySim));
    simd_scatter(to, at, (SimdRecords){velocity.x, velocity.y, spin, inverse_mass});
    simd_scatter(to + 4, at, (SimdRecords){pull.x, pull.y, twist, inverse_inertia});
    simd_scatter(to + 8, at, (SimdRecords){path.x, path.y, turn, sizes.w});
    simd_scatter(to + 12, at, (SimdRecords){1 / sizes.y, links.x, (SimdFloat)flags, SIMD_ZERO});

    foresee_bodies(world, first, 1);
    place_bodies(step, bodies, (SimdMask)kind >> 8 & 0xff, is_compound, sims, is_jointed, batch);
    simd_store(step->centres[0].items + first, simd_load(batch->of[OF_CENTRE_X]));
    simd_store(step->centres[1].items + first, simd_load(batch->of[OF_CENTRE_Y]));
    flags = (is_jointed & TAG_JOINTED) | (BODY_HAS(links.z, surfaced) & TAG_SPECIAL) |
            (step->finds_all ? TAG_MOVED : 0);
    simd_store(batch->of[OF_TAG], (SimdFloat)((SimdMask)simd_load(batch->of[OF_TAG]) |
                                              flags * BYTE_OF(ShapeTag, flags)));
    store_vec(batch->of + OF_PATH_X, path);
    simd_store(batch->of[OF_TURN], turn);
    simd_store(batch->of[OF_STRIDE], extent(velocity) * dt);
    simd_store(batch->of[OF_SIM], (SimdFloat)sims);
    simd_store(batch->of[OF_SHAPE], links.x);
    return simd_bits(is_compound & used);
}

SIMD_INLINE void copy_lane(ShapeBatch *to, uint32_t place, const ShapeBatch *from, uint32_t lane) {
    for (int i = 0; i < OF_COUNT; i++) memcpy(&to->of[i][place], &from->of[i][lane], sizeof(float));
    for (int i = 0; i < 2; i++) to->centre[i][place] = from->centre[i][lane];
}

/* Asks the cache for the geometry of the shapes that have hulls. */
SIMD_INLINE void foresee_hulls(const World *world, const ShapeBatch *batch) {
    SimdMask is_hull = ((SimdMask)simd_load(batch->of[OF_TAG]) & 0xff) == CLASS_POLYGON;
    for (unsigned lanes = simd_bits(is_hull); lanes; lanes &= lanes - 1) {
        ShapeId id;
        memcpy(&id, &batch->of[OF_SHAPE][__builtin_ctz(lanes)], sizeof id);
        const Geometry *geometry = shape_at(world, id)->geometry;
        prefetch(geometry);
        prefetch_bytes(geometry->edges, CACHE_LINE + 1);
    }
}

/* The shapes after the first of each body wait here, until they fill a batch of their own. */
typedef struct FurtherShapes {
    ShapeBatch batch;
    uint32_t count;
} FurtherShapes;

/* Returns how many shapes have new fat boxes. */
static uint32_t add_further_shapes(const Step *step, FurtherShapes *further,
                                   const ShapeBatch *batch, uint32_t lane) {
    uint32_t moved = 0;
    ShapeId id;
    memcpy(&id, &batch->of[OF_SHAPE][lane], sizeof id);
    while ((id = shape_at(step->world, id)->next) != NO_SHAPE) {
        copy_lane(&further->batch, further->count, batch, lane);
        memcpy(&further->batch.of[OF_SHAPE][further->count++], &id, sizeof id);
        prefetch(shape_at(step->world, id)->geometry);
        prefetch(shape_at(step->world, id)->geometry->edges);
        if (further->count < SIMD_WIDTH) continue;
        moved += predict_shapes(step, &further->batch, further->count);
        further->count = 0;
    }
    return moved;
}

/* The shapes keep one batch behind the bodies, so that neither waits for the other. */
static uint32_t predict(const Step *step, uint32_t first, uint32_t end) {
    ShapeBatch batches[2];
    FurtherShapes further;
    uint32_t moved = further.count = 0;
    for (uint32_t at = first, turn = 0; at < end + SIMD_WIDTH; at += SIMD_WIDTH, turn ^= 1) {
        if (at < end) {
            unsigned compounds = predict_batch(step, at, end - at, &batches[turn]);
            foresee_hulls(step->world, &batches[turn]);
            for (; compounds; compounds &= compounds - 1)
                moved += add_further_shapes(step, &further, &batches[turn],
                                            (uint32_t)__builtin_ctz(compounds));
        }
        foresee_bodies(step->world, at, 2);
        if (at > first) moved += predict_shapes(step, &batches[!turn], end - (at - SIMD_WIDTH));
        foresee_bodies(step->world, at, 3);
    }
    if (!further.count) return moved;
    for (uint32_t lane = further.count; lane < SIMD_WIDTH; lane++)
        copy_lane(&further.batch, lane, &further.batch, 0);
    return moved + predict_shapes(step, &further.batch, further.count);
}
