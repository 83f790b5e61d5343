/* Gives a body's own outline and each of its parts their shapes, and keeps those in step with the
 * defs. In each function, `part` is NO_PART for the body's own outline.
 *
 * A change is made in two stages, so that running out of memory changes nothing: `outline_prepare`
 * allocates, and `outline_install` cannot fail. Afterwards the caller updates the body's mass and
 * calls `body_announce`. */
#pragma once

#include "physics/geometry.h"

/* Makes the pieces of an outline, and room for them as shapes. A box or circle that `is_plain` gets
 * no geometry. False if there is no memory. */
bool outline_prepare(World *world, const OutlineDef *outline, bool is_plain);

/* Makes the prepared pieces the shapes of an outline, whose def has been stored already. The old
 * shapes keep their ids, and so their contacts, if they are as many and are still solids, or still
 * sensors. */
void outline_install(World *world, BodyId id, PartId part);

/* Copies an outline's layers and materials from its def to its shapes. */
void outline_refresh(World *world, BodyId id, PartId part);

void outline_remove(World *world, BodyId id, PartId part);

/* Whether a body with this def and no parts can do without geometry. */
bool def_is_plain(const BodyDef *def);

/* Gives geometry to a body's own shape if it has none, as it needs before it turns or gains a part.
 * False if there is no memory. */
bool body_give_geometry(World *world, BodyId id);

/* Gives a body a block of extras if it has none. False if there is no memory. */
bool body_give_extras(World *world, BodyId id);

/* A copy of `settings` and their points, with no parts. NULL if there is no memory. */
Extras *extras_create(Pool *pool, const BodyExtras *settings);

/* `extras` may be NULL. */
void extras_free(Pool *pool, Extras *extras);

/* Tells the hash, the solver, the sleepers and the sensors that a body has appeared, jumped or
 * changed. */
void body_announce(World *world, BodyId id);
