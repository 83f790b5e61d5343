/* Parts: further outlines that are added to a body, and move with it. */
#pragma once

#include "physics/types.h"

/* The defaults, with no size. A part starts with its body's layers, materials and colour. */
PartDef part_defaults(const BodyDef *body, ShapeKind shape);

/* The id that the next part will have. */
PartId world_next_part_id(const World *world);

/* The body has fewer than PART_LIMIT parts. NO_PART if there is no memory. */
PartId part_create(World *world, BodyId body, const PartDef *def);

/* Ends the part's contacts. Its id is not reused until `world_reclaim_part` returns it. */
void part_remove(World *world, PartId id);

/* For a body that is about to be removed, and has woken what touches it. */
void parts_remove_all(World *world, BodyId body);

/* Finds a removed part that no event names any more, frees its id for reuse, and returns the id.
 * Returns NO_PART if there is none. */
PartId world_reclaim_part(World *world);

/* The pointer is valid until the next part is created, and its points until this part is next set
 * or removed. */
const PartDef *part_def(const World *world, PartId id);
BodyId part_body(const World *world, PartId id);

/* Changes a part, and wakes only what the change affects. */
void part_set(World *world, PartId id, const PartDef *def);

/* A body's parts, in creation order. Each returns NO_PART at the end. */
PartId body_first_part(const World *world, BodyId body);
PartId part_next(const World *world, PartId id);
uint32_t body_part_count(const World *world, BodyId body);

/* Moves a part to the end of its body's creation order. */
void part_make_newest(World *world, PartId id);

/* Frees what the parts hold, for a world that is being destroyed. */
void parts_free(World *world);
