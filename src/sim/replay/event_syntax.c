#include "sim/replay/event_syntax.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct EventSyntax {
    const char *name;
    int numbers;      /* How many numbers the line has. */
    double low, high; /* Their range. */
    const char *form; /* What must follow the verb, in the words of an error message. */
} EventSyntax;

static const EventSyntax syntaxes[INPUT_KIND_COUNT] = {
    [INPUT_PRESS] = {"press", .form = "a key, such as 'w'"},
    [INPUT_RELEASE] = {"release", .form = "a key, such as 'w'"},
    [INPUT_MOUSE] = {"mouse", 2, -NUMBER_LIMIT, NUMBER_LIMIT, "x and y, such as 'mouse 120 80.5'"},
    [INPUT_WHEEL] = {"wheel", 2, -1e6, 1e6, "dx and dy, such as 'wheel 0 -1'"},
    [INPUT_STICK] = {"stick", 2, -1, 1,
                     "a side, and x and y from -1 to 1, such as 'stick left 1 0'"},
    [INPUT_TRIGGER] = {"trigger", 1, 0, 1, "a side and 0 to 1, such as 'trigger right 0.5'"},
    [INPUT_PLUG] = {.name = "plug"},
    [INPUT_UNPLUG] = {.name = "unplug"},
    [INPUT_TEXT] = {.name = "text"},
    [INPUT_COMPOSE] = {.name = "compose"},
    [INPUT_REPEAT] = {"repeat", .form = "a key, such as 'backspace'"},
    [INPUT_TOUCH] = {"touch", 2, -NUMBER_LIMIT, NUMBER_LIMIT,
                     "a finger from 1 to 10, and x and y, such as 'touch 1 120 80'"},
    [INPUT_LIFT] = {"lift", .form = "a finger from 1 to 10"},
    [INPUT_LABEL] =
        {"label",
         .form = "a key that types a character, and up to 7 bytes, such as 'label w \"Z\"'"},
    [INPUT_CLIPBOARD] = {.name = "clipboard"},
    [INPUT_FOCUS] = {.name = "focus"},
    [INPUT_BLUR] = {.name = "blur"},
    [INPUT_CLOSE] = {.name = "close"},
};

static const char *const sides[] = {"left", "right"};

static bool has_key(InputKind kind) {
    return kind == INPUT_PRESS || kind == INPUT_RELEASE || kind == INPUT_REPEAT ||
           kind == INPUT_LABEL;
}

static bool has_side(InputKind kind) {
    return kind == INPUT_STICK || kind == INPUT_TRIGGER;
}

static bool has_text(InputKind kind) {
    return kind == INPUT_TEXT || kind == INPUT_COMPOSE || kind == INPUT_CLIPBOARD;
}

static bool has_finger(InputKind kind) {
    return kind == INPUT_TOUCH || kind == INPUT_LIFT;
}

static bool is_gamepad_event(const InputEvent *event) {
    return has_side(event->kind) || event->kind == INPUT_PLUG || event->kind == INPUT_UNPLUG ||
           (has_key(event->kind) && event->key >= KEY_PAD);
}

InputKind event_syntax_find(const char *verb, Suggestion *suggestion) {
    InputKind kind = 0;
    for (; kind < INPUT_KIND_COUNT && strcmp(verb, syntaxes[kind].name) != 0; kind++)
        suggestion_offer(suggestion, syntaxes[kind].name);
    return kind;
}

static bool wrong_form(const EventSyntax *verb, Error *error) {
    return error_set(error, "'%s' needs %s", verb->name, verb->form);
}

static bool read_key(Lexer *lexer, InputEvent *event, Error *error) {
    Token token;
    if (!lexer_next_token(lexer, &token, error)) return false;
    if (has_side(event->kind)) {
        event->key = strcmp(token.text, sides[SIDE_RIGHT]) == 0;
        return strcmp(token.text, sides[event->key]) == 0 ||
               wrong_form(&syntaxes[event->kind], error);
    }
    if (!token.text[0]) return wrong_form(&syntaxes[event->kind], error);
    event->key = (uint16_t)key_find(token.text);
    if (event->key != KEY_NONE) return true;
    Suggestion suggestion = key_suggest(token.text);
    return suggestion_explain(&suggestion, "key", error);
}

static bool read_finger(Lexer *lexer, InputEvent *event, Error *error) {
    Token token;
    int64_t finger;
    if (!lexer_next_token(lexer, &token, error)) return false;
    if (!text_to_integer(token.text, &finger) || finger < 1 || finger > FINGER_COUNT)
        return wrong_form(&syntaxes[event->kind], error);
    event->key = (uint16_t)(finger - 1);
    return true;
}

static bool check_is_text(Bytes text, Error *error) {
    return (strlen(text.data) == text.size && !text_first_invalid_line(text.data, text.size)) ||
           error_set(error, "this is not UTF-8 text");
}

