#include "script/recording_match.h"

#include <lauxlib.h>

#define MANY 255        /* Counts stop here. */
#define MANY_HOLDERS 64 /* An object with more holders is too costly to leave to Lua. */
#define MOST_SEARCHES 32

typedef struct ObjectFacts {
    uint32_t hash;   /* Of its entries, and of all the objects that only it holds. */
    uint8_t holders; /* How many entries refer to it. */
    uint8_t votes;   /* How many of those agree on its candidate. */
    uint8_t weight;  /* How many objects were first reached through it, counting itself. */
    bool tagged;
} ObjectFacts;

/* Numbers of new objects. An object joins each queue at most once. */
typedef struct Queue {
    uint32_t *items;
    size_t first, count, capacity;
} Queue;

typedef struct Matcher {
    lua_State *L;
    Matching *matching;
    MatchInput input;
    ObjectFacts *facts[VERSION_COUNT];
    Queue unspread, candidates, lists, sets, worlds;
    int searches;
} Matcher;

static void queue_push(lua_State *L, Queue *queue, uint32_t item) {
    if (queue->first == queue->count) queue->first = queue->count = 0;
    if (queue->count == queue->capacity) {
        size_t size = queue->capacity * sizeof item;
        queue->capacity = 2 * queue->capacity + 64;
        queue->items = scratch_resize(L, queue->items, size, queue->capacity * sizeof item);
    }
    queue->items[queue->count++] = item;
}

/* Zero if the queue is empty. */
static uint32_t queue_pop(Queue *queue) {
    return queue->first < queue->count ? queue->items[queue->first++] : 0;
}

static uint8_t add_saturating(unsigned a, unsigned b) {
    return (uint8_t)(a + b < MANY ? a + b : MANY);
}

static uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15 + 1;
    return hash ^ hash >> 29;
}

/* With `deep` false, an object that is held in several places counts only as "some object". */
static uint64_t hash_value(const Matcher *matcher, Version version, RecordedValue value,
                           bool deep) {
    if (value.kind != VALUE_OBJECT) return mix(value.kind, value.bits);
    const ObjectFacts *facts = &matcher->facts[version][value.index];
    uint32_t match = deep ? match_of(matcher->matching, version, value.index) : 0;
    if (match) return mix(VALUE_OBJECT, version == VERSION_OLD ? value.index : match);
    return deep || facts->holders == 1 ? facts->hash : VALUE_OBJECT;
}

static uint32_t hash_entries(const Matcher *matcher, Version version, uint32_t object, bool deep) {
    RecordReader reader = record_open(matcher->matching->recordings[version], object);
    uint64_t hash = hash_value(matcher, version, reader.metatable, deep);
    for (RecordedValue key, value; record_next(&reader, &key, &value);) {
        hash = mix(hash, hash_value(matcher, version, key, deep));
        hash = mix(hash, hash_value(matcher, version, value, deep));
    }
    return (uint32_t)(hash >> 16);
}

/* Zero for a table, and for an object that only Lua may match. */
static lua_Integer tag_of(const Matcher *matcher, Version version, uint32_t object) {
    if (!matcher->facts[version][object].tagged) return 0;
    lua_rawgeti(matcher->L, matcher->input.tags[version], object);
    lua_Integer tag = lua_tointeger(matcher->L, -1);
    lua_pop(matcher->L, 1);
    return tag;
}

static void find_facts(Matcher *matcher, Version version) {
    lua_State *L = matcher->L;
    const Recording *recording = matcher->matching->recordings[version];
    ObjectFacts *facts = matcher->facts[version] =
        allocate_zeroed(L, recording->count, sizeof *facts);
    for (lua_pushnil(L); lua_next(L, matcher->input.tags[version]); lua_pop(L, 1))
        facts[lua_tointeger(L, -2)].tagged = true;
    for (uint32_t object = 1; object <= recording->count; object++) {
        RecordReader reader = record_open(recording, object);
        RecordedValue entry[2] = {reader.metatable, {0}};
        do {
            for (int i = 0; i < 2; i++) {
                if (entry[i].kind != VALUE_OBJECT) continue;
                facts[entry[i].index].holders = add_saturating(facts[entry[i].index].holders, 1);
            }
        } while (record_next(&reader, &entry[0], &entry[1]));
    }
    /* An object with one holder is numbered after it, so going backwards meets it first. */
    uint32_t *parents = recording_parents(L, recording);
    for (uint32_t object = recording->count; object >= 1; object--) {
        uint64_t tag = (uint64_t)tag_of(matcher, version, object);
        facts[object].hash = hash_entries(matcher, version, object, false) + (uint32_t)(tag >> 16);
        facts[object].weight = add_saturating(facts[object].weight, 1);
        ObjectFacts *parent = &facts[parents[object]];
        parent->weight = add_saturating(parent->weight, facts[object].weight);
    }
    scratch_resize(L, parents, 0, 0);
}

