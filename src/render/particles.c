#include "render/particles.h"

#include "core/assert.h"

#define LONGEST_STEP 0.05 /* Seconds. A longer update is taken in parts. */
#define COLOR_STEPS 256

/* The settings that moving a particle needs, for one length of step. */
typedef struct Forces {
    float dt, gravity_x, gravity_y, radial, tangential;
    float damping; /* The share of its velocity that a particle keeps. */
    bool central;
} Forces;

static Forces forces_over(const EmitterSettings *settings, double dt) {
    return (Forces){(float)dt,
                    (float)settings->gravity.x,
                    (float)settings->gravity.y,
                    (float)settings->radial,
                    (float)settings->tangential,
                    settings->drag > 0 ? (float)exp(-settings->drag * dt) : 1,
                    settings->radial != 0 || settings->tangential != 0};
}

/* It moves at the mean of its velocities before and after, which is exact under gravity alone. */
static inline void advance(Particle *particle, const Forces *forces) {
    float ax = forces->gravity_x, ay = forces->gravity_y, dt = forces->dt;
    if (forces->central) {
        float dx = particle->x - particle->birth_x, dy = particle->y - particle->birth_y;
        float inverse = 1 / sqrtf(dx * dx + dy * dy + 1e-12F);
        ax += (dx * forces->radial - dy * forces->tangential) * inverse;
        ay += (dy * forces->radial + dx * forces->tangential) * inverse;
    }
    float vx = (particle->vx + ax * dt) * forces->damping;
    float vy = (particle->vy + ay * dt) * forces->damping;
    particle->x += (particle->vx + vx) * (dt / 2);
    particle->y += (particle->vy + vy) * (dt / 2);
    particle->vx = vx;
    particle->vy = vy;
    particle->age += particle->aging * dt;
    particle->angle += particle->spin * dt;
}

/* From 0 up to but not including 1. */
static float roll(Particles *particles) {
    return (float)(random_bits(&particles->random) >> 40) * 0x1p-24F;
}

static float pick(Particles *particles, Range range) {
    return range.min == range.max ? range.min
                                  : range.min + (range.max - range.min) * roll(particles);
}

static uint32_t room_left(const Particles *particles, const EmitterSettings *settings) {
    uint32_t limit = (uint32_t)settings->limit;
    if (particles->capacity < limit) limit = particles->capacity;
    return particles->count < limit ? limit - particles->count : 0;
}

/* Writes a new particle after the last. The caller counts it. */
static Particle *bear(Particles *particles, const EmitterSettings *settings, Vec2 position) {
    ASSERT(particles->count < particles->capacity);
    if (particles->count == 0) particles->anchor = position;
    Particle *born = &particles->all[particles->count];
    born->x = born->birth_x = (float)(position.x - particles->anchor.x);
    born->y = born->birth_y = (float)(position.y - particles->anchor.y);
    if (settings->width > 0) born->x += (float)settings->width * (roll(particles) - 0.5F);
    if (settings->height > 0) born->y += (float)settings->height * (roll(particles) - 0.5F);
    if (settings->radius > 0) {
        float distance = (float)settings->radius * sqrtf(roll(particles));
        float bearing = (float)(2 * PI) * roll(particles);
        born->x += distance * cosf(bearing);
        born->y += distance * sinf(bearing);
    }
    float direction = (float)(settings->direction + settings->spread * (roll(particles) - 0.5));
    float speed = pick(particles, settings->speed);
    born->vx = speed * cosf(direction);
    born->vy = speed * sinf(direction);
    born->age = 0;
    born->aging = 1 / fmaxf(pick(particles, settings->lifetime), 1e-6F);
    born->angle = pick(particles, settings->angle);
    born->spin = pick(particles, settings->spin);
    born->roll = roll(particles);
    return born;
}

void particles_emit(Particles *particles, const EmitterSettings *settings, uint32_t count,
                    Vec2 position) {
    for (; count > 0 && room_left(particles, settings); count--, particles->count++)
        bear(particles, settings, position);
}

/* The dead are closed up, and not swapped with the last, so that none jumps in front of another. */
static void advance_all(Particles *particles, Forces forces) {
    Particle *kept = particles->all;
    for (uint32_t i = 0, count = particles->count; i < count; i++) {
        *kept = particles->all[i];
        advance(kept, &forces);
        kept += kept->age < 1;
    }
    particles->count = (uint32_t)(kept - particles->all);
}

