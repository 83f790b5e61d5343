#include "script/reload/journal.h"

#include "core/assert.h"
#include "script/reload/prune.h"
#include "script/reload/trace.h"
#include "script/reload/values.h"
#include "script/watchdog.h"

#include <string.h>

/* What recording costs is counted in returns that the hook has seen. A site may spend an allowance
 * in each tick. What it spends beyond that is a debt, and at the limit the site is switched off. */
#define RECORD_COST 8
#define ALLOWANCE (48L * RECORD_COST)
#define MOST_DEBT_IN_A_TICK (6000L * RECORD_COST)
#define MOST_DEBT (3 * MOST_DEBT_IN_A_TICK)

#define MOST_CALLS_IN_A_TICK 20000
#define MOST_MINOR_CALLS_IN_A_TICK 256 /* Of a block, or of a function that makes nothing. */
#define TICKS_TO_BE_ROUTINE 3
#define MOST_BARREN_TICKS 8
#define SMALLEST_PRUNED_SIZE (256UL * 1024)
#define LARGEST_SIZE (1024 * MEBIBYTE)

#define PROBE_INSTRUCTIONS 3

static OpenRecord *innermost(Journal *journal) {
    return journal->open_count ? &journal->open[journal->open_count - 1] : NULL;
}

static bool is_loading(const Journal *journal) {
    return journal->loading && lua_status(journal->loading) == LUA_OK;
}

/* A block's end is seen by stepping through the instructions of the function that it is in. */
static void choose_hook(Journal *journal, const VmFrame *running) {
    const OpenRecord *open = innermost(journal);
    int mask = open || (is_loading(journal) && journal->marks_returns) ? LUA_MASKRET : 0;
    if (open && open->site->stop && open->frame == running) mask |= LUA_MASKCOUNT;
    watchdog_share_hook(HOOK_JOURNAL, mask);
}

static bool add_bytes(Journal *journal, Arena *arena, const void *content, size_t size) {
    if (journal->size + size >= journal->byte_capacity) {
        size_t capacity = 2 * (journal->size + size) + 1;
        void *bytes = capacity > LARGEST_SIZE
                          ? NULL
                          : arena_resize(arena, journal->bytes, journal->byte_capacity, capacity);
        if (!bytes) return false;
        journal->bytes = bytes;
        journal->byte_capacity = (uint32_t)capacity;
    }
    memcpy(journal->bytes + journal->size, content, size);
    journal->size += (uint32_t)size;
    return true;
}

static bool make_room_for_record(Journal *journal, Arena *arena) {
    if (journal->count < journal->capacity) return true;
    uint32_t capacity = 2 * journal->count + 1;
    Record *records = arena_resize(arena, journal->records, journal->capacity * sizeof *records,
                                   capacity * sizeof *records);
    if (!records) return false;
    journal->records = records;
    journal->capacity = capacity;
    return true;
}

static void add_callee(Journal *journal, OpenRecord *open, uint32_t function_id) {
    for (uint32_t i = 0; i < open->callee_count; i++) {
        if (open->callees[i] == function_id) return;
    }
    if (open->callee_count < MOST_CALLEES) {
        open->callees[open->callee_count++] = function_id;
    } else {
        journal->records[open->index].calls_anything = true;
    }
}

/* Forgets the newest record, after telling its parent what it called. */
static void drop(Journal *journal, const OpenRecord *open) {
    const Record *record = &journal->records[open->index];
    OpenRecord *parent = innermost(journal);
    if (parent) {
        add_callee(journal, parent, record->function_id);
        for (uint32_t i = 0; i < open->callee_count; i++)
            add_callee(journal, parent, open->callees[i]);
        journal->records[parent->index].reads_files |= record->reads_files;
    }
    journal->size = record->values_at;
    journal->count--;
}

static void close_innermost(lua_State *L, Journal *journal, bool has_failed, uint64_t result) {
    const OpenRecord *open = &journal->open[--journal->open_count];
    Record *record = &journal->records[open->index];
    Site *site = open->site;
    record->end_stamp = script_of(L)->state->now.next_stamp;
    record->has_failed = has_failed;
    record->result = result;
    uint64_t products = record->end_stamp - record->first_stamp;
    bool has_made = products > open->child_products || record->is_fresh;
    site->has_made |= has_made;
    site->barren_calls_in_tick += !has_made;
    site->constructs |= record->is_fresh || (!site->stop && result >= record->first_stamp);
    OpenRecord *parent = innermost(journal);
    if (parent) {
        parent->child_products += products;
        journal->records[parent->index].calls += record->calls;
    }
    bool could_matter = products || record->is_fresh || (site->sets_up && !site->is_routine);
    if (!could_matter && open->index + 1 == journal->count) {
        drop(journal, open);
        return;
    }
    record->callees_at = journal->size;
    if (add_bytes(journal, script_of(L)->arena, open->callees, open->callee_count * 4UL))
        record->callee_count = open->callee_count;
}

