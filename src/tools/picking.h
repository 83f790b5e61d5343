/* Finds the body or joint at a point, and gives rough outlines of bodies, for the overlay and the
 * trails. Nothing here changes the game or runs Lua. Positions are in the game's world. */
#pragma once

#include "bindings/physics/inspect.h"
#include "sim/game.h"

/* A circle or a convex polygon that stands for a whole body at one position. It stays valid after
 * the body has moved or gone. */
typedef struct Outline {
    Vec2 centre, corners[POINT_LIMIT];
    int count;     /* Of corners; 0 for a circle. */
    double radius; /* 0 unless it is a circle. */
} Outline;

typedef struct JointPlace {
    const World *world; /* NULL for no joint. */
    JointId id;
} JointPlace;

/* The worlds that the game has used most recently. They are valid until Lua next runs. */
Worlds game_worlds(const Game *game);

/* `alpha` interpolates between the body's position at the last tick (0) and at this one (1). */
Outline outline_of(BodyPlace body, double alpha);

/* `points` is the thickness of the line on the screen, whatever the zoom of the draw list's view.
 */
void outline_draw(DrawList *draw_list, const Outline *outline, double points, Color color);

/* Of the shapes and parts within `reach` of `point`, takes the one with the shortest perimeter, so
 * that a small body can be picked in front of a large one, and returns its body. The inside of a
 * chain does not count. If there is none, the result's world is NULL. */
BodyPlace body_under(const Game *game, Vec2 point, double reach);

/* The joint whose anchors, or the line between them, are nearest to `point` and within `reach`. */
JointPlace joint_under(const Game *game, Vec2 point, double reach, double alpha);
