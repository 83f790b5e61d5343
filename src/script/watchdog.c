#include "script/watchdog.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <time.h>

#define BEAT_SECONDS 0.05
#define BEATS_BEFORE_POLLING 3
#define BEATS_OF_GRACE 6

static struct {
    timer_t timer;
    bool started;
    pthread_t thread;
    double limit;
    WatchdogPoll *poll;
    lua_Hook volatile hook;
    sigjmp_buf *volatile escape; /* NULL between runs. */
    lua_State *volatile running;
    volatile sig_atomic_t beats, limited, shields, ending;
    volatile sig_atomic_t unanswered; /* Beats since the hook last let the run go on. */
} dog;

static Verdict verdict(void) {
    /* The first beat can come at once, so it does not count. */
    if (dog.limited && (dog.beats - 1) * BEAT_SECONDS >= dog.limit) return VERDICT_OVERDUE;
    return dog.poll && dog.poll() ? VERDICT_CLOSED : VERDICT_GO_ON;
}

/* This polls and jumps from a signal handler. Both are sound only because, with no shield up, the
 * thread is inside Lua or the physics, which hold no lock and share no state with the rest. */
static void last_resort(void) {
    if (dog.shields || dog.unanswered <= BEATS_OF_GRACE || !dog.escape) return;
    dog.shields++;
    Verdict result = dog.ending ? VERDICT_OVERDUE : verdict();
    dog.shields--;
    if (result != VERDICT_GO_ON) siglongjmp(*dog.escape, (int)result);
}

static void on_beat(int signal_number) {
    int saved_errno = errno;
    if (!pthread_equal(pthread_self(), dog.thread)) {
        pthread_kill(dog.thread, signal_number);
    } else if (dog.escape && ++dog.beats >= BEATS_BEFORE_POLLING) {
        dog.unanswered++;
        lua_sethook(dog.running, dog.hook, LUA_MASKCOUNT, 1);
        last_resort();
    }
    errno = saved_errno;
}

bool watchdog_start(double limit, WatchdogPoll *poll, Error *error) {
    dog.thread = pthread_self();
    dog.limit = limit;
    dog.poll = poll;
    /* SA_NODEFER leaves the signal unblocked after a jump, so a run need not save the mask. */
    struct sigaction action = {.sa_handler = on_beat, .sa_flags = SA_RESTART | SA_NODEFER};
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGVTALRM};
    struct timespec beat = {.tv_nsec = (long)(BEAT_SECONDS * 1e9)};
    dog.started = sigaction(SIGVTALRM, &action, NULL) == 0 &&
                  timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &dog.timer) == 0;
    return (dog.started &&
            timer_settime(dog.timer, 0, &(struct itimerspec){beat, beat}, NULL) == 0) ||
           error_set(error, "runtime: cannot start the watchdog: %s", strerror(errno));
}

void watchdog_stop(void) {
    if (dog.started) timer_delete(dog.timer);
    dog.started = false;
}

double watchdog_limit(void) {
    return dog.limit;
}

void watchdog_restart(bool limited) {
    dog.beats = dog.unanswered = 0;
    dog.limited = limited;
}

void watchdog_forgive(void) {
    if (!dog.ending) watchdog_restart(dog.limited);
}

void watchdog_arm(lua_Hook hook, sigjmp_buf *escape) {
    watchdog_restart(true);
    dog.shields = dog.ending = 0;
    dog.hook = hook;
    dog.escape = escape;
}

void watchdog_disarm(void) {
    dog.escape = NULL;
}

lua_State *watchdog_follow(lua_State *thread) {
    lua_State *before = dog.running;
    dog.running = thread;
    if (dog.escape && (dog.unanswered || dog.ending))
        lua_sethook(thread, dog.hook, LUA_MASKCOUNT, 1);
    return before;
}

lua_State *watchdog_running(void) {
    return dog.running;
}

Verdict watchdog_judge(void) {
    if (!dog.unanswered) return VERDICT_GO_ON; /* A hook left over from an earlier beat. */
    dog.unanswered = 0;
    dog.shields++;
    Verdict result = verdict();
    dog.shields--;
    return result;
}

void watchdog_expect_end(void) {
    dog.ending = true;
}

void watchdog_shield(void) {
    dog.shields++;
}

void watchdog_unshield(void) {
    dog.shields--;
    /* A loop that spends its time inside shields would never be caught outside one. */
    last_resort();
}