static bool look_equal(const Matcher *matcher, uint32_t old, uint32_t new) {
    return hash_entries(matcher, VERSION_OLD, old, true) ==
           hash_entries(matcher, VERSION_NEW, new, true);
}

static bool is_free(const Matcher *matcher, Version version, uint32_t object) {
    return !(matcher->matching->flags[version][object] & (FLAG_MATCHED | FLAG_CONTESTED));
}

static bool are_compatible(const Matcher *matcher, uint32_t old, uint32_t new) {
    if (!matcher->facts[VERSION_OLD][old].tagged) return !matcher->facts[VERSION_NEW][new].tagged;
    lua_Integer tag = tag_of(matcher, VERSION_OLD, old);
    return tag != 0 && tag == tag_of(matcher, VERSION_NEW, new);
}

static void accept(Matcher *matcher, uint32_t old, uint32_t new) {
    Matching *matching = matcher->matching;
    matching->partners[VERSION_OLD][old] = new;
    matching->partners[VERSION_NEW][new] = old;
    matching->flags[VERSION_OLD][old] |= FLAG_MATCHED;
    matching->flags[VERSION_NEW][new] |= FLAG_MATCHED;
    if (!(matching->flags[VERSION_OLD][old] & FLAG_SEALED))
        queue_push(matcher->L, &matcher->unspread, new);
}

static void contest(Matching *matching, Version version, uint32_t object) {
    if (matching->flags[version][object] & FLAG_MATCHED) return;
    matching->flags[version][object] |= FLAG_CONTESTED;
    matching->flags[!version][matching->partners[version][object]] |= FLAG_CONTESTED;
}

/* Two matched objects hold these values under the same key. Unless `trusted`, that is not reason
 * enough for a match, because the key is a number that an edit may have shifted. */
static void vote(Matcher *matcher, RecordedValue old_value, RecordedValue new_value, bool trusted) {
    if (old_value.kind != VALUE_OBJECT || new_value.kind != VALUE_OBJECT) return;
    Matching *matching = matcher->matching;
    uint32_t old = old_value.index, new = new_value.index;
    if (match_of(matching, VERSION_OLD, old) || match_of(matching, VERSION_NEW, new)) return;
    if (!are_compatible(matcher, old, new)) return;
    uint32_t *old_partner = &matching->partners[VERSION_OLD][old];
    uint32_t *new_partner = &matching->partners[VERSION_NEW][new];
    if ((*old_partner && *old_partner != new) || (*new_partner && *new_partner != old)) {
        contest(matching, VERSION_OLD, old);
        contest(matching, VERSION_NEW, new);
        return;
    }
    *old_partner = new;
    *new_partner = old;
    ObjectFacts *facts = &matcher->facts[VERSION_NEW][new];
    facts->votes = add_saturating(facts->votes, 1);
    if (trusted && facts->votes == facts->holders && facts->votes < MANY &&
        facts->votes == matcher->facts[VERSION_OLD][old].holders) {
        accept(matcher, old, new);
    } else if (facts->votes == 1) {
        queue_push(matcher->L, &matcher->candidates, new);
    }
}

static bool has_hash(const Matcher *matcher, Version version, uint32_t hash) {
    for (uint32_t object = 1; object <= matcher->matching->recordings[version]->count; object++) {
        if (matcher->facts[version][object].hash == hash) return true;
    }
    return false;
}

/* Decides on a candidate that some of its holders have not voted for. */
static void decide(Matcher *matcher, uint32_t new) {
    uint32_t old = matcher->matching->partners[VERSION_NEW][new];
    if (!is_free(matcher, VERSION_NEW, new) || !is_free(matcher, VERSION_OLD, old)) return;
    const ObjectFacts *was = &matcher->facts[VERSION_OLD][old],
                      *now = &matcher->facts[VERSION_NEW][new];
    bool sure = look_equal(matcher, old, new);
    if (!sure && (now->weight == MANY || now->holders > MANY_HOLDERS)) {
        /* If both still exist unedited, then the holder has been pointed at another object. */
        sure = was->hash == now->hash || ++matcher->searches > MOST_SEARCHES ||
               !has_hash(matcher, VERSION_NEW, was->hash) ||
               !has_hash(matcher, VERSION_OLD, now->hash);
    }
    if (sure) accept(matcher, old, new);
}