/* Closes the records of `thread` whose frames are at `height` or above. */
static void close_above(lua_State *thread, Journal *journal, ptrdiff_t height, bool has_failed) {
    const OpenRecord *open;
    while ((open = innermost(journal)) && open->thread == thread && open->height >= height)
        close_innermost(thread, journal, has_failed, 0);
}

static uint64_t subject_of(lua_State *L, const VmFrame *frame, const Site *site) {
    const VmValue *first = frame->function + 1;
    if (!site->registers || vm_type(first) != LUA_TTABLE) return 0;
    return *arena_stamp(script_of(L)->arena, first->pointer);
}

/* By its address, since a reload gives new stamps to what loads have made. */
static uint64_t subject_fingerprint(const VmFrame *frame, const Site *site, uint64_t subject) {
    return subject ? site->key + (uintptr_t)frame->function[1].pointer * 1024 : 0;
}

/* Judges a site by the last tick in which it ran. */
static void review(Site *site, int64_t tick, uint64_t subject) {
    int64_t gap = tick - site->tick;
    site->debt +=
        site->cost_in_tick < MOST_DEBT_IN_A_TICK ? site->cost_in_tick : MOST_DEBT_IN_A_TICK;
    site->debt = site->debt > gap * ALLOWANCE ? site->debt - gap * ALLOWANCE : 0;
    bool repeats = gap == 1 && site->calls_in_tick && subject == site->subject && !site->constructs;
    site->repeated_ticks = repeats ? site->repeated_ticks + 1 : 0;
    site->barren_ticks = gap == 1 && !site->has_made ? site->barren_ticks + 1 : 0;
    site->is_routine |= site->repeated_ticks >= TICKS_TO_BE_ROUTINE;
    site->is_off = site->debt > MOST_DEBT || site->barren_ticks >= MOST_BARREN_TICKS;
    site->is_overloaded = site->debt > MOST_DEBT && site->constructs;
    site->tick = tick;
    site->subject = subject;
    site->has_made = false;
    site->cost_in_tick = site->calls_in_tick = site->barren_calls_in_tick = 0;
}

static bool may_record(lua_State *L, const Journal *journal, const Site *site) {
    int most_calls = site->stop ? MOST_MINOR_CALLS_IN_A_TICK : MOST_CALLS_IN_A_TICK;
    /* A finalizer runs with no hooks, so its record would never be closed. */
    return !script_of(L)->drawing && vm_thread(L)->hooks_allowed &&
           journal->open_count < DEEPEST_RECORD && site->calls_in_tick <= most_calls &&
           site->barren_calls_in_tick < MOST_MINOR_CALLS_IN_A_TICK;
}

static void open_record(lua_State *L, Journal *journal, const Probes *probes, Site *site,
                        uint64_t subject) {
    const VmFrame *frame = vm_thread(L)->frame->caller;
    Script *script = script_of(L);
    unsigned char values[VALUES_SIZE];
    size_t size = values_write(L, frame, site, values);
    if (!size || !make_room_for_record(journal, script->arena) ||
        !add_bytes(journal, script->arena, values, size)) {
        return;
    }
    const RunState *now = &script->state->now;
    const OpenRecord *parent = innermost(journal);
    journal->records[journal->count] = (Record){
        .first_stamp = now->next_stamp,
        .subject = subject,
        .fingerprint = values_fingerprint(L, frame, site),
        .subject_fingerprint = subject_fingerprint(frame, site, subject),
        .tick = now->tick,
        .time = now->time,
        .mouse = now->input.mouse,
        .random = now->random,
        .serial = ++journal->serial,
        .site_key = site->key,
        .layout = site->layout,
        .function_id = probes->function_id,
        .parent = parent ? (int32_t)parent->index : -1,
        .values_at = journal->size - (uint32_t)size,
        .values_size = (uint32_t)size,
        .sets_up = site->sets_up,
        .is_fresh = !site->stop && subject >= journal->tick_stamp,
    };
    OpenRecord *open = &journal->open[journal->open_count++];
    open->index = journal->count++;
    open->site = site;
    open->thread = L;
    open->frame = frame;
    open->prototype = vm_closure(frame)->prototype;
    open->height = frame->function - vm_thread(L)->stack;
    open->child_products = open->callee_count = 0;
    choose_hook(journal, NULL);
}

