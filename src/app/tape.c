#include "app/tape.h"

#include "app/inquiry.h"
#include "base/list.h"
#include "files/file.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>

PRINTF_LIKE(2, 3) static void tell(Tape *tape, const char *format, ...) {
    size_t used = strlen(tape->news);
    if (used && used + 1 < sizeof tape->news) tape->news[used++] = '\n';
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(tape->news + used, sizeof tape->news - used, format, arguments);
    va_end(arguments);
}

static uint64_t hash_of(const Bytes *content) {
    return content && content->data ? bytes_hash(content->data, content->size) : 0;
}

static void note_source(void *context, const char *name, const Bytes *content) {
    Tape *tape = context;
    if (tape->next_listener) tape->next_listener(tape->next_context, name, content);
    size_t index = 0;
    while (index < tape->source_count && strcmp(tape->sources[index].name, name) != 0) index++;
    if (index == tape->source_count) {
        Source *sources = list_grown(tape->sources, index, sizeof *sources);
        if (!sources) return;
        tape->sources = sources;
        sources[index] = (Source){.name = strdup(name)};
        if (!sources[index].name) return;
        tape->source_count++;
        tape->sources_to_record = true;
    }
    tape->sources[index].hash = hash_of(content);
}

/* A slip of the keyboard must not cost the user a script. */
static bool may_overwrite(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return true;
    Replay replay = {0};
    Error ignored;
    bool is_replay = game_read_replay(path, &replay, &ignored);
    replay_free(&replay);
    const char *dot = strrchr(path, '.');
    return is_replay || (dot && strcmp(dot, ".replay") == 0);
}

bool tape_open(Tape *tape, Game *game, const Options *options, Error *error) {
    *tape = (Tape){.game = game, .options = options};
    const char *path = options->record;
    if (!path) return true;
    Error cause = {"it exists and is not a replay, so it is left as it is"};
    tape->recording = may_overwrite(path) && recorder_open(&tape->recorder, path, &cause);
    if (!tape->recording) return error_set(error, "%s: %s", path, cause.message);
    tape->next_listener = game->folder.listener;
    tape->next_context = game->folder.listener_context;
    game->folder.listener = note_source;
    game->folder.listener_context = tape;
    return true;
}

static void record_fact(Tape *tape, FactKind kind, char *name, Bytes text, uint64_t hash) {
    recorder_fact(&tape->recorder, &(Fact){kind, {name, strlen(name)}, text, hash});
}

static void record_new_facts(Tape *tape) {
    bool edited = tape->recorder.edited != INT64_MAX;
    for (size_t i = 0; tape->sources_to_record && !edited && i < tape->source_count; i++) {
        Source *source = &tape->sources[i];
        if (!source->recorded)
            record_fact(tape, FACT_SOURCE, source->name, (Bytes){0}, source->hash);
        source->recorded = true;
    }
    tape->sources_to_record = false;
    const Saves *saves = &tape->game->saves;
    for (size_t i = 0; i < saves->count; i++) {
        Save *save = &saves->known[i];
        if (!save->was_read || save->recorded) continue;
        /* One that could not be read is recorded as one that cannot be. */
        record_fact(tape, FACT_SAVE, save->name, save->problem ? (Bytes){"", 0} : save->text, 0);
        save->recorded = true;
    }
}

static bool source_differs(Game *game, const Fact *fact) {
    Folder unheard = game->folder;
    unheard.listener = NULL;
    Bytes content;
    Error ignored;
    folder_read(&unheard, fact->name.data, &content, &ignored);
    bool differs = hash_of(&content) != fact->hash;
    bytes_free(&content);
    return differs;
}

/* Why the replay's checks cannot hold. False if they can. */
static bool find_mismatch(const Tape *tape, Error *why) {
    Game *game = tape->game;
    const Replay *replay = &game->replay;
    if (strcmp(replay->runtime, RUNTIME_VERSION) != 0)
        return !error_set(why, "by runtime %s, and this is " RUNTIME_VERSION, replay->runtime);
    if (replay->seed != game->host.script.seed) return !error_set(why, "with another seed");
    int arguments = 0;
    bool same_arguments = true, same_game = false;
    for (const Fact *fact = replay->facts; fact < replay->facts + replay->fact_count; fact++) {
        if (fact->kind == FACT_ARGUMENT) {
            same_arguments &= arguments < game->host.argument_count &&
                              strcmp(game->host.arguments[arguments], fact->name.data) == 0;
            arguments++;
        } else if (fact->kind == FACT_SOURCE) {
            same_game |= strcmp(fact->name.data, game->folder.game.main) == 0;
            if (source_differs(game, fact))
                return !error_set(why, "with other sources (%s has changed)", fact->name.data);
        }
    }
    if (!same_game) return !error_set(why, "with other sources (not %s)", game->folder.game.main);
    return (!same_arguments || arguments != game->host.argument_count) &&
           !error_set(why, "with other arguments");
}