/* Reads past the items, and returns how many of them are objects. */
static uint32_t skip_items(RecordReader *reader) {
    uint32_t objects = 0;
    for (RecordedValue key, value; reader->items && record_next(reader, &key, &value);)
        objects += value.kind == VALUE_OBJECT;
    return objects;
}

static bool next_field(RecordReader *reader, RecordedValue *key, RecordedValue *value) {
    return reader->fields && record_next(reader, key, value);
}

/* Votes for what a matched pair holds under equal keys, and queues its items and members. */
static void spread(Matcher *matcher, uint32_t new) {
    RecordReader starts[VERSION_COUNT];
    open_pair(matcher->matching, new, starts);
    RecordReader was = starts[VERSION_OLD], now = starts[VERSION_NEW];
    vote(matcher, was.metatable, now.metatable, true);
    uint32_t old_objects = skip_items(&was), new_objects = skip_items(&now);
    RecordedValue old_key = {0}, old_value = {0}, new_key = {0}, new_value = {0};
    bool numbered = false;
    bool more_old = next_field(&was, &old_key, &old_value);
    bool more_new = next_field(&now, &new_key, &new_value);
    while (more_old || more_new) {
        int order = !more_new ? -1 : !more_old ? 1 : value_order(old_key, new_key);
        bool is_number = (order < 0 ? old_key : new_key).kind == VALUE_INTEGER;
        numbered = numbered || is_number;
        if (order == 0) vote(matcher, old_value, new_value, !is_number);
        if (order <= 0) more_old = next_field(&was, &old_key, &old_value);
        if (order >= 0) more_new = next_field(&now, &new_key, &new_value);
    }
    if (was.members && now.members) queue_push(matcher->L, &matcher->sets, new);
    if (!old_objects || !new_objects) return;

    /* A row with plain values that has kept its length is a grid or a tuple, and not a list. */
    uint32_t length = now.items_read;
    bool is_row = was.items_read == length && (old_objects < length || new_objects < length);
    if (!numbered && !is_row) {
        bool is_world = matcher->matching->flags[VERSION_NEW][new] & FLAG_WORLD;
        queue_push(matcher->L, is_world ? &matcher->worlds : &matcher->lists, new);
        return;
    }
    while (starts[VERSION_OLD].items && starts[VERSION_NEW].items) {
        record_next(&starts[VERSION_OLD], &old_key, &old_value);
        record_next(&starts[VERSION_NEW], &new_key, &new_value);
        vote(matcher, old_value, new_value, !numbered);
    }
}

static bool may_align(const Matcher *matcher, const Sequences *items, uint32_t old, uint32_t new) {
    const Matching *matching = matcher->matching;
    uint32_t old_partner = matching->partners[VERSION_OLD][old];
    if (!is_free(matcher, VERSION_OLD, old) || !is_free(matcher, VERSION_NEW, new)) return false;
    if (old_partner != new && (old_partner || matching->partners[VERSION_NEW][new])) return false;
    if (items->of_world &&
        matcher->facts[VERSION_OLD][old].holders + matcher->facts[VERSION_NEW][new].holders > 2)
        return false;
    return are_compatible(matcher, old, new);
}

/* Matches two items if they are equal. Also true if they had been matched before. */
static bool align_equal(Matcher *matcher, const Sequences *items, uint32_t i, uint32_t j) {
    uint32_t old = items->objects[VERSION_OLD][i], new = items->objects[VERSION_NEW][j];
    if (match_of(matcher->matching, VERSION_OLD, old) == new) return true;
    if (!may_align(matcher, items, old, new) || !look_equal(matcher, old, new)) return false;
    accept(matcher, old, new);
    return true;
}

/* A bit for each entry in which two objects differ. All bits are set if their keys differ. */
static uint64_t differing_entries(const Matcher *matcher, uint32_t old, uint32_t new) {
    RecordReader was = record_open(matcher->matching->recordings[VERSION_OLD], old);
    RecordReader now = record_open(matcher->matching->recordings[VERSION_NEW], new);
    uint64_t bits = 0;
    RecordedValue old_key = {0}, old_value = {0}, new_key = {0}, new_value = {0};
    for (unsigned entry = 0;; entry++) {
        bool more = record_next(&was, &old_key, &old_value);
        if (more != record_next(&now, &new_key, &new_value)) return UINT64_MAX;
        if (!more) return bits;
        if (value_order(old_key, new_key) != 0) return UINT64_MAX;
        if (hash_value(matcher, VERSION_OLD, old_value, true) !=
            hash_value(matcher, VERSION_NEW, new_value, true))
            bits |= (uint64_t)1 << entry % 63;
    }
}