int journal_probe(lua_State *L) {
    Journal *journal = journal_of(L);
    Probes *probes = lua_touserdata(L, lua_upvalueindex(1));
    Site *site = &probes->sites[vm_top(L)->integer];
    const VmFrame *frame = vm_thread(L)->frame->caller;
    if (journal->trace) {
        trace_probe(L, journal->trace, values_fingerprint(L, frame, site));
        trace_probe(L, journal->trace,
                    subject_fingerprint(frame, site, subject_of(L, frame, site)));
        return 0;
    }
    if (is_loading(journal)) probes->has_run_in |= journal->activity;
    if (is_loading(journal) || journal->is_paused) return 0;
    uint64_t subject = subject_of(L, frame, site);
    if (site->tick != journal->tick && !site->is_off) review(site, journal->tick, subject);
    if (site->is_off || site->is_pure) {
        vm_closure(frame)->prototype->code[vm_position(frame) - (PROBE_INSTRUCTIONS - 1)] =
            vm_jump(PROBE_INSTRUCTIONS - 1);
        return 0;
    }
    site->calls_in_tick++;
    site->cost_in_tick += RECORD_COST;
    if (may_record(L, journal, site)) open_record(L, journal, probes, site, subject);
    return 0;
}

static void note_return(lua_State *L, Journal *journal, const VmFrame *frame) {
    OpenRecord *open = innermost(journal);
    if (open) {
        open->site->cost_in_tick++;
        journal->records[open->index].calls++;
    }
    Probes *probes = vm_is_lua_frame(frame) ? probes_of(L, vm_closure(frame)->prototype) : NULL;
    if (!probes) return;
    if (is_loading(journal)) probes->has_run_in |= journal->activity;
    if (!open || probes->seen_in == journal->records[open->index].serial) return;
    probes->seen_in = journal->records[open->index].serial;
    add_callee(journal, open, probes->function_id);
}

static uint64_t first_result(lua_State *L, const lua_Debug *event) {
    lua_Debug details = *event;
    lua_getinfo(L, "r", &details);
    if (!details.ntransfer) return 0;
    vm_push(L, vm_thread(L)->frame->function + details.ftransfer);
    return script_stamp(L, -1);
}

static void on_return(lua_State *L, Journal *journal, const lua_Debug *event) {
    const VmFrame *frame = vm_thread(L)->frame;
    const OpenRecord *open = innermost(journal);
    /* A frame above this one can only be left over from an error, which this pcall has caught. */
    if (open && open->frame != frame && !vm_is_lua_frame(frame))
        close_above(L, journal, frame->function - vm_thread(L)->stack + 1, true);
    note_return(L, journal, frame);
    while ((open = innermost(journal)) && open->frame == frame)
        close_innermost(L, journal, false, first_result(L, event));
    choose_hook(journal, frame->caller);
}

static void on_instruction(lua_State *L, Journal *journal) {
    const VmFrame *frame = vm_thread(L)->frame;
    int position = vm_position(frame);
    /* Blocks need not nest, so one that has ended takes with it those that began inside it. */
    for (int i = journal->open_count - 1; i >= 0 && journal->open[i].frame == frame; i--) {
        const OpenRecord *open = &journal->open[i];
        bool is_inside = position >= open->site->start && position < open->site->stop;
        if (!open->site->stop || is_inside || open->prototype != vm_closure(frame)->prototype)
            continue;
        while (journal->open_count > i) close_innermost(L, journal, false, 0);
    }
    choose_hook(journal, frame);
}

void journal_hook(lua_State *L, const lua_Debug *event) {
    Journal *journal = journal_of(L);
    if (!journal) return;
    if (journal->trace) {
        if (event->event == LUA_HOOKCOUNT && !journal->is_paused)
            trace_instruction(L, journal->trace);
    } else if (event->event == LUA_HOOKRET) {
        on_return(L, journal, event);
    } else if (event->event == LUA_HOOKCOUNT) {
        on_instruction(L, journal);
    }
}

static int prune_job(lua_State *L) {
    Journal *journal = journal_of(L);
    prune_by_heap(L, journal);
    return 0;
}

void journal_begin_run(lua_State *L) {
    Journal *journal = journal_of(L);
    if (!journal) return;
    while (journal->open_count) close_innermost(L, journal, true, 0);
    const RunState *now = &script_of(L)->state->now;
    journal->tick = now->tick;
    journal->tick_stamp = now->next_stamp;
    /* Pruning goes through the whole heap, so it is rarer where that is large. */
    size_t due = 2 * journal->pruned_size + arena_used(script_of(L)->arena) / 16;
    if (journal_size(journal) < due + SMALLEST_PRUNED_SIZE) return;
    journal->is_paused = true; /* A finalizer may run. */
    lua_pushcfunction(L, prune_job);
    if (lua_pcall(L, 0, 0, 0) != LUA_OK) lua_pop(L, 1);
    journal->is_paused = false;
}

void journal_thread_stopped(lua_State *L, lua_State *thread) {
    Journal *journal = journal_of(thread);
    if (!journal || journal->trace || thread == L) return;
    close_above(thread, journal, 0, lua_status(thread) > LUA_YIELD);
    /* The hook for the thread that resumed this one is chosen as that call returns. */
    choose_hook(journal, NULL);
}

void journal_note_file(lua_State *L) {
    Journal *journal = journal_of(L);
    if (journal && journal->trace) trace_file(L, journal->trace);
    if (journal && journal->open_count)
        journal->records[innermost(journal)->index].reads_files = true;
}
