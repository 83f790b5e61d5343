#include "sim/replay/replay.h"

#include "assets/file.h"
#include "core/list.h"
#include "sim/replay/event_syntax.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define LATEST_TIME ((int64_t)1 << 40)

const char *const header_field_names[HEADER_KIND_COUNT] = {"argument", "source", "save", "saves"};

typedef struct Parser {
    Replay *replay;
    Lexer lexer;
    bool ended;
} Parser;

static bool read_hash(Lexer *lexer, uint64_t *hash, Error *error) {
    Token token;
    if (!lexer_next_token(lexer, &token, error)) return false;
    if (strlen(token.text) != 16 || strspn(token.text, "0123456789abcdef") != 16)
        return error_set(error, "expected 16 hexadecimal digits, not '%s'", token.text);
    *hash = strtoull(token.text, NULL, 16);
    return true;
}

static bool read_names(Lexer *lexer, Bytes *names, Error *error) {
    bool good = bytes_append(names, "", 0) || error_set(error, "out of memory");
    while (good && lexer_has_more(lexer)) {
        if (*lexer->at != '"') return error_set(error, "'saves' needs each name in double quotes");
        Bytes name;
        good = lexer_read_string(lexer, &name, error) &&
               (bytes_append(names, name.data, name.size + 1) || error_set(error, "out of memory"));
        bytes_free(&name);
    }
    return good;
}

static bool read_header_field(Parser *parser, HeaderFieldKind kind, Error *error) {
    Replay *replay = parser->replay;
    Lexer *lexer = &parser->lexer;
    HeaderField *header_fields =
        list_grown(replay->header_fields, replay->header_field_count, sizeof *header_fields);
    if (!header_fields) return error_set(error, "out of memory");
    replay->header_fields = header_fields;
    HeaderField *field = &header_fields[replay->header_field_count++];
    *field = (HeaderField){.kind = kind};
    if (kind == HEADER_SAVES) return read_names(lexer, &field->text, error);
    if (!lexer_has_more(lexer))
        return error_set(error, "'%s' needs a string", header_field_names[kind]);
    return lexer_read_string(lexer, &field->name, error) &&
           (kind != HEADER_SOURCE || read_hash(lexer, &field->hash, error)) &&
           (kind != HEADER_SAVE || !lexer_has_more(lexer) ||
            lexer_read_string(lexer, &field->text, error));
}

static bool read_once(bool *given, int64_t *place, int64_t value, const char *name, Error *error) {
    if (*given) return error_set(error, "the %s is given twice", name);
    *given = true;
    *place = value;
    return true;
}

static bool read_setting(Parser *parser, const char *name, Error *error) {
    Replay *replay = parser->replay;
    Token token;
    int64_t value;
    if (!lexer_next_token(&parser->lexer, &token, error)) return false;
    if (strcmp(name, "runtime") == 0) {
        snprintf(replay->runtime, sizeof replay->runtime, "%s", token.text);
        return token.text[0] || error_set(error, "'runtime' needs a version, such as 1.2.0");
    }
    if (!text_to_integer(token.text, &value))
        return error_set(error, "'%s' needs one whole number", name);
    if (strcmp(name, "seed") == 0)
        return read_once(&replay->has_seed, &replay->seed, value, name, error);
    if (strcmp(name, "version") == 0) {
        return (value >= 1 && value <= REPLAY_VERSION) ||
               error_set(error,
                         "this is a version %" PRId64
                         " replay; this runtime reads up to version %d",
                         value, REPLAY_VERSION);
    }
    if (value < 0 || value > LATEST_TIME) return error_set(error, "'%s' is out of range", name);
    if (strcmp(name, "time") == 0)
        return read_once(&replay->has_time, &replay->time, value, name, error);
    if (value < replay->edited) replay->edited = value;
    return true;
}

static bool read_label(Parser *parser, Error *error) {
    InputEvent event;
    if (!event_syntax_read_label(&parser->lexer, &event, error)) return false;
    memcpy(parser->replay->layout.labels[event.key], event.text, LAYOUT_LABEL_SIZE);
    return true;
}

static bool read_check(Parser *parser, int64_t tick, Error *error) {
    Replay *replay = parser->replay;
    ReplayCheck check = {.tick = tick};
    if (!read_hash(&parser->lexer, &check.hash, error)) return false;
    ReplayCheck *checks = list_grown(replay->checks, replay->check_count, sizeof *checks);
    if (!checks) return error_set(error, "out of memory");
    replay->checks = checks;
    checks[replay->check_count++] = check;
    return true;
}