/* Whether the game's list still has this item in this place. If not, Lua must decide whether
 * what the source has there is an edit to it or something new. */
static bool is_in_place(const Matcher *matcher, uint32_t list, uint32_t place, uint32_t item) {
    lua_State *L = matcher->L;
    if (lua_rawgeti(L, matcher->input.live_objects, list) == LUA_TTABLE) {
        lua_rawgeti(L, -1, place + 1);
    } else {
        lua_pushnil(L);
    }
    lua_rawgeti(L, matcher->input.live_objects, item);
    bool same = lua_rawequal(L, -1, -2);
    lua_pop(L, 3);
    return same;
}

/* Matches the edited items from `first` up to `end` by their places, when there is too much in
 * the list to leave to Lua. That is right if all were edited in the same entries, and if moving
 * them by one place would not fit better. */
static void align_edited(Matcher *matcher, const Sequences *items, uint32_t list, uint32_t first,
                         uint32_t end) {
    const uint32_t *olds = items->objects[VERSION_OLD], *news = items->objects[VERSION_NEW];
    if (matcher->facts[VERSION_OLD][list].weight < MANY) return;
    uint64_t edited = differing_entries(matcher, olds[first], news[first]);
    if (end - first == 1) {
        if (!is_in_place(matcher, list, first, olds[first])) return;
    } else if (end - first < MANY || edited == UINT64_MAX ||
               (edited & ~differing_entries(matcher, olds[first], news[first + 1])) ||
               (edited & ~differing_entries(matcher, olds[first + 1], news[first]))) {
        return;
    }
    for (uint32_t i = first; i < end; i++) {
        if (match_of(matcher->matching, VERSION_OLD, olds[i]) == news[i]) continue;
        if (!may_align(matcher, items, olds[i], news[i])) continue;
        if (differing_entries(matcher, olds[i], news[i]) != edited) return;
        accept(matcher, olds[i], news[i]);
    }
}

/* Matches equal items that are at the same distance from either end. */
static void align(Matcher *matcher, uint32_t new, bool keys) {
    Sequences items = read_sequences(matcher->L, matcher->matching, new, keys);
    uint32_t first = 0, old_end = items.counts[VERSION_OLD], new_end = items.counts[VERSION_NEW];
    while (first < old_end && first < new_end && align_equal(matcher, &items, first, first))
        first++;
    while (first < old_end && first < new_end &&
           align_equal(matcher, &items, old_end - 1, new_end - 1)) {
        old_end--;
        new_end--;
    }
    if (old_end == new_end && first < new_end) {
        for (uint32_t i = first + 1; i < new_end; i++) align_equal(matcher, &items, i, i);
        uint32_t old = matcher->matching->partners[VERSION_NEW][new];
        if (!keys) align_edited(matcher, &items, old, first, new_end);
    }
    free_sequences(matcher->L, &items);
}

static void vote_for_member(void *matcher, RecordedValue old, RecordedValue new) {
    vote(matcher, old, new, true);
}

/* Does the most certain piece of work that is left. False if there is none. */
static bool match_step(Matcher *matcher) {
    Queue *queues[] = {&matcher->unspread, &matcher->candidates, &matcher->lists, &matcher->sets,
                       &matcher->worlds};
    for (size_t i = 0; i < sizeof queues / sizeof queues[0]; i++) {
        uint32_t new = queue_pop(queues[i]);
        if (!new) continue;
        if (queues[i] == &matcher->unspread) {
            spread(matcher, new);
        } else if (queues[i] == &matcher->candidates) {
            decide(matcher, new);
        } else {
            bool keys = queues[i] == &matcher->sets;
            align(matcher, new, keys);
            if (keys) join_members(matcher->L, matcher->matching, new, vote_for_member, matcher);
        }
        return true;
    }
    return false;
}

void matching_run(lua_State *L, Matching *matching, MatchInput input) {
    Matcher matcher = {.L = L, .matching = matching, .input = input};
    for (Version version = 0; version < VERSION_COUNT; version++) find_facts(&matcher, version);
    for (lua_pushnil(L); lua_next(L, input.known); lua_pop(L, 1))
        accept(&matcher, (uint32_t)lua_tointeger(L, -2), (uint32_t)lua_tointeger(L, -1));
    while (match_step(&matcher)) continue;
    void *blocks[] = {matcher.facts[VERSION_OLD], matcher.facts[VERSION_NEW],
                      matcher.unspread.items,     matcher.candidates.items,
                      matcher.lists.items,        matcher.sets.items,
                      matcher.worlds.items};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) scratch_resize(L, blocks[i], 0, 0);
}
