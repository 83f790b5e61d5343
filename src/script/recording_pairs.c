#include "script/recording_pairs.h"

#include <stdlib.h>

void *allocate_zeroed(lua_State *L, size_t count, size_t size) {
    return memset(scratch_resize(L, NULL, 0, (count + 1) * size), 0, (count + 1) * size);
}

uint32_t *recording_parents(lua_State *L, const Recording *recording) {
    uint32_t *parents = allocate_zeroed(L, recording->count, sizeof *parents);
    for (uint32_t object = 1; object <= recording->count; object++) {
        RecordReader reader = record_open(recording, object);
        RecordedValue entry[2] = {reader.metatable, {0}};
        do {
            for (int i = 0; i < 2; i++) {
                uint32_t child = entry[i].kind == VALUE_OBJECT ? entry[i].index : 0;
                if (child > object && !parents[child]) parents[child] = object;
            }
        } while (record_next(&reader, &entry[0], &entry[1]));
    }
    return parents;
}

void open_pair(const Matching *matching, uint32_t new, RecordReader readers[VERSION_COUNT]) {
    readers[VERSION_OLD] =
        record_open(matching->recordings[VERSION_OLD], matching->partners[VERSION_NEW][new]);
    readers[VERSION_NEW] = record_open(matching->recordings[VERSION_NEW], new);
}

Sequences read_sequences(lua_State *L, const Matching *matching, uint32_t new, bool keys) {
    Sequences sequences = {.of_world = matching->flags[VERSION_NEW][new] & FLAG_WORLD};
    RecordReader readers[VERSION_COUNT];
    open_pair(matching, new, readers);
    for (Version version = 0; version < VERSION_COUNT; version++) {
        RecordReader *reader = &readers[version];
        uint32_t *objects = allocate_zeroed(L, keys ? reader->members : reader->items, sizeof new);
        for (RecordedValue key, value;
             (keys || reader->items) && record_next(reader, &key, &value);) {
            if (keys) value = key;
            if (value.kind == VALUE_OBJECT) objects[sequences.counts[version]++] = value.index;
        }
        sequences.objects[version] = objects;
    }
    return sequences;
}

void free_sequences(lua_State *L, Sequences *sequences) {
    for (Version version = 0; version < VERSION_COUNT; version++)
        scratch_resize(L, sequences->objects[version], 0, 0);
}

typedef struct Member {
    uint32_t key; /* The number of an old object. */
    RecordedValue value;
} Member;

static int compare_members(const void *a, const void *b) {
    uint32_t first = ((const Member *)a)->key, second = ((const Member *)b)->key;
    return (first > second) - (first < second);
}

static bool values_match(const Matching *matching, RecordedValue old, RecordedValue new) {
    if (old.kind != VALUE_OBJECT || new.kind != VALUE_OBJECT) return value_order(old, new) == 0;
    return match_of(matching, VERSION_OLD, old.index) == new.index;
}

bool join_members(lua_State *L, const Matching *matching, uint32_t new, MemberVisitor *visit,
                  void *context) {
    RecordReader readers[VERSION_COUNT];
    open_pair(matching, new, readers);
    bool same = readers[VERSION_OLD].members == readers[VERSION_NEW].members;
    Member *members = allocate_zeroed(L, readers[VERSION_OLD].members, sizeof *members);
    size_t count = 0;
    RecordedValue key, value;
    while (record_next(&readers[VERSION_OLD], &key, &value)) {
        if (key.kind == VALUE_OBJECT) members[count++] = (Member){key.index, value};
    }
    qsort(members, count, sizeof *members, compare_members);
    while (record_next(&readers[VERSION_NEW], &key, &value)) {
        if (key.kind != VALUE_OBJECT) continue;
        Member wanted = {.key = match_of(matching, VERSION_NEW, key.index)};
        const Member *old = bsearch(&wanted, members, count, sizeof *members, compare_members);
        if (old && visit) visit(context, old->value, value);
        same = same && old && values_match(matching, old->value, value);
    }
    scratch_resize(L, members, 0, 0);
    return same;
}

typedef enum Likeness { SAME_ENTRIES, OTHER_PLAIN_VALUES, OTHER_ENTRIES } Likeness;

static Likeness compare_entries(lua_State *L, const Matching *matching, uint32_t new) {
    RecordReader readers[VERSION_COUNT], *was = &readers[VERSION_OLD], *now = &readers[VERSION_NEW];
    open_pair(matching, new, readers);
    if (was->items != now->items || was->fields != now->fields || was->members != now->members ||
        !values_match(matching, was->metatable, now->metatable))
        return OTHER_ENTRIES;
    Likeness likeness = SAME_ENTRIES;
    RecordedValue old_key = {0}, old_value = {0}, new_key = {0}, new_value = {0};
    while (now->items || now->fields) {
        record_next(was, &old_key, &old_value);
        record_next(now, &new_key, &new_value);
        if (value_order(old_key, new_key) != 0) return OTHER_ENTRIES;
        if (values_match(matching, old_value, new_value)) continue;
        if (old_value.kind == VALUE_OBJECT || new_value.kind == VALUE_OBJECT ||
            new_key.kind != VALUE_CONSTANT)
            return OTHER_ENTRIES;
        likeness = OTHER_PLAIN_VALUES;
    }
    return now->members == 0 || join_members(L, matching, new, NULL, NULL) ? likeness
                                                                           : OTHER_ENTRIES;
}

static void show(Matching *matching, Version version, uint32_t object) {
    matching->flags[version][object] |= FLAG_SHOWN;
    matching->flags[!version][match_of(matching, version, object)] |= FLAG_SHOWN;
}

/* Lua aligns unmatched items by the matched ones on either side of them, so it must see those. */
static void show_neighbours(lua_State *L, Matching *matching, uint32_t new) {
    Sequences items = read_sequences(L, matching, new, false);
    for (Version version = 0; version < VERSION_COUNT; version++) {
        const uint32_t *objects = items.objects[version];
        for (uint32_t i = 0; i < items.counts[version]; i++) {
            if (match_of(matching, version, objects[i])) continue;
            if (i > 0) show(matching, version, objects[i - 1]);
            if (i + 1 < items.counts[version]) show(matching, version, objects[i + 1]);
        }
    }
    free_sequences(L, &items);
}

void matching_mark_differences(lua_State *L, Matching *matching, MayRetune *may_retune,
                               lua_Integer most_shown) {
    for (Version version = 0; version < VERSION_COUNT; version++) {
        for (uint32_t object = 1; object <= matching->recordings[version]->count; object++) {
            bool matched = match_of(matching, version, object) != 0;
            if (!matched || matching->flags[version][object] & FLAG_SHOWN)
                show(matching, version, object);
            if (version == VERSION_OLD || !matched) continue;
            Likeness likeness = compare_entries(L, matching, object);
            if (likeness == SAME_ENTRIES) continue;
            if (likeness == OTHER_PLAIN_VALUES && --most_shown < 0 &&
                may_retune(L, matching, object)) {
                matching->flags[version][object] |= FLAG_RETUNED;
                continue;
            }
            show(matching, version, object);
            if (record_open(matching->recordings[version], object).items > 0)
                show_neighbours(L, matching, object);
        }
    }
}
