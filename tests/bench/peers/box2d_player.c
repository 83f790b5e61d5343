/* Plays in Box2D the commands that rigid/recorded_stage.lua writes, and prints what rigid.lua does.
 * Each line of the input is a command's name and its numbers. Settings are those of Box2D's own
 * benchmark program: the defaults, one worker and four substeps. */
#if __has_include(<box2d/id.h>)
#include <box2d/box2d.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { BODY_LIMIT = 100000, NUMBER_LIMIT = 4096, LINE_LIMIT = 32 * NUMBER_LIMIT };
enum { CATEGORY_PLAIN = 1, CATEGORY_GROUPED = 2 };

static b2WorldId world;
static b2BodyId ground, bodies[BODY_LIMIT];
static int body_count;
static b2ShapeDef material;
static clock_t started;

/* The numbers of the current command. */
static float numbers[NUMBER_LIMIT];
static int number_count;

static b2Vec2 point_at(int index) {
    return (b2Vec2){numbers[index], numbers[index + 1]};
}

static b2BodyId body_at(int index) {
    return numbers[index] < 0 ? ground : bodies[(int)numbers[index]];
}

static void make_world(void) {
    b2WorldDef def = b2DefaultWorldDef();
    def.gravity.y = -numbers[0];
    def.enableSleep = numbers[1] != 0;
    def.workerCount = 1;
    world = b2CreateWorld(&def);
    b2BodyDef fixed = b2DefaultBodyDef();
    ground = b2CreateBody(world, &fixed);
}

static void make_body(void) {
    b2BodyDef def = b2DefaultBodyDef();
    def.type = (b2BodyType)numbers[0];
    def.position = point_at(1);
    def.rotation = (b2Rot){cosf(numbers[3]), sinf(numbers[3])};
    def.linearVelocity = point_at(4);
    def.angularVelocity = numbers[6];
    def.linearDamping = numbers[7];
    if (body_count == BODY_LIMIT) exit(EXIT_FAILURE);
    bodies[body_count++] = b2CreateBody(world, &def);
}

static void set_material(void) {
    int group = (int)numbers[3];
    material = b2DefaultShapeDef();
    material.density = numbers[0];
    material.material.friction = numbers[1];
    material.material.restitution = numbers[2];
    material.filter.categoryBits = group ? CATEGORY_GROUPED : CATEGORY_PLAIN;
    if (group > 0) material.filter.groupIndex = -group;
    if (group < 0) material.filter.maskBits = CATEGORY_PLAIN;
}

static void add_circle(void) {
    b2CreateCircleShape(bodies[body_count - 1], &material, &(b2Circle){{0, 0}, numbers[0]});
}

static void add_box(void) {
    b2Polygon box = b2MakeOffsetBox(numbers[2] / 2, numbers[3] / 2, point_at(0), b2Rot_identity);
    b2CreatePolygonShape(bodies[body_count - 1], &material, &box);
}

static void add_capsule(void) {
    float radius = fminf(numbers[2], numbers[3]) / 2;
    b2Vec2 end = {numbers[2] / 2 - radius, numbers[3] / 2 - radius};
    b2CreateCapsuleShape(bodies[body_count - 1], &material, &(b2Capsule){b2Neg(end), end, radius});
}

static void add_polygon(void) {
    b2Vec2 points[B2_MAX_POLYGON_VERTICES];
    for (int i = 0; i < number_count; i += 2) points[i / 2] = point_at(i);
    b2Hull hull = b2ComputeHull(points, number_count / 2);
    b2Polygon polygon = b2MakePolygon(&hull, 0);
    b2CreatePolygonShape(bodies[body_count - 1], &material, &polygon);
}

static void make_chain(void) {
    static b2Vec2 padded[NUMBER_LIMIT / 2 + 2];
    b2Vec2 *points = padded + 1;
    int count = number_count / 2 - 1;
    for (int i = 0; i < count; i++) points[i] = point_at(2 + 2 * i);
    /* The first and last edges of Box2D's open chains are not solid, so add one at each end. */
    points[-1] = b2Lerp(points[1], points[0], 2);
    points[count] = b2Lerp(points[count - 2], points[count - 1], 2);
    b2ChainDef def = b2DefaultChainDef();
    def.isLoop = numbers[1] != 0;
    def.points = def.isLoop ? points : padded;
    def.count = def.isLoop ? count : count + 2;
    def.materials = &(b2SurfaceMaterial){.friction = numbers[0]};
    b2CreateChain(ground, &def);
}

/* Where each of a joint's numbers is. */
enum { A, B, AX, AY, BX, BY, MIN, MAX, MOTOR_SPEED, MAX_TORQUE, HERTZ, DAMPING };