static bool read_verb(Parser *parser, int64_t tick, Error *error) {
    Token verb;
    if (!lexer_next_token(&parser->lexer, &verb, error)) return false;
    if (!verb.text[0]) return error_set(error, "expected a verb, such as 'press', after the tick");
    if (strcmp(verb.text, "end") == 0) return parser->ended = true;
    if (strcmp(verb.text, "check") == 0) return read_check(parser, tick, error);
    Suggestion suggestion = {.wrong = verb.text};
    InputKind kind = event_syntax_find(verb.text, &suggestion);
    if (kind == INPUT_KIND_COUNT) return suggestion_explain(&suggestion, "verb", error);
    return event_syntax_read(kind, &parser->lexer, &parser->replay->log, tick, error);
}

static bool read_line(Parser *parser, Error *error) {
    static const char *const settings[] = {"version", "runtime", "seed", "time", "edited"};
    Token first;
    if (!lexer_next_token(&parser->lexer, &first, error)) return false;
    if (!first.text[0]) return true;
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        if (strcmp(first.text, settings[i]) == 0) return read_setting(parser, settings[i], error);
    }
    for (HeaderFieldKind kind = 0; kind < HEADER_KIND_COUNT; kind++) {
        if (strcmp(first.text, header_field_names[kind]) == 0)
            return read_header_field(parser, kind, error);
    }
    if (strcmp(first.text, "label") == 0) return read_label(parser, error);
    int64_t tick, last = parser->replay->last_tick;
    if (!text_to_integer(first.text, &tick) || tick < 1) {
        return error_set(error, "expected a tick from 1 up, as in '13 press w', not '%s'",
                         first.text);
    }
    if (tick < last) {
        return error_set(error,
                         "tick %" PRId64 " comes after tick %" PRId64 "; ticks must be in order",
                         tick, last);
    }
    parser->replay->last_tick = tick;
    return read_verb(parser, tick, error);
}

/* For a last line with no newline. The recorder ends every line with one, so unless the line is
 * "N end", a crash cut it short. It must not be played even if it parses: "press s" may have been
 * "press space". */
static bool is_cut_off(const Parser *parser) {
    Lexer lexer = parser->lexer;
    Token tick, verb;
    Error ignored;
    if (!parser->replay->runtime[0] || parser->ended) return false;
    return !lexer_next_token(&lexer, &tick, &ignored) ||
           !lexer_next_token(&lexer, &verb, &ignored) || strcmp(verb.text, "end") != 0;
}

bool replay_parse(Replay *replay, const char *name, const char *text, size_t size, Error *error) {
    *replay = (Replay){.edited = INT64_MAX};
    Parser parser = {.replay = replay};
    const char *end = text + size;
    for (int number = 1; text < end; number++) {
        parser.lexer.at = text;
        parser.lexer.end = text_take_line(&text, end);
        if (parser.lexer.end == end && is_cut_off(&parser)) {
            replay->cut_line = number;
            break;
        }
        Error cause;
        if (!read_line(&parser, &cause) || !lexer_expect_end(&parser.lexer, &cause))
            return error_set(error, "%s:%d: %s", name, number, cause.message);
    }
    return true;
}

bool replay_read(Replay *replay, const char *path, Error *error) {
    Bytes text;
    Error cause;
    bool read = file_read(path, &text, &cause) && text_decode(&text, &cause);
    if (!read) error_set(error, "%s: %s", path, cause.message);
    read = read && replay_parse(replay, path, text.data, text.size, error);
    bytes_free(&text);
    return read;
}

void replay_free(Replay *replay) {
    for (size_t i = 0; i < replay->header_field_count; i++) {
        bytes_free(&replay->header_fields[i].name);
        bytes_free(&replay->header_fields[i].text);
    }
    free(replay->header_fields);
    free(replay->checks);
    input_log_free(&replay->log);
    *replay = (Replay){0};
}

static int by_tick(const void *tick, const void *check) {
    int64_t a = *(const int64_t *)tick, b = ((const ReplayCheck *)check)->tick;
    return (a > b) - (a < b);
}

const ReplayCheck *replay_find_check(const Replay *replay, int64_t tick) {
    if (replay->check_count == 0) return NULL;
    return bsearch(&tick, replay->checks, replay->check_count, sizeof(ReplayCheck), by_tick);
}
