/* Time is counted in beats. They come from the timer, or else from looking at the clock. */
#include "script/watchdog.h"

#include "core/assert.h"
#include "os/clock.h"
#include "os/interrupt.h"

#include <math.h>

#define BEAT_SECONDS 0.05
/* A run that is shorter than this many beats is left alone. */
#define BEATS_BEFORE_CHECKING 3
/* How long the hook may stay silent before the watchdog gives up on it. */
#define BEATS_OF_GRACE 6
/* With no timer: how often the clock is looked at. */
#define INSTRUCTIONS_PER_LOOK 1000
#define SWITCHES_PER_LOOK 64
/* How much longer than the limit an excused call may take. It may run the game's finalizers. */
#define EXCUSED_SECONDS 120

/* The timer's handler shares the fields that are volatile. */
static struct {
    volatile double limit;
    WatchdogPoll *poll;
    lua_Hook volatile hook;
    jmp_buf *volatile escape; /* NULL between runs. */
    lua_State *volatile running;
    volatile int beats;      /* Since the limit was last started. */
    volatile int unanswered; /* Beats since the hook last let the run go on. */
    volatile int shields;
    volatile int excuses;
    int beats_before_shield;    /* When the outermost shield began. */
    volatile int shared_events; /* All of events_of together. */
    int events_of[HOOK_USER_COUNT];
    volatile bool limited, ending;

    bool polling;      /* There is no timer. The fields below are used only then. */
    double started;    /* The thread's processor time when the limit was last started. */
    double next_look;  /* By clock_now, which is much cheaper to read than processor time. */
    unsigned switches; /* From one coroutine to another. */
} watchdog;

static bool is_overdue(void) {
    /* The first beat can come at once, so it does not count. */
    double limit = watchdog.limit + (watchdog.excuses ? EXCUSED_SECONDS : 0);
    return watchdog.limited && (watchdog.beats - 1) * BEAT_SECONDS >= limit;
}

static bool hook_is_silent(void) {
    return watchdog.escape && !watchdog.shields && watchdog.unanswered > BEATS_OF_GRACE;
}

static void hook_next_instruction(lua_State *thread) {
    lua_sethook(thread, watchdog.hook, watchdog.shared_events | LUA_MASKCOUNT, 1);
}

/* This is a signal handler. Lua allows lua_sethook there. */
static void on_interruption(Interruption interruption) {
    if (!watchdog.escape) return;
    if (!interruption.is_retry && ++watchdog.beats >= BEATS_BEFORE_CHECKING) {
        watchdog.unanswered++;
        hook_next_instruction(watchdog.running);
    }
    bool must_end = watchdog.ending || is_overdue();
    if (!hook_is_silent() || !(must_end || watchdog.poll)) return;
    if (!interruption.in_library) {
        /* A finalizer that loops over world:step spends very little of its time in Lua, so it can
         * take thousands of tries to catch it there. */
        interrupt_retry_soon();
    } else if (must_end) {
        interrupt_jump(*watchdog.escape, VERDICT_OVERDUE);
    } else if (interrupt_ask_helper()) {
        interrupt_jump(*watchdog.escape, VERDICT_CLOSED);
    }
}

/* Does the timer's counting where there is no timer. */
static void look_at_clock(void) {
    double now = clock_now();
    if (!watchdog.escape || now < watchdog.next_look) return;
    watchdog.next_look = now + BEAT_SECONDS;
    watchdog.beats = 1 + (int)((clock_thread_time() - watchdog.started) / BEAT_SECONDS);
    if (watchdog.beats >= BEATS_BEFORE_CHECKING) watchdog.unanswered++;
}

/* Not for the signal handler, since it calls the poll. */
static Verdict decide(void) {
    if (is_overdue()) return VERDICT_OVERDUE;
    return watchdog.poll && watchdog.poll() ? VERDICT_CLOSED : VERDICT_GO_ON;
}

void watchdog_start(double limit, WatchdogPoll *poll) {
    ASSERT(!watchdog.escape);
    watchdog.limit = limit;
    watchdog.poll = poll;
    watchdog.polling = !interrupt_start((InterruptSetup){.period = BEAT_SECONDS,
                                                         .handler = on_interruption,
                                                         .library = lua_typename(NULL, LUA_TNIL),
                                                         .question = poll});
}

void watchdog_stop(void) {
    interrupt_stop();
    watchdog.polling = false;
}

double watchdog_limit(void) {
    return watchdog.limit;
}

void watchdog_set_limit(double limit) {
    watchdog.limit = limit;
}

