/* The physics: worlds of bodies and joints. A script moves kinematic bodies (characters and
 * platforms), and a solver moves dynamic ones. This is the only header that other layers include.
 *
 * Units are pixels, seconds and radians. y points down, so positive angles turn clockwise. All of a
 * world's state is in its arena. The same calls give the same bits on any processor.
 *
 * Arguments are not checked here. The caller makes sure that numbers are within NUMBER_LIMIT and
 * the limits in types.h, that polygons have no `polygon_fault`, and that ids belong to things that
 * have not been removed.
 *
 * When memory runs out, a call does what it can and leaves the world valid, though an event or a
 * step may be missing. `world_take_starved` reports that this has happened. */
#pragma once

#include "physics/body.h"
#include "physics/character/move.h"
#include "physics/character/platform.h"
#include "physics/dynamics/step.h"
#include "physics/joint.h"
#include "physics/part.h"
#include "physics/query.h"
#include "physics/raycast.h"
#include "physics/types.h"
#include "physics/view.h"
#include "physics/world.h"
