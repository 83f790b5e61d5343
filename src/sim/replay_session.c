#include "sim/replay_session.h"

#include "assets/file.h"
#include "core/hash.h"
#include "core/list.h"
#include "sim/eval.h"
#include "sim/pacer.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

PRINTF_LIKE(2, 3) static void add_message(ReplaySession *session, const char *format, ...) {
    size_t used = strlen(session->messages);
    if (used && used + 1 < sizeof session->messages) session->messages[used++] = '\n';
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(session->messages + used, sizeof session->messages - used, format, arguments);
    va_end(arguments);
}

static uint64_t hash_of(const Bytes *content) {
    return content && content->data ? hash_bytes(content->data, content->size) : 0;
}

/* The FolderListener, which keeps `sources` up to date. */
static void on_file_read(void *context, const char *name, const Bytes *content) {
    ReplaySession *session = context;
    if (session->next_listener) session->next_listener(session->next_context, name, content);
    size_t index = 0;
    while (index < session->source_count && strcmp(session->sources[index].name, name) != 0)
        index++;
    if (index == session->source_count) {
        SourceFile *sources = list_grown(session->sources, index, sizeof *sources);
        if (!sources) return;
        session->sources = sources;
        sources[index] = (SourceFile){.name = strdup(name)};
        if (!sources[index].name) return;
        session->source_count++;
        session->sources_to_record = true;
    }
    session->sources[index].hash = hash_of(content);
}

bool replay_session_open(ReplaySession *session, Game *game, const GameOptions *options,
                         Error *error) {
    *session = (ReplaySession){.game = game, .options = options};
    const char *path = options->record;
    game->checked_until = path ? INT64_MAX : game->replay.check_count ? game->replay.last_tick : 0;
    if (!path) return true;
    if (!destination_choose(&session->destination, path, error)) return false;
    session->renewing = options->replay && file_is_same(options->replay, path);
    Error cause;
    session->recording = recorder_open(&session->recorder, session->destination.path, &cause);
    if (!session->recording)
        return error_set(error, "%s: %s", session->destination.path, cause.message);
    session->next_listener = game->folder.listener;
    session->next_context = game->folder.listener_context;
    game->folder.listener = on_file_read;
    game->folder.listener_context = session;
    return true;
}

static void record_header_field(ReplaySession *session, HeaderFieldKind kind, char *name,
                                Bytes text, uint64_t hash) {
    recorder_header_field(&session->recorder,
                          &(HeaderField){kind, {name, strlen(name)}, text, hash});
}

/* Records the files and the saves that the game has read since the last call. */
static void record_new_header_fields(ReplaySession *session) {
    bool edited = session->recorder.edited != INT64_MAX;
    for (size_t i = 0; session->sources_to_record && !edited && i < session->source_count; i++) {
        SourceFile *source = &session->sources[i];
        if (!source->recorded)
            record_header_field(session, HEADER_SOURCE, source->name, (Bytes){0}, source->hash);
        source->recorded = true;
    }
    session->sources_to_record = false;
    Saves *saves = &session->game->saves;
    if (saves->names.data && !saves->names_recorded) {
        record_header_field(session, HEADER_SAVES, "", saves->names, 0);
        saves->names_recorded = true;
    }
    for (size_t i = 0; i < saves->count; i++) {
        Save *save = &saves->known[i];
        if (!save->was_read || save->recorded) continue;
        /* A damaged save is recorded as empty text, which fails to decode in the same way. */
        record_header_field(session, HEADER_SAVE, save->name,
                            save->problem ? (Bytes){"", 0} : save->text, 0);
        save->recorded = true;
    }
}

/* The hash of a file as it is on the disk now. It does not count as the game reading the file. */
static uint64_t hash_file(const Game *game, const char *name) {
    Folder without_listener = game->folder;
    without_listener.listener = NULL;
    Bytes content;
    Error ignored;
    folder_read(&without_listener, name, &content, &ignored);
    uint64_t hash = hash_of(&content);
    bytes_free(&content);
    return hash;
}

/* Returns true if this run differs from the recorded one in a way that makes the checksums useless,
 * and then puts the end of the sentence "it was recorded ..." in `why`. */
static bool find_mismatch(const ReplaySession *session, Error *why) {
    Game *game = session->game;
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
            if (hash_file(game, field->name.data) != field->hash)
                return !error_set(why, "with other sources (%s has changed)", field->name.data);
        }
    }
    if (!same_game) return !error_set(why, "with other sources (not %s)", game->folder.game.main);
    return (!same_arguments || arguments != game->host.argument_count) &&
           !error_set(why, "with other arguments");
}