static void judge_replay(Tape *tape) {
    const Replay *replay = &tape->game->replay;
    const char *path = tape->options->replay;
    Error why;
    tape->check_until = replay->edited;
    if (replay->cut_line) {
        tell(tape, "%s:%d: the recording was cut off here; it plays up to tick %" PRId64, path,
             replay->cut_line, replay->last_tick);
    }
    if (replay->runtime[0] && find_mismatch(tape, &why)) {
        tape->check_until = 0;
        tell(tape, "%s: it was recorded %s, so its input is played but not checked", path,
             why.message);
    } else if (replay->edited != INT64_MAX) {
        tell(tape,
             "%s: the game was edited after tick %" PRId64 " of the recording, so from there its "
             "input is played but not checked",
             path, replay->edited);
    }
}

void tape_begin(Tape *tape) {
    const Host *host = &tape->game->host;
    tape->last_check = 0;
    tape->diverged = tape->rewound = false;
    if (tape->options->replay) judge_replay(tape);
    if (!tape->recording) return;
    recorder_begin(&tape->recorder, RUNTIME_VERSION, host->script.seed, host->script.start_time);
    for (int i = 0; i < host->argument_count; i++)
        record_fact(tape, FACT_ARGUMENT, host->arguments[i], (Bytes){0}, 0);
    for (size_t i = 0; i < tape->source_count; i++) tape->sources[i].recorded = false;
    tape->sources_to_record = true;
    record_new_facts(tape);
}

static void diverge(Tape *tape) {
    tape->diverged = true;
    tape->check_until = 0;
    tell(tape,
         "%s: the game has diverged from the recording by tick %" PRId64 "; it last agreed at tick "
         "%" PRId64 "\n"
         "  The usual causes: os.clock; the order of `next`; game state that rt.draw changes; weak "
         "tables, __gc or collectgarbage; addresses in strings; # of a table with holes; text "
         "measured in a system font; a replay changed by hand.",
         tape->options->replay, tape->game->steps, tape->last_check);
}

static Outcome check(Tape *tape, bool to_record) {
    Game *game = tape->game;
    const Check *expected =
        game->steps <= tape->check_until ? replay_check(&game->replay, game->steps) : NULL;
    to_record &= tape->recording && game->steps <= tape->recorder.edited;
    if (!expected && !to_record) return OUTCOME_DONE;
    uint64_t hash;
    Outcome outcome = game_checksum(game, &hash);
    if (outcome != OUTCOME_DONE) return outcome;
    if (to_record) recorder_check(&tape->recorder, hash);
    if (expected && expected->hash != hash) diverge(tape);
    tape->last_check = game->steps;
    return outcome;
}

Outcome tape_tick(Tape *tape) {
    Game *game = tape->game;
    if (tape->recording) recorder_tick(&tape->recorder, &game->log, game->steps + 1);
    Outcome outcome = game_tick(game);
    if (tape->recording) record_new_facts(tape);
    if (outcome != OUTCOME_DONE || game->host.restart_wanted) return outcome;
    return check(tape, game->steps % llround(game->config.tick_rate) == 0);
}

void tape_edited(Tape *tape) {
    int64_t steps = tape->game->steps;
    if (steps < tape->check_until) tape->check_until = steps;
    if (tape->recording) recorder_edited(&tape->recorder, steps);
}

void tape_rewound(Tape *tape) {
    tape->rewound = true;
    tape->check_until = 0;
}

void tape_finish(Tape *tape) {
    const Game *game = tape->game;
    bool due = tape->recording && game->steps == tape->recorder.ticks &&
               game->steps > tape->last_check && game->steps < tape->recorder.edited &&
               host_tick(game->host.script.state->thread) > 0;
    if (due) check(tape, true);
}

bool tape_close(Tape *tape) {
    if (!tape->recording) return true;
    const char *path = tape->options->record;
    record_new_facts(tape);
    tape->game->folder.listener = tape->next_listener;
    tape->game->folder.listener_context = tape->next_context;
    for (size_t i = 0; i < tape->source_count; i++) free(tape->sources[i].name);
    free(tape->sources);
    if (tape->rewound)
        fprintf(stderr, "%s: it holds the game as it was last played, not what was rewound\n",
                path);
    if (tape->recorder.edited != INT64_MAX) {
        fprintf(stderr,
                "%s: the game was edited after tick %" PRId64 ". The first source reproduces it up "
                "to there; after that, only the input can be reproduced\n",
                path, tape->recorder.edited);
    }
    Error cause;
    if (recorder_close(&tape->recorder, &cause)) return true;
    fprintf(stderr, "%s: the recording is not whole: %s\n", path, cause.message);
    return false;
}