void watchdog_restart(bool limited) {
    watchdog.beats = watchdog.unanswered = 0;
    watchdog.limited = limited;
    if (watchdog.polling) watchdog.started = clock_thread_time();
}

void watchdog_forgive(void) {
    if (!watchdog.ending) watchdog_restart(watchdog.limited);
}

/* Counts the runtime's own work since `beats_before` as one beat at most. It must count for
 * something, or an endless loop of such work would never be stopped. */
static void discount_own_work(int beats_before) {
    if (watchdog.polling) look_at_clock();
    int excess = watchdog.beats - beats_before - 1;
    if (excess <= 0 || watchdog.ending) return;
    watchdog.beats -= excess;
    watchdog.started += excess * BEAT_SECONDS;
}

int watchdog_excuse(lua_State *L, lua_CFunction work) {
    lua_pushcfunction(L, work);
    lua_insert(L, 1);
    int beats = watchdog.beats;
    watchdog.excuses++;
    int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
    discount_own_work(beats);
    watchdog.excuses--;
    return status == LUA_OK ? lua_gettop(L) : lua_error(L);
}

void watchdog_shield(void) {
    if (watchdog.shields++ == 0) watchdog.beats_before_shield = watchdog.beats;
}

void watchdog_unshield(void) {
    ASSERT(watchdog.shields > 0);
    if (watchdog.shields == 1) discount_own_work(watchdog.beats_before_shield);
    watchdog.shields--;
    /* The timer would seldom catch a loop that spends nearly all its time inside shields. */
    if (!hook_is_silent()) return;
    Verdict verdict = watchdog.ending ? VERDICT_OVERDUE : decide();
    if (verdict != VERDICT_GO_ON) longjmp(*watchdog.escape, (int)verdict);
}

void watchdog_arm(lua_Hook hook, jmp_buf *escape) {
    ASSERT(!watchdog.escape); /* Runs do not nest. */
    watchdog_restart(true);
    watchdog.shields = watchdog.excuses = watchdog.shared_events = 0;
    for (int i = 0; i < HOOK_USER_COUNT; i++) watchdog.events_of[i] = 0;
    watchdog.ending = false;
    watchdog.hook = hook;
    watchdog_follow(watchdog.running);
    watchdog.escape = escape;
}

void watchdog_disarm(void) {
    watchdog.escape = NULL;
}

/* Sets the hook that a thread has while the watchdog is not trying to get its attention. Setting a
 * hook starts its count again, so one that is already right is left alone. */
static void rest(lua_State *thread) {
    /* Counting instructions slows Lua down, and is of no use if nothing could end the run. */
    bool counts = watchdog.polling && (watchdog.poll || !isinf(watchdog.limit));
    int events = watchdog.shared_events | (counts ? LUA_MASKCOUNT : 0);
    int count = watchdog.shared_events & LUA_MASKCOUNT ? 1 : INSTRUCTIONS_PER_LOOK;
    if (lua_gethookmask(thread) != events || (events && lua_gethookcount(thread) != count))
        lua_sethook(thread, watchdog.hook, events, count);
}

static void choose_hook(lua_State *thread) {
    if (watchdog.hook) rest(thread);
    if (watchdog.escape && (watchdog.unanswered || watchdog.ending)) hook_next_instruction(thread);
}

void watchdog_follow(lua_State *thread) {
    watchdog.running = thread;
    /* Each coroutine counts its own instructions, and short ones never reach the count. */
    if (watchdog.polling && ++watchdog.switches % SWITCHES_PER_LOOK == 0) look_at_clock();
    choose_hook(thread);
}

void watchdog_share_hook(HookUser user, int events) {
    watchdog.events_of[user] = events;
    for (int i = 0; i < HOOK_USER_COUNT; i++) events |= watchdog.events_of[i];
    if (events == watchdog.shared_events) return;
    watchdog.shared_events = events;
    if (watchdog.polling) look_at_clock();
    choose_hook(watchdog.running);
}

lua_State *watchdog_running(void) {
    return watchdog.running;
}

Verdict watchdog_judge(lua_State *thread) {
    rest(thread);
    if (watchdog.polling) look_at_clock();
    if (!watchdog.escape || !watchdog.unanswered) return VERDICT_GO_ON;
    watchdog.unanswered = 0;
    return decide();
}

void watchdog_enforce(Verdict verdict) {
    ASSERT(verdict != VERDICT_GO_ON && watchdog.escape);
    if (watchdog.polling) longjmp(*watchdog.escape, (int)verdict);
}

void watchdog_expect_end(void) {
    watchdog.ending = true;
}