static void decide_whether_to_check(ReplaySession *session) {
    const Replay *replay = &session->game->replay;
    const char *path = session->options->replay;
    Error why;
    session->check_until = replay->edited;
    if (replay->cut_line) {
        add_message(session, "%s:%d: the recording was cut off here; it plays up to tick %" PRId64,
                    path, replay->cut_line, replay->last_tick);
    }
    if (replay->last_tick == 0)
        add_message(session, "%s: it holds no ticks, so there is no input to play", path);
    if (replay->runtime[0] && find_mismatch(session, &why)) {
        session->check_until = 0;
        add_message(session, "%s: it was recorded %s, so its input is played but not checked", path,
                    why.message);
    } else if (replay->edited != INT64_MAX) {
        add_message(session,
                    "%s: the game was edited after tick %" PRId64
                    " of the recording, so from there its "
                    "input is played but not checked",
                    path, replay->edited);
    }
}

/* Empties the recording, and writes its header. */
static void begin_recording(ReplaySession *session) {
    const Host *host = &session->game->host;
    recorder_begin(&session->recorder, RUNTIME_VERSION, host->script.seed, host->script.start_time);
    recorder_layout(&session->recorder, &session->game->layout);
    for (int i = 0; i < host->argument_count; i++)
        record_header_field(session, HEADER_ARGUMENT, host->arguments[i], (Bytes){0}, 0);
    for (size_t i = 0; i < session->source_count; i++) session->sources[i].recorded = false;
    for (size_t i = 0; i < host->saves->count; i++) host->saves->known[i].recorded = false;
    host->saves->names_recorded = false;
    session->sources_to_record = true;
    record_new_header_fields(session);
}

void replay_session_begin(ReplaySession *session) {
    session->last_check = 0;
    session->diverged = session->rewound = false;
    if (session->options->replay) decide_whether_to_check(session);
    if (session->recording) begin_recording(session);
}

/* A recording has a checksum for each second of play. */
static bool check_is_due(const Game *game) {
    return game->log_tick % llround(game->config.tick_rate) == 0;
}

static void report_divergence(ReplaySession *session) {
    session->diverged = true;
    session->check_until = 0;
    add_message(
        session,
        "%s: the game has diverged from the recording by tick %" PRId64 "; it last agreed at tick "
        "%" PRId64 "\n"
        "  The usual causes: os.clock; the order of `next`; game state that rt.draw changes; "
        "collectgarbage(\"count\"); # of a table with holes; text "
        "measured in a system font; a replay changed by hand.",
        session->options->replay, session->game->log_tick, session->last_check);
}

/* Compares the game with the replay's checksum for this tick, if it has one, and records a checksum
 * if `to_record`. */
static Outcome check_state(ReplaySession *session, bool to_record) {
    Game *game = session->game;
    const ReplayCheck *expected = game->log_tick <= session->check_until
                                      ? replay_find_check(&game->replay, game->log_tick)
                                      : NULL;
    to_record &= session->recording && game->log_tick <= session->recorder.edited;
    if (!expected && !to_record) return OUTCOME_DONE;
    uint64_t hash;
    Outcome outcome = game_checksum(game, &hash);
    if (outcome != OUTCOME_DONE) return outcome;
    if (to_record) recorder_check(&session->recorder, hash);
    if (expected && expected->hash != hash) report_divergence(session);
    session->last_check = game->log_tick;
    return outcome;
}

Outcome replay_session_tick(ReplaySession *session) {
    Game *game = session->game;
    if (session->recording) recorder_tick(&session->recorder, &game->log, game->log_tick + 1);
    size_t logged = game->log.count;
    Outcome outcome = game_tick(game, EFFECTS_LIVE);
    if (session->recording) {
        recorder_events(&session->recorder, &game->log, logged);
        record_new_header_fields(session);
    }
    if (outcome != OUTCOME_DONE || game->host.restart_wanted) return outcome;
    return check_state(session, check_is_due(game));
}

bool replay_session_is_near_check(const ReplaySession *session) {
    const Game *game = session->game;
    int64_t period = llround(game->config.tick_rate), since = game->log_tick % period;
    int64_t frame = (int64_t)((double)period * LONGEST_FRAME);
    bool checking = session->recording || game->replay.check_count > 0;
    return checking && (since < frame || since >= period - frame);
}

