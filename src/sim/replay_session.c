#include "sim/replay_session.h"

#include "assets/file.h"
#include "core/hash.h"
#include "core/list.h"
#include "sim/eval.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

PRINTF_LIKE(2, 3) static void tell(ReplaySession *replay_session, const char *format, ...) {
    size_t used = strlen(replay_session->news);
    if (used && used + 1 < sizeof replay_session->news) replay_session->news[used++] = '\n';
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(replay_session->news + used, sizeof replay_session->news - used, format, arguments);
    va_end(arguments);
}

static uint64_t hash_of(const Bytes *content) {
    return content && content->data ? hash_fnv1a(content->data, content->size) : 0;
}

static void note_source(void *context, const char *name, const Bytes *content) {
    ReplaySession *replay_session = context;
    if (replay_session->next_listener)
        replay_session->next_listener(replay_session->next_context, name, content);
    size_t index = 0;
    while (index < replay_session->source_count &&
           strcmp(replay_session->sources[index].name, name) != 0)
        index++;
    if (index == replay_session->source_count) {
        Source *sources = list_grown(replay_session->sources, index, sizeof *sources);
        if (!sources) return;
        replay_session->sources = sources;
        sources[index] = (Source){.name = strdup(name)};
        if (!sources[index].name) return;
        replay_session->source_count++;
        replay_session->sources_to_record = true;
    }
    replay_session->sources[index].hash = hash_of(content);
}

/* A slip of the keyboard must not cost the user a script. */
static bool may_overwrite(const char *path) {
    if (file_info(path).kind != FILE_REGULAR) return true;
    Replay replay = {0};
    Error ignored;
    bool is_replay = game_read_replay(path, &replay, &ignored);
    replay_free(&replay);
    const char *dot = strrchr(path, '.');
    return is_replay || (dot && strcmp(dot, ".replay") == 0);
}

bool replay_session_open(ReplaySession *replay_session, Game *game, const GameOptions *options,
                         Error *error) {
    *replay_session = (ReplaySession){.game = game, .options = options};
    const char *path = options->record;
    if (!path) return true;
    Error cause = {"it exists and is not a replay, so it is left as it is"};
    replay_session->recording =
        may_overwrite(path) && recorder_open(&replay_session->recorder, path, &cause);
    if (!replay_session->recording) return error_set(error, "%s: %s", path, cause.message);
    replay_session->next_listener = game->folder.listener;
    replay_session->next_context = game->folder.listener_context;
    game->folder.listener = note_source;
    game->folder.listener_context = replay_session;
    return true;
}

static void record_fact(ReplaySession *replay_session, HeaderFieldKind kind, char *name, Bytes text,
                        uint64_t hash) {
    recorder_header_field(&replay_session->recorder,
                          &(HeaderField){kind, {name, strlen(name)}, text, hash});
}

static void record_new_facts(ReplaySession *replay_session) {
    bool edited = replay_session->recorder.edited != INT64_MAX;
    for (size_t i = 0;
         replay_session->sources_to_record && !edited && i < replay_session->source_count; i++) {
        Source *source = &replay_session->sources[i];
        if (!source->recorded)
            record_fact(replay_session, HEADER_SOURCE, source->name, (Bytes){0}, source->hash);
        source->recorded = true;
    }
    replay_session->sources_to_record = false;
    const Saves *saves = &replay_session->game->saves;
    for (size_t i = 0; i < saves->count; i++) {
        Save *save = &saves->known[i];
        if (!save->was_read || save->recorded) continue;
        /* One that could not be read is recorded as one that cannot be. */
        record_fact(replay_session, HEADER_SAVE, save->name,
                    save->problem ? (Bytes){"", 0} : save->text, 0);
        save->recorded = true;
    }
}

static bool source_differs(Game *game, const HeaderField *field) {
    Folder unheard = game->folder;
    unheard.listener = NULL;
    Bytes content;
    Error ignored;
    folder_read(&unheard, field->name.data, &content, &ignored);
    bool differs = hash_of(&content) != field->hash;
    bytes_free(&content);
    return differs;
}

/* Why the replay's checks cannot hold. False if they can. */
static bool find_mismatch(const ReplaySession *replay_session, Error *why) {
    Game *game = replay_session->game;
    const Replay *replay = &game->replay;
    if (strcmp(replay->runtime, RUNTIME_VERSION) != 0)
        return !error_set(why, "by runtime %s, and this is " RUNTIME_VERSION, replay->runtime);
    if (replay->seed != game->host.script.seed) return !error_set(why, "with another seed");
    int arguments = 0;
    bool same_arguments = true, same_game = false;
    for (const HeaderField *field = replay->header_fields;
         field < replay->header_fields + replay->header_field_count; field++) {
        if (field->kind == HEADER_ARGUMENT) {
            same_arguments &= arguments < game->host.argument_count &&
                              strcmp(game->host.arguments[arguments], field->name.data) == 0;
            arguments++;
        } else if (field->kind == HEADER_SOURCE) {
            same_game |= strcmp(field->name.data, game->folder.game.main) == 0;
            if (source_differs(game, field))
                return !error_set(why, "with other sources (%s has changed)", field->name.data);
        }
    }
    if (!same_game) return !error_set(why, "with other sources (not %s)", game->folder.game.main);
    return (!same_arguments || arguments != game->host.argument_count) &&
           !error_set(why, "with other arguments");
}

