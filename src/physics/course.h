/* Finds the contact of two bodies of which at least one turns in a step. */
#pragma once

#include "physics/step.h"

/* How a shape is to move in a step. */
typedef struct Course {
    Shape shape; /* Where it starts, at the angle that it has at `posed`. */
    double posed;
    Vec2 centre; /* What it turns about, at the start. */
    Vec2 path;
    double turn;
    double reach; /* From the centre to the farthest corner; zero if turning changes nothing. */
    double girth;
} Course;

void course_of_flier(const World *world, const Flier *flier, Course *course);

/* Of a static or kinematic body, which starts as `shape` but for its angle. */
void course_of_fixed(const Body *body, Shape shape, Vec2 path, Course *course);

/* Where they first touch; or come within `margin`, if that leaves their paths alone. False if they
 * do neither. At least one is no circle. */
bool courses_meet(const Course *a, const Course *b, double margin, Meeting *meeting);

/* Makes a meeting over, as one with the face of b that has this normal. False if there is none. */
bool courses_meet_on_face(const Course *a, const Course *b, Vec2 normal, Meeting *meeting);

/* The meeting on a plane, for shapes of which only circles turn. */
void courses_meet_on_plane(const Course *a, const Course *b, const Contact *contact,
                           Meeting *meeting);

/* Restates a meeting for the solver. */
void courses_lever(const Course *a, const Course *b, const Meeting *meeting, Leverage *leverage);