void replay_session_edited(ReplaySession *session) {
    int64_t tick = session->game->log_tick;
    if (tick < session->check_until) session->check_until = tick;
    if (session->recording) recorder_edited(&session->recorder, tick);
}

void replay_session_rewound(ReplaySession *session) {
    session->rewound = true;
    session->check_until = 0;
}

void replay_session_begin_redo(ReplaySession *session) {
    session->redo_check_count = 0;
    /* The redo will not read a module that an edit has dropped, yet the header will list it. */
    for (size_t i = 0; i < session->source_count; i++)
        session->sources[i].hash = hash_file(session->game, session->sources[i].name);
}

Outcome replay_session_redo_tick(ReplaySession *session) {
    Game *game = session->game;
    Outcome outcome = game_tick(game, EFFECTS_MUTED);
    bool due = session->recording && !game->host.restart_wanted && check_is_due(game);
    if (outcome != OUTCOME_DONE || !due) return outcome;
    ReplayCheck *checks =
        list_grown(session->redo_checks, session->redo_check_count, sizeof *checks);
    if (!checks) return outcome; /* The recording is valid with a checksum less. */
    session->redo_checks = checks;
    ReplayCheck *check = &checks[session->redo_check_count++];
    check->tick = game->log_tick;
    return game_checksum(game, &check->hash);
}

void replay_session_commit_redo(ReplaySession *session, int64_t newest_tick) {
    if (!session->recording) return;
    begin_recording(session);
    session->last_check = 0;
    size_t next = 0;
    for (int64_t tick = 1; tick <= newest_tick; tick++) {
        recorder_tick(&session->recorder, &session->game->log, tick);
        if (next == session->redo_check_count || session->redo_checks[next].tick != tick) continue;
        recorder_check(&session->recorder, session->redo_checks[next++].hash);
        session->last_check = tick;
    }
}

void replay_session_finish(ReplaySession *session) {
    const Game *game = session->game;
    bool due = session->recording && game->log_tick == session->recorder.ticks &&
               game->log_tick > session->last_check && game->log_tick < session->recorder.edited &&
               host_tick(game->host.script.state->thread) > 0;
    if (due) check_state(session, true);
}

/* Closes the recorder. An earlier file is replaced only by a recording that has begun to play and,
 * if it renews that file, has all of its ticks. */
static bool keep_recording(ReplaySession *session, Error *error) {
    const Destination *destination = &session->destination;
    int64_t ticks = session->recorder.ticks;
    int64_t needed = session->renewing ? session->game->replay.last_tick : 1;
    bool replaces = destination->target[0];
    Error cause;
    bool written = recorder_close(&session->recorder, replaces, &cause);
    if (written && (!replaces || ticks >= needed)) return destination_commit(destination, error);
    if (!replaces) {
        return error_set(error, "%s: the recording is not whole: %s", destination->given,
                         cause.message);
    }
    if (written && ticks == 0) error_set(&cause, "no tick was played");
    if (written && ticks > 0)
        error_set(&cause, "it stopped at tick %" PRId64 " of %" PRId64, ticks, needed);
    bool has_new_input = ticks > 0 && (!session->renewing || session->rewound);
    if (!has_new_input) file_remove(destination->path);
    return error_set(
        error, "%s: it is left as it was, since the new recording is not whole: %s%s%s",
        destination->given, cause.message, has_new_input ? ". What was recorded is in " : "",
        has_new_input ? destination->path : "");
}

bool replay_session_close(ReplaySession *session) {
    if (!session->recording) return true;
    const char *path = session->options->record;
    record_new_header_fields(session);
    session->game->folder.listener = session->next_listener;
    session->game->folder.listener_context = session->next_context;
    for (size_t i = 0; i < session->source_count; i++) free(session->sources[i].name);
    free(session->sources);
    free(session->redo_checks);
    if (session->rewound)
        fprintf(stderr, "%s: it holds the game as it was last played, not what was rewound\n",
                path);
    if (session->recorder.edited != INT64_MAX) {
        fprintf(stderr,
                "%s: the game was edited after tick %" PRId64 ". The first source reproduces it up "
                "to there; after that, only the input can be reproduced\n",
                path, session->recorder.edited);
    }
    Error error;
    if (keep_recording(session, &error)) return true;
    fprintf(stderr, "%s\n", error.message);
    return false;
}