/* Both frames point along `angle` in the world, so the joint's own angle starts at zero. */
static void place_joint(b2JointDef *def, float angle) {
    b2Rot axis = {cosf(angle), sinf(angle)};
    def->bodyIdA = body_at(A);
    def->bodyIdB = body_at(B);
    def->localFrameA =
        b2InvMulTransforms(b2Body_GetTransform(def->bodyIdA), (b2Transform){point_at(AX), axis});
    def->localFrameB =
        b2InvMulTransforms(b2Body_GetTransform(def->bodyIdB), (b2Transform){point_at(BX), axis});
}

static void make_hinge(void) {
    b2RevoluteJointDef def = b2DefaultRevoluteJointDef();
    place_joint(&def.base, 0);
    def.enableLimit = numbers[MIN] < numbers[MAX];
    def.lowerAngle = numbers[MIN];
    def.upperAngle = numbers[MAX];
    def.enableMotor = numbers[MAX_TORQUE] > 0;
    def.motorSpeed = numbers[MOTOR_SPEED];
    def.maxMotorTorque = numbers[MAX_TORQUE];
    def.enableSpring = numbers[HERTZ] > 0;
    def.hertz = numbers[HERTZ];
    def.dampingRatio = numbers[DAMPING];
    b2CreateRevoluteJoint(world, &def);
}

static void make_wheel(void) {
    b2WheelJointDef def = b2DefaultWheelJointDef();
    place_joint(&def.base, B2_PI / 2);
    def.enableMotor = numbers[MAX_TORQUE] > 0;
    def.motorSpeed = numbers[MOTOR_SPEED];
    def.maxMotorTorque = numbers[MAX_TORQUE];
    def.hertz = numbers[HERTZ];
    def.dampingRatio = numbers[DAMPING];
    b2CreateWheelJoint(world, &def);
}

static void make_weld(void) {
    b2WeldJointDef def = b2DefaultWeldJointDef();
    place_joint(&def.base, 0);
    b2CreateWeldJoint(world, &def);
}

static void make_rod(void) {
    b2DistanceJointDef def = b2DefaultDistanceJointDef();
    place_joint(&def.base, 0);
    def.length = b2Distance(point_at(AX), point_at(BX));
    b2CreateDistanceJoint(world, &def);
}

static void set_velocity(void) {
    b2Body_SetLinearVelocity(body_at(0), point_at(1));
}

static void remove_body(void) {
    b2DestroyBody(body_at(0));
    bodies[(int)numbers[0]] = b2_nullBodyId;
}

static void step(void) {
    b2World_Step(world, 1.0F / 60, 4);
}

static void start_timing(void) {
    puts("start");
    fflush(stdout);
    started = clock();
}

static void stop_timing(void) {
    printf("seconds %.9f\n", (double)(clock() - started) / CLOCKS_PER_SEC);
    fflush(stdout);
}

static void print_states(void) {
    for (int i = 0; i < body_count; i++) {
        if (B2_IS_NULL(bodies[i]) || b2Body_GetType(bodies[i]) != b2_dynamicBody) continue;
        b2Vec2 at = b2Body_GetWorldCenter(bodies[i]);
        b2Vec2 velocity = b2Body_GetLinearVelocity(bodies[i]);
        b2Rot rotation = b2Body_GetRotation(bodies[i]);
        printf("%.9g %.9g %.9g %.9g %.9g\n", at.x, at.y, velocity.x, velocity.y,
               atan2f(rotation.s, rotation.c));
    }
}

static const struct {
    const char *name;
    void (*run)(void);
} commands[] = {
    {"step", step},           {"world", make_world},      {"body", make_body},
    {"circle", add_circle},   {"material", set_material}, {"box", add_box},
    {"capsule", add_capsule}, {"polygon", add_polygon},   {"chain", make_chain},
    {"hinge", make_hinge},    {"wheel", make_wheel},      {"weld", make_weld},
    {"rod", make_rod},        {"velocity", set_velocity}, {"remove", remove_body},
    {"start", start_timing},  {"stop", stop_timing},      {"states", print_states},
};

int main(void) {
    static char line[LINE_LIMIT];
    while (fgets(line, sizeof line, stdin)) {
        const char *name = strtok(line, " \n");
        number_count = 0;
        for (char *word; number_count < NUMBER_LIMIT && (word = strtok(NULL, " \n"));)
            numbers[number_count++] = strtof(word, NULL);
        size_t i = 0;
        while (strcmp(commands[i].name, name) != 0)
            if (++i == sizeof commands / sizeof *commands) return EXIT_FAILURE;
        commands[i].run();
    }
    return EXIT_SUCCESS;
}
#endif
