/* Finds the islands in which every body has been still for long enough, and puts them to sleep.
 *
 * For this purpose any contact links its bodies, whether or not they touch. So no contact is ever
 * left between a sleeping body and one that is awake. */
#include "physics/dynamics/pipeline.h"
#include "physics/dynamics/sleep.h"
#include "physics/joint.h"

static void link_all(Step *step) {
    const World *world = step->world;
    const Dynamics *dynamics = &world->dynamics;
    uint32_t *roots = step->roots.items;
    for (uint32_t i = 0; i < world->awake.count; i++) roots[i] = i;
    for (uint32_t i = 0; i < dynamics->contacts.count; i++) {
        Link link = step->links.items[i];
        if (is_awake_sim(step, link.b)) unite(roots, link.a, link.b);
    }
    for (uint32_t i = 0; i < dynamics->awake_joints.count; i++) {
        BodyId bodies[4];
        for (int left = joint_bodies(world, dynamics->awake_joints.items[i].id, bodies);
             left-- > 0;) {
            uint32_t sim = sim_of(world, body_at(world, bodies[left]));
            if (is_awake_sim(step, sim)) unite(roots, step->joint_links.items[i].a, sim);
        }
    }
}

void sleep_still_islands(Step *step) {
    World *world = step->world;
    uint32_t *roots = step->roots.items, *is_restless = step->slots_of.items;
    link_all(step);
    memset(is_restless, 0, world->awake.count * sizeof *is_restless);
    for (uint32_t i = 0; i < world->awake.count; i++) {
        roots[i] = roots[roots[i]];
        is_restless[roots[i]] |= !(step->sweeps.items[i] & IS_DROWSY);
    }
    for (uint32_t i = 0; i < world->dynamics.awake_joints.count; i++) {
        if (joint_is_driving(world, world->dynamics.awake_joints.items[i].id))
            is_restless[roots[step->joint_links.items[i].a]] = true;
    }
    bool any = false;
    for (uint32_t i = 0; i < world->awake.count; i++) {
        if (is_restless[roots[i]]) continue;
        BodyId id = world->awake.items[i];
        Body *body = body_at(world, id), *root = body_at(world, world->awake.items[roots[i]]);
        body->next_in_island = body == root ? id : root->next_in_island;
        root->next_in_island = id;
        any = body->marked = true;
    }
    if (any) sleep_marked_bodies(world);
}