bool event_syntax_read_label(Lexer *lexer, InputEvent *event, Error *error) {
    *event = (InputEvent){.kind = INPUT_LABEL, .text = ""};
    Bytes text = {0};
    bool good = read_key(lexer, event, error) && lexer_read_string(lexer, &text, error) &&
                check_is_text(text, error) &&
                ((key_us_character(event->key) && text.size < LAYOUT_LABEL_SIZE) ||
                 wrong_form(&syntaxes[INPUT_LABEL], error));
    if (good) memcpy(event->text, text.data, text.size);
    bytes_free(&text);
    return good;
}

static bool read_number(Lexer *lexer, const EventSyntax *verb, double *number, Error *error) {
    Token token;
    if (!lexer_next_token(lexer, &token, error)) return false;
    return (text_to_number(token.text, number) && *number >= verb->low && *number <= verb->high) ||
           wrong_form(verb, error);
}

static bool read_player(Lexer *lexer, InputEvent *event, Error *error) {
    Token token;
    int64_t player;
    if (!lexer_next_token(lexer, &token, error)) return false;
    if (!text_to_integer(token.text, &player) || player < 1 || player > PLAYER_COUNT)
        return error_set(error, "the player must be 1 to %d, not '%s'", PLAYER_COUNT, token.text);
    event->player = (uint8_t)(player - 1);
    return true;
}

static bool add(InputLog *log, int64_t tick, InputEvent event, Error *error) {
    return input_log_add(log, tick, event) || error_set(error, "out of memory");
}

static size_t bytes_typed_in_tick(const InputLog *log, int64_t tick) {
    size_t size = 0;
    for (size_t i = input_log_find(log, tick); i < log->count; i++)
        size += log->events[i].event.kind == INPUT_TEXT ? strlen(log->events[i].event.text) : 0;
    return size;
}

static bool add_text(InputKind kind, Bytes text, InputLog *log, int64_t tick, Error *error) {
    if (!check_is_text(text, error)) return false;
    int most = kind == INPUT_CLIPBOARD ? LONGEST_CLIPBOARD : TICK_TEXT_SIZE - 1;
    if (text.size + (kind == INPUT_TEXT ? bytes_typed_in_tick(log, tick) : 0) > (size_t)most)
        return error_set(error, "'%s' takes at most %d bytes in a tick", syntaxes[kind].name, most);
    if (text.size == 0 && kind == INPUT_TEXT)
        return error_set(error, "'text' needs what is typed, such as 'text \"Ann\"'");
    return input_log_add_text(log, tick, kind, text.data) || error_set(error, "out of memory");
}

bool event_syntax_read(InputKind kind, Lexer *lexer, InputLog *log, int64_t tick, Error *error) {
    if (has_text(kind)) {
        Bytes text;
        bool read = lexer_read_string(lexer, &text, error) && lexer_expect_end(lexer, error) &&
                    add_text(kind, text, log, tick, error);
        bytes_free(&text);
        return read;
    }
    const EventSyntax *verb = &syntaxes[kind];
    InputEvent event = {.kind = kind};
    if (kind == INPUT_LABEL) {
        return event_syntax_read_label(lexer, &event, error) && add(log, tick, event, error);
    }
    if (has_finger(kind) && !read_finger(lexer, &event, error)) return false;
    if ((has_key(kind) || has_side(kind)) && !read_key(lexer, &event, error)) return false;
    if (verb->numbers > 0 && !read_number(lexer, verb, &event.position.x, error)) return false;
    if (verb->numbers > 1 && !read_number(lexer, verb, &event.position.y, error)) return false;
    if (is_gamepad_event(&event) && lexer_has_more(lexer) && !read_player(lexer, &event, error))
        return false;
    return lexer_expect_end(lexer, error) && add(log, tick, event, error);
}

/* Uses 15 digits if they read back exactly, so that 0.1 is not written as 0.10000000000000001. */
static void put_number(FILE *file, double number) {
    char text[32];
    snprintf(text, sizeof text, "%.15g", number);
    if (strtod(text, NULL) != number) snprintf(text, sizeof text, "%.17g", number);
    fprintf(file, " %s", text);
}

bool event_syntax_write(FILE *file, const InputLog *log, size_t index) {
    const InputEvent *event = &log->events[index].event;
    if (event->continues) return true;
    const EventSyntax *verb = &syntaxes[event->kind];
    bool quotes = has_text(event->kind) || event->kind == INPUT_LABEL;
    Bytes text = quotes ? input_log_text(log, index) : (Bytes){0};
    Bytes quoted = text.data ? lexer_quote_string(text.data, text.size) : text;
    bytes_free(&text);
    if (quotes && !quoted.data) return false;
    fprintf(file, "%" PRId64 " %s", log->events[index].tick, verb->name);
    if (has_key(event->kind)) fprintf(file, " %s", key_name(event->key));
    if (has_side(event->kind)) fprintf(file, " %s", sides[event->key]);
    if (has_finger(event->kind)) fprintf(file, " %d", event->key + 1);
    if (quotes) fputs(quoted.data, file);
    if (verb->numbers > 0) put_number(file, event->position.x);
    if (verb->numbers > 1) put_number(file, event->position.y);
    if (event->player) fprintf(file, " %d", event->player + 1);
    fputc('\n', file);
    bytes_free(&quoted);
    return true;
}
