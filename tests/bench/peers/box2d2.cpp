/* Box2D 2.4 on its default settings, with the 8 and 3 iterations that its manual advises. */
#include "driver.h"

#include <box2d/box2d.h>

static const double METRE = 100; /* Pixels. */

static b2World *world;
static b2Body *bodies[THING_LIMIT];

static b2Vec2 metres(double x, double y) {
    return {static_cast<float>(x / METRE), static_cast<float>(y / METRE)};
}

void peer_begin(const Scene *scene, const char *) {
    world = new b2World(metres(0, scene->gravity));
    world->SetAllowSleeping(scene->sleep != 0);
}

void peer_add(const Scene *scene, const Thing *thing, int index) {
    b2BodyDef def;
    def.type = thing->dynamic != 0 ? b2_dynamicBody : b2_staticBody;
    def.position = metres(thing->x, thing->y);
    def.linearVelocity = metres(thing->vx, thing->vy);
    def.angle = static_cast<float>(thing->angle);
    def.fixedRotation = scene->rotates == 0;
    bodies[index] = world->CreateBody(&def);

    b2CircleShape circle;
    b2PolygonShape box;
    b2FixtureDef fixture;
    if (thing->r > 0) {
        circle.m_radius = metres(thing->r, 0).x;
        fixture.shape = &circle;
    } else {
        b2Vec2 half = metres(thing->w / 2, thing->h / 2);
        box.SetAsBox(half.x, half.y);
        fixture.shape = &box;
    }
    fixture.restitution = static_cast<float>(scene->restitution);
    fixture.friction = static_cast<float>(scene->friction);
    fixture.density =
        static_cast<float>(METRE * METRE / (thing->w * thing->h + b2_pi * thing->r * thing->r));
    bodies[index]->CreateFixture(&fixture);
}

void peer_step(double dt) {
    world->Step(static_cast<float>(dt), 8, 3);
}

void peer_read(int index, Thing *thing) {
    thing->x = bodies[index]->GetPosition().x * METRE;
    thing->y = bodies[index]->GetPosition().y * METRE;
    thing->vx = bodies[index]->GetLinearVelocity().x * METRE;
    thing->vy = bodies[index]->GetLinearVelocity().y * METRE;
    thing->angle = bodies[index]->GetAngle();
}