/* The emitter moves from `from` to `to` in the step. */
static void bear_over(Particles *particles, const EmitterSettings *settings, double dt, Vec2 from,
                      Vec2 to) {
    double due = settings->rate * dt, before = particles->owed;
    int births = (int)(before + due + 1e-9); /* Ticks may add up to a little under a whole. */
    particles->owed = fmax(before + due - births, 0);
    for (int i = 1; i <= births && room_left(particles, settings); i++) {
        double share = fmin((i - before) / due, 1);
        Particle *born =
            bear(particles, settings, vec2_add(from, vec2_scale(vec2_sub(to, from), share)));
        Forces rest_of_step = forces_over(settings, dt * (1 - share));
        advance(born, &rest_of_step);
        particles->count += born->age < 1;
    }
}

void particles_update(Particles *particles, const EmitterSettings *settings, double dt) {
    Vec2 from = particles->has_updated ? particles->last_position : settings->position;
    int steps = (int)ceil(dt / LONGEST_STEP);
    for (int left = steps; left > 0; left--) {
        Vec2 to = vec2_add(from, vec2_scale(vec2_sub(settings->position, from), 1.0 / left));
        advance_all(particles, forces_over(settings, dt / steps));
        if (settings->rate > 0) bear_over(particles, settings, dt / steps, from, to);
        from = to;
    }
    particles->last_position = settings->position;
    particles->has_updated = true;
}

static uint8_t mix_channel(int from, int to, int share, int tint) {
    return (uint8_t)(((from * 255 + (to - from) * share) * tint + 255 * 255 / 2) / (255 * 255));
}

static void tabulate_colors(const EmitterSettings *settings, Color table[static COLOR_STEPS]) {
    const ColorCurve *curve = &settings->colors;
    Color tint = settings->tint;
    for (int i = 0; i < COLOR_STEPS; i++) {
        int place = i * (curve->count - 1), point = place / 255, share = place % 255;
        Color a = curve->points[point], b = curve->points[point + (share > 0)];
        table[i] =
            (Color){mix_channel(a.r, b.r, share, tint.r), mix_channel(a.g, b.g, share, tint.g),
                    mix_channel(a.b, b.b, share, tint.b), mix_channel(a.a, b.a, share, tint.a)};
    }
}

void particles_to_sprites(const Particles *particles, const EmitterSettings *settings, float lag,
                          ParticleSprite *sprites) {
    Color colors[COLOR_STEPS];
    tabulate_colors(settings, colors);
    /* Copies, since the compiler must assume that writing a sprite changes the settings. */
    float sizes[CURVE_MOST_POINTS + 1];
    int last = settings->sizes.count - 1;
    for (int i = 0; i <= last + 1; i++) sizes[i] = settings->sizes.points[i < last ? i : last];
    float variation = (float)settings->size_variation;
    uint32_t frames = (uint32_t)settings->frame_count;
    bool face_motion = settings->face_motion, random_frame = settings->random_frame;

    for (uint32_t i = 0, count = particles->count; i < count; i++) {
        Particle particle = particles->all[i];
        if (lag > 0) {
            float lived = particle.age / particle.aging, back = lag < lived ? lag : lived;
            particle.x -= particle.vx * back;
            particle.y -= particle.vy * back;
            particle.angle -= particle.spin * back;
        }
        float place = particle.age * (float)last;
        int point = (int)place;
        float size = sizes[point] + (sizes[point + 1] - sizes[point]) * (place - (float)point);
        uint32_t frame = 0;
        if (frames > 1) {
            /* The roll's low bits, so that the frame does not go with the size. */
            frame = random_frame ? (uint32_t)(particle.roll * 0x1p24F) % frames
                                 : (uint32_t)((double)particle.age * frames);
        }
        sprites[i] =
            (ParticleSprite){particle.x,
                             particle.y,
                             size * (1 - variation * particle.roll),
                             particle.angle + (face_motion ? atan2f(particle.vy, particle.vx) : 0),
                             colors[(int)(particle.age * COLOR_STEPS)],
                             (float)frame};
    }
}
