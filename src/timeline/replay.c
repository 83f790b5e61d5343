#include "timeline/replay.h"

#include "base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#define MOST_WORDS 4
#define LONGEST_WORD 63

typedef struct Words {
    char word[MOST_WORDS][LONGEST_WORD + 1];
    int count;
} Words;

/* No-break and ideographic spaces come with pasted text and input methods, and look the same. */
static bool is_blank(uint32_t code) {
    return code == ' ' || code == '\t' || code == 0xa0 || code == 0x3000 || code == 0xfeff;
}

/* Splits a line into lower-case words, up to its comment. */
static bool split(const char *at, const char *end, Words *words, Error *error) {
    size_t length = 0;
    while (at < end && *at != '#') {
        const char *start = at;
        uint32_t code = utf8_next(&at, end);
        if (is_blank(code)) {
            length = 0;
            continue;
        }
        if (code < ' ') return error_set(error, "it holds a control character (code %u)", code);
        if (code == UTF8_INVALID) return error_set(error, "this is not UTF-8 text");
        if (length == 0 && words->count++ == MOST_WORDS) return error_set(error, "too many words");
        if (length + (size_t)(at - start) > LONGEST_WORD)
            return error_set(error, "a word is too long");
        char *word = words->word[words->count - 1];
        while (start < at) word[length++] = (char)tolower((unsigned char)*start++);
    }
    return true;
}

static bool parse_key(const Words *words, InputEvent *event, Error *error) {
    if (words->count < 3) return error_set(error, "'%s' needs a key, such as 'w'", words->word[1]);
    event->key = (uint8_t)key_find(words->word[2]);
    if (event->key == KEY_NONE) {
        Suggestion suggestion = key_suggest(words->word[2]);
        return suggestion_explain(&suggestion, "key", error);
    }
    if (words->count == 3) return true;
    if (event->key < KEY_PAD)
        return error_set(error, "unexpected '%s' after the key", words->word[3]);
    int64_t player;
    if (!text_to_integer(words->word[3], &player) || player < 1 || player > PLAYER_COUNT) {
        return error_set(error, "the player must be 1 to %d, not '%s'", PLAYER_COUNT,
                         words->word[3]);
    }
    event->player = (uint8_t)(player - 1);
    return true;
}

static bool parse_event(const Words *words, InputEvent *event, Error *error) {
    static const char *const verbs[] = {
        [INPUT_PRESS] = "press", [INPUT_RELEASE] = "release", [INPUT_MOUSE] = "mouse"};
    if (words->count < 2)
        return error_set(error, "expected press, release or mouse after the tick");
    Suggestion suggestion = {.wrong = words->word[1]};
    for (InputKind kind = 0; kind < sizeof verbs / sizeof *verbs; kind++) {
        suggestion_offer(&suggestion, verbs[kind]);
        if (strcmp(words->word[1], verbs[kind]) != 0) continue;
        event->kind = kind;
        if (kind != INPUT_MOUSE) return parse_key(words, event, error);
        return (text_to_number(words->word[2], &event->position.x) &&
                text_to_number(words->word[3], &event->position.y)) ||
               error_set(error, "'mouse' needs x and y, such as 'mouse 120 80.5'");
    }
    return suggestion_explain(&suggestion, "verb", error);
}

static bool parse_header(Replay *replay, const Words *words, Error *error) {
    const char *name = words->word[0];
    int64_t value;
    if (words->count != 2 || !text_to_integer(words->word[1], &value)) {
        return error_set(error, "'%s' needs one whole number", name);
    }
    if (strcmp(name, "version") == 0) {
        return value == REPLAY_VERSION ||
               error_set(error,
                         "this is a version %" PRId64 " replay; this runtime reads version %d",
                         value, REPLAY_VERSION);
    }
    if (replay->has_seed) return error_set(error, "the seed is given twice");
    replay->has_seed = true;
    replay->seed = value;
    return true;
}

static bool parse_line(Replay *replay, const char *line, const char *end, Error *error) {
    Words words = {0};
    if (!split(line, end, &words, error)) return false;
    if (words.count == 0) return true;
    const char *first = words.word[0];
    if (strcmp(first, "version") == 0 || strcmp(first, "seed") == 0) {
        return parse_header(replay, &words, error);
    }
    int64_t tick, last = input_log_last_tick(&replay->log);
    if (!text_to_integer(first, &tick) || tick < 1) {
        return error_set(error, "expected a tick from 1 up, as in '13 press w', not '%s'", first);
    }
    if (tick < last) {
        return error_set(error,
                         "tick %" PRId64 " comes after tick %" PRId64 "; ticks must be in order",
                         tick, last);
    }
    InputEvent event = {0};
    return parse_event(&words, &event, error) &&
           (input_log_add(&replay->log, tick, event) || error_set(error, "out of memory"));
}

bool replay_parse(Replay *replay, const char *name, const char *text, size_t size, Error *error) {
    *replay = (Replay){0};
    const char *end = text + size;
    for (int number = 1; text < end; number++) {
        const char *line = text, *stop = text_take_line(&text, end);
        Error cause;
        if (!parse_line(replay, line, stop, &cause)) {
            input_log_free(&replay->log);
            return error_set(error, "%s:%d: %s", name, number, cause.message);
        }
    }
    return true;
}
