/* A game's bodies, as the overlay and the trails need them. None of this changes the game. */
#pragma once

#include "bindings/physics/inspect.h"
#include "sim/game.h"

/* A body's outline in the world, apart from the body. */
typedef struct Outline {
    Vec2 centre, corners[POINT_LIMIT];
    int count; /* 0 for a circle. */
    double radius;
} Outline;

Worlds game_worlds(const Game *game);
Outline outline_of(BodyPlace body, double alpha);

/* Draws a line of `points` on the screen, whatever the canvas's zoom. */
void outline_draw(DrawList *draw_list, const Outline *outline, double points, Color color);

/* The smallest body at a point of the world, or within `reach` of it. */
BodyPlace body_under(const Game *game, Vec2 point, double reach);
