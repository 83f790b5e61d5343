#include "script/reload/prune.h"

#include "core/assert.h"
#include "script/reload/values.h"

#include <stdlib.h>
#include <string.h>

typedef enum Fate { FATE_DROPPED, FATE_KEPT_AS_PARENT, FATE_KEPT } Fate;

/* A stamp, and the record that starts with it or has it as its subject. */
typedef struct Entry {
    uint64_t stamp;
    uint32_t site_key, index;
} Entry;

/* Entries in the order of their stamps. The heap is nearly in that order too, so the last answer is
 * usually right again. */
typedef struct Index {
    Entry *entries;
    int64_t count, last_answer;
} Index;

typedef struct Census {
    const Journal *journal;
    Index starts, subjects;
    uint32_t *new_indices;
    uint8_t *fates;
    bool *subject_lives; /* For the last entry of each subject. */
} Census;

static int compare_entries(const void *first, const void *second) {
    const Entry *a = first, *b = second;
    if (a->stamp != b->stamp) return a->stamp < b->stamp ? -1 : 1;
    if (a->site_key != b->site_key) return a->site_key < b->site_key ? -1 : 1;
    return a->index < b->index ? -1 : a->index > b->index;
}

/* The place of the last entry whose stamp is `stamp` or less, or -1. */
static int64_t find(Index *index, uint64_t stamp) {
    int64_t low = index->last_answer, high = low + 1;
    if (low >= 0 && index->entries[low].stamp > stamp) low = -1;
    if (high < index->count && index->entries[high].stamp <= stamp) high = index->count;
    while (high - low > 1) {
        int64_t middle = low + (high - low) / 2;
        *(index->entries[middle].stamp <= stamp ? &low : &high) = middle;
    }
    return index->last_answer = low;
}

/* Its memory is a userdata, which it leaves on the stack. */
static Census begin_census(lua_State *L, const Journal *journal) {
    ASSERT(journal->open_count == 0);
    size_t count = journal->count, size = count * (2 * sizeof(Entry) + sizeof(uint32_t) + 2);
    Entry *entries = memset(lua_newuserdatauv(L, size, 0), 0, size);
    Census census = {journal,
                     {entries, journal->count, -1},
                     {entries + count, journal->count, -1},
                     .new_indices = (uint32_t *)(entries + 2 * count)};
    census.fates = (uint8_t *)(census.new_indices + count);
    census.subject_lives = (bool *)(census.fates + count);
    for (uint32_t i = 0; i < count; i++) {
        const Record *record = &journal->records[i];
        census.starts.entries[i] = (Entry){record->first_stamp, 0, i};
        census.subjects.entries[i] = (Entry){record->subject, record->site_key, i};
    }
    qsort(census.subjects.entries, count, sizeof(Entry), compare_entries);
    return census;
}

static void count_as_alive(Census *census, uint64_t stamp) {
    const Record *records = census->journal->records;
    int64_t maker = find(&census->starts, stamp);
    while (maker >= 0 && stamp >= records[maker].end_stamp) maker = records[maker].parent;
    if (maker >= 0) census->fates[maker] = FATE_KEPT;
    int64_t place = find(&census->subjects, stamp);
    if (place >= 0 && census->subjects.entries[place].stamp == stamp)
        census->subject_lives[place] = true;
}

static void keep_for_subjects(Census *census) {
    const Entry *entries = census->subjects.entries;
    bool lives = false;
    for (int64_t i = census->subjects.count - 1; i >= 0; i--) {
        bool is_last = i + 1 == census->subjects.count || entries[i + 1].stamp != entries[i].stamp;
        if (is_last) lives = census->subject_lives[i] || entries[i].stamp < STAMP_PLAY;
        bool is_latest = is_last || entries[i + 1].site_key != entries[i].site_key;
        const Record *record = &census->journal->records[entries[i].index];
        if (lives && (record->is_fresh || (is_latest && record->sets_up)))
            census->fates[entries[i].index] = FATE_KEPT;
    }
}

static void keep_relatives(Census *census) {
    const Journal *journal = census->journal;
    for (uint32_t i = 0; i < journal->count; i++) {
        int32_t parent = journal->records[i].parent;
        if (parent >= 0 && census->fates[parent] == FATE_KEPT) census->fates[i] = FATE_KEPT;
    }
    for (uint32_t i = journal->count; i-- > 0;) {
        int32_t parent = journal->records[i].parent;
        if (parent >= 0 && census->fates[i] && !census->fates[parent])
            census->fates[parent] = FATE_KEPT_AS_PARENT;
    }
}

static uint32_t append(unsigned char *bytes, uint32_t *size, const void *content, size_t length) {
    memcpy(bytes + *size, content, length);
    *size += (uint32_t)length;
    return *size - (uint32_t)length;
}

static void compact(Journal *journal, Arena *arena, const Census *census) {
    unsigned char *bytes = arena_alloc(arena, journal->size + 1);
    if (!bytes) return;
    uint32_t count = 0, size = 0;
    for (uint32_t i = 0; i < journal->count; i++) {
        if (census->fates[i] == FATE_DROPPED) continue;
        Record record = journal->records[i];
        if (record.parent >= 0) record.parent = (int32_t)census->new_indices[record.parent];
        record.values_at =
            append(bytes, &size, journal->bytes + record.values_at, record.values_size);
        record.callees_at = append(bytes, &size, journal->bytes + record.callees_at,
                                   record.callee_count * sizeof(uint32_t));
        census->new_indices[i] = count;
        journal->records[count++] = record;
    }
    arena_free(arena, journal->bytes);
    journal->bytes = arena_resize(arena, bytes, journal->size + 1, size + 1);
    journal->records = arena_resize(arena, journal->records, journal->capacity * sizeof(Record),
                                    (count ? count : 1) * sizeof(Record));
    journal->count = count;
    journal->capacity = count ? count : 1;
    journal->size = size;
    journal->byte_capacity = size + 1;
}

static void end_census(lua_State *L, Journal *journal, Census *census) {
    keep_for_subjects(census);
    keep_relatives(census);
    compact(journal, script_of(L)->arena, census);
    journal->pruned_size = journal_size(journal);
    lua_pop(L, 1);
    values_release_pins(L, journal);
}

void prune_by_heap(lua_State *L, Journal *journal) {
    Census census = begin_census(L, journal);
    Arena *arena = script_of(L)->arena;
    for (const VmObject *object = vm_push_newest_object(L)->older; object; object = object->older) {
        int type = object->tag & 0xf;
        if (type < LUA_TTABLE || type > LUA_TTHREAD) continue;
        uint64_t stamp = *arena_stamp(arena, object);
        if (stamp >= STAMP_PLAY) count_as_alive(&census, stamp);
    }
    lua_pop(L, 1);
    end_census(L, journal, &census);
}

void prune_by_stamps(lua_State *L, Journal *journal, int objects) {
    if (!journal->count) return;
    Census census = begin_census(L, journal);
    for (lua_pushnil(L); lua_next(L, objects); lua_pop(L, 1))
        count_as_alive(&census, (uint64_t)lua_tointeger(L, -2));
    end_census(L, journal, &census);
}
