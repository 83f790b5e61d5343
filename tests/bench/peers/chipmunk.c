/* Chipmunk 7 on its default settings. The variant "hash" swaps its tree for its spatial hash. */
#include "driver.h"

#include <chipmunk/chipmunk.h>
#include <string.h>

static cpSpace *space;
static cpBody *bodies[THING_LIMIT];

void peer_begin(const Scene *scene, const char *variant) {
    space = cpSpaceNew();
    cpSpaceSetGravity(space, cpv(0, scene->gravity));
    if (scene->sleep != 0) cpSpaceSetSleepTimeThreshold(space, 0.5);
    if (strcmp(variant, "hash") == 0) cpSpaceUseSpatialHash(space, 24, 50000);
}

void peer_add(const Scene *scene, const Thing *thing, int index) {
    double moment = thing->r > 0 ? cpMomentForCircle(1, 0, thing->r, cpvzero)
                                 : cpMomentForBox(1, thing->w, thing->h);
    cpBody *body = thing->dynamic != 0 ? cpBodyNew(1, scene->rotates != 0 ? moment : INFINITY)
                                       : cpBodyNewStatic();
    cpBodySetPosition(body, cpv(thing->x, thing->y));
    cpBodySetAngle(body, thing->angle);
    bodies[index] = cpSpaceAddBody(space, body);
    if (thing->dynamic != 0) cpBodySetVelocity(body, cpv(thing->vx, thing->vy));
    cpShape *shape = thing->r > 0 ? cpCircleShapeNew(body, thing->r, cpvzero)
                                  : cpBoxShapeNew(body, thing->w, thing->h, 0);
    /* A pair uses the product of the two. */
    cpShapeSetElasticity(shape, sqrt(scene->restitution));
    cpShapeSetFriction(shape, sqrt(scene->friction));
    cpSpaceAddShape(space, shape);
}

void peer_step(double dt) {
    cpSpaceStep(space, dt);
}

void peer_read(int index, Thing *thing) {
    cpVect at = cpBodyGetPosition(bodies[index]), velocity = cpBodyGetVelocity(bodies[index]);
    thing->x = at.x;
    thing->y = at.y;
    thing->vx = velocity.x;
    thing->vy = velocity.y;
    thing->angle = cpBodyGetAngle(bodies[index]);
}
