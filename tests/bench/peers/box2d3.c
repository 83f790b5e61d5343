/* Box2D's main branch on its default settings, with the four substeps that its manual advises. The
 * variant "tuned" has contacts as stiff as ours. */
#include "driver.h"

#if __has_include(<box2d/id.h>)
#include <box2d/box2d.h>
#include <math.h>
#include <string.h>

#define METRE 100.0 /* Pixels. */

static b2WorldId world;
static b2BodyId bodies[THING_LIMIT];
static int substeps = 4;

static b2Vec2 metres(double x, double y) {
    return (b2Vec2){(float)(x / METRE), (float)(y / METRE)};
}

void peer_begin(const Scene *scene, const char *variant) {
    b2WorldDef def = b2DefaultWorldDef();
    def.gravity = metres(0, scene->gravity);
    def.enableSleep = scene->sleep != 0;
    if (strcmp(variant, "tuned") == 0) {
        def.contactHertz = 120;
        substeps = 8;
    }
    world = b2CreateWorld(&def);
}

void peer_add(const Scene *scene, const Thing *thing, int index) {
    b2BodyDef def = b2DefaultBodyDef();
    def.type = thing->dynamic != 0 ? b2_dynamicBody : b2_staticBody;
    def.position = metres(thing->x, thing->y);
    def.linearVelocity = metres(thing->vx, thing->vy);
    def.rotation = (b2Rot){(float)cos(thing->angle), (float)sin(thing->angle)};
    def.motionLocks.angularZ = scene->rotates == 0;
    bodies[index] = b2CreateBody(world, &def);

    b2ShapeDef shape = b2DefaultShapeDef();
    shape.material.restitution = (float)scene->restitution;
    shape.material.friction = (float)scene->friction;
    shape.density = (float)(METRE * METRE / (thing->w * thing->h + B2_PI * thing->r * thing->r));
    if (thing->r > 0) {
        b2CreateCircleShape(bodies[index], &shape, &(b2Circle){{0, 0}, metres(thing->r, 0).x});
    } else {
        b2Vec2 half = metres(thing->w / 2, thing->h / 2);
        b2Polygon box = b2MakeBox(half.x, half.y);
        b2CreatePolygonShape(bodies[index], &shape, &box);
    }
}

void peer_step(double dt) {
    b2World_Step(world, (float)dt, substeps);
}

void peer_read(int index, Thing *thing) {
    b2Vec2 at = b2Body_GetPosition(bodies[index]),
           velocity = b2Body_GetLinearVelocity(bodies[index]);
    thing->x = at.x * METRE;
    thing->y = at.y * METRE;
    thing->vx = velocity.x * METRE;
    thing->vy = velocity.y * METRE;
    b2Rot rotation = b2Body_GetRotation(bodies[index]);
    thing->angle = atan2(rotation.s, rotation.c);
}
#endif