static void judge_replay(ReplaySession *replay_session) {
    const Replay *replay = &replay_session->game->replay;
    const char *path = replay_session->options->replay;
    Error why;
    replay_session->check_until = replay->edited;
    if (replay->cut_line) {
        tell(replay_session, "%s:%d: the recording was cut off here; it plays up to tick %" PRId64,
             path, replay->cut_line, replay->last_tick);
    }
    if (replay->runtime[0] && find_mismatch(replay_session, &why)) {
        replay_session->check_until = 0;
        tell(replay_session, "%s: it was recorded %s, so its input is played but not checked", path,
             why.message);
    } else if (replay->edited != INT64_MAX) {
        tell(replay_session,
             "%s: the game was edited after tick %" PRId64 " of the recording, so from there its "
             "input is played but not checked",
             path, replay->edited);
    }
}

void replay_session_begin(ReplaySession *replay_session) {
    const Host *host = &replay_session->game->host;
    replay_session->last_check = 0;
    replay_session->diverged = replay_session->rewound = false;
    if (replay_session->options->replay) judge_replay(replay_session);
    if (!replay_session->recording) return;
    recorder_begin(&replay_session->recorder, RUNTIME_VERSION, host->script.seed,
                   host->script.start_time);
    for (int i = 0; i < host->argument_count; i++)
        record_fact(replay_session, HEADER_ARGUMENT, host->arguments[i], (Bytes){0}, 0);
    for (size_t i = 0; i < replay_session->source_count; i++)
        replay_session->sources[i].recorded = false;
    replay_session->sources_to_record = true;
    record_new_facts(replay_session);
}

static void diverge(ReplaySession *replay_session) {
    replay_session->diverged = true;
    replay_session->check_until = 0;
    tell(replay_session,
         "%s: the game has diverged from the recording by tick %" PRId64 "; it last agreed at tick "
         "%" PRId64 "\n"
         "  The usual causes: os.clock; the order of `next`; game state that rt.draw changes; weak "
         "tables, __gc or collectgarbage; addresses in strings; # of a table with holes; text "
         "measured in a system font; a replay changed by hand.",
         replay_session->options->replay, replay_session->game->steps, replay_session->last_check);
}

static Outcome check(ReplaySession *replay_session, bool to_record) {
    Game *game = replay_session->game;
    const Check *expected = game->steps <= replay_session->check_until
                                ? replay_check(&game->replay, game->steps)
                                : NULL;
    to_record &= replay_session->recording && game->steps <= replay_session->recorder.edited;
    if (!expected && !to_record) return OUTCOME_DONE;
    uint64_t hash;
    Outcome outcome = game_checksum(game, &hash);
    if (outcome != OUTCOME_DONE) return outcome;
    if (to_record) recorder_check(&replay_session->recorder, hash);
    if (expected && expected->hash != hash) diverge(replay_session);
    replay_session->last_check = game->steps;
    return outcome;
}

Outcome replay_session_tick(ReplaySession *replay_session) {
    Game *game = replay_session->game;
    if (replay_session->recording)
        recorder_tick(&replay_session->recorder, &game->log, game->steps + 1);
    Outcome outcome = game_tick(game);
    if (replay_session->recording) record_new_facts(replay_session);
    if (outcome != OUTCOME_DONE || game->host.restart_wanted) return outcome;
    return check(replay_session, game->steps % llround(game->config.tick_rate) == 0);
}

void replay_session_edited(ReplaySession *replay_session) {
    int64_t steps = replay_session->game->steps;
    if (steps < replay_session->check_until) replay_session->check_until = steps;
    if (replay_session->recording) recorder_edited(&replay_session->recorder, steps);
}

void replay_session_rewound(ReplaySession *replay_session) {
    replay_session->rewound = true;
    replay_session->check_until = 0;
}

void replay_session_finish(ReplaySession *replay_session) {
    const Game *game = replay_session->game;
    bool due = replay_session->recording && game->steps == replay_session->recorder.ticks &&
               game->steps > replay_session->last_check &&
               game->steps < replay_session->recorder.edited &&
               host_tick(game->host.script.state->thread) > 0;
    if (due) check(replay_session, true);
}

bool replay_session_close(ReplaySession *replay_session) {
    if (!replay_session->recording) return true;
    const char *path = replay_session->options->record;
    record_new_facts(replay_session);
    replay_session->game->folder.listener = replay_session->next_listener;
    replay_session->game->folder.listener_context = replay_session->next_context;
    for (size_t i = 0; i < replay_session->source_count; i++) free(replay_session->sources[i].name);
    free(replay_session->sources);
    if (replay_session->rewound)
        fprintf(stderr, "%s: it holds the game as it was last played, not what was rewound\n",
                path);
    if (replay_session->recorder.edited != INT64_MAX) {
        fprintf(stderr,
                "%s: the game was edited after tick %" PRId64 ". The first source reproduces it up "
                "to there; after that, only the input can be reproduced\n",
                path, replay_session->recorder.edited);
    }
    Error cause;
    if (recorder_close(&replay_session->recorder, &cause)) return true;
    fprintf(stderr, "%s: the recording is not whole: %s\n", path, cause.message);
    return false;
}
