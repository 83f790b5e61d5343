#include "sim/replay/recorder.h"

#include "core/list.h"
#include "sim/replay/event_syntax.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

bool recorder_open(Recorder *recorder, const char *path, Error *error) {
    *recorder = (Recorder){.edited = INT64_MAX};
    recorder->header_fields = open_memstream(&recorder->header_text, &recorder->header_size);
    if (recorder->header_fields) recorder->file = fopen(path, "we");
    if (recorder->file) return true;
    error_set(error, "%s", strerror(errno));
    if (recorder->header_fields) fclose(recorder->header_fields);
    free(recorder->header_text);
    return false;
}

static void expect(Recorder *recorder, bool success) {
    if (!success && !recorder->problem) recorder->problem = errno;
}

static void flush(Recorder *recorder) {
    expect(recorder, fflush(recorder->header_fields) == 0);
    fwrite(recorder->header_text + recorder->header_written, 1,
           recorder->header_size - recorder->header_written, recorder->file);
    recorder->header_written = recorder->header_size;
    expect(recorder, fflush(recorder->file) == 0 && !ferror(recorder->file));
}

static void cut_at(Recorder *recorder, Bookmark place) {
    expect(recorder, fseek(recorder->file, place.offset, SEEK_SET) == 0 &&
                         ftruncate(fileno(recorder->file), place.offset) == 0);
    recorder->header_written = place.header_size;
}

void recorder_begin(Recorder *recorder, const char *runtime, int64_t seed, int64_t time) {
    if (recorder->header_size) cut_at(recorder, (Bookmark){0});
    rewind(recorder->header_fields);
    recorder->ticks = 0;
    recorder->edited = INT64_MAX;
    recorder->bookmark_count = 0;
    fprintf(recorder->header_fields, "version %d\nruntime %s\nseed %" PRId64 "\ntime %" PRId64 "\n",
            REPLAY_VERSION, runtime, seed, time);
    flush(recorder);
}

void recorder_header_field(Recorder *recorder, const HeaderField *field) {
    FILE *header_fields = recorder->header_fields;
    fputs(header_field_names[field->kind], header_fields);
    lexer_write_string(header_fields, field->name.data, field->name.size);
    if (field->kind == HEADER_SOURCE) fprintf(header_fields, " %016" PRIx64, field->hash);
    if (field->text.data) lexer_write_string(header_fields, field->text.data, field->text.size);
    fputc('\n', header_fields);
    flush(recorder);
}

void recorder_edited(Recorder *recorder, int64_t tick) {
    if (tick >= recorder->edited) return;
    recorder->edited = tick;
    fprintf(recorder->header_fields,
            "edited %" PRId64 "  # After this tick, only the input can be reproduced.\n", tick);
    flush(recorder);
}

static void add_bookmark(Recorder *recorder) {
    size_t count = recorder->bookmark_count;
    Bookmark *bookmarks = list_grown(recorder->bookmarks, count, sizeof *bookmarks);
    expect(recorder, bookmarks);
    if (!bookmarks) return;
    bookmarks[count] = (Bookmark){recorder->ticks, ftell(recorder->file), recorder->header_written};
    recorder->bookmarks = bookmarks;
    recorder->bookmark_count++;
}

static void drop_from(Recorder *recorder, int64_t tick) {
    size_t kept = recorder->bookmark_count;
    while (kept > 0 && recorder->bookmarks[kept - 1].tick >= tick) kept--;
    if (kept < recorder->bookmark_count) cut_at(recorder, recorder->bookmarks[kept]);
    recorder->bookmark_count = kept;
    fprintf(recorder->file, "# Played again from tick %" PRId64 ". The earlier try is not kept.\n",
            tick);
    flush(recorder);
}

void recorder_tick(Recorder *recorder, const InputLog *log, int64_t tick) {
    if (tick <= recorder->ticks) drop_from(recorder, tick);
    recorder->ticks = tick;
    size_t first = input_log_find(log, tick), end = input_log_find(log, tick + 1);
    if (first == end) return;
    add_bookmark(recorder);
    for (size_t i = first; i < end; i++) event_syntax_write(recorder->file, &log->events[i]);
    flush(recorder);
}

void recorder_check(Recorder *recorder, uint64_t hash) {
    add_bookmark(recorder);
    fprintf(recorder->file, "%" PRId64 " check %016" PRIx64 "\n", recorder->ticks, hash);
    flush(recorder);
}

bool recorder_close(Recorder *recorder, Error *error) {
    if (recorder->ticks) fprintf(recorder->file, "%" PRId64 " end\n", recorder->ticks);
    flush(recorder);
    expect(recorder, fclose(recorder->file) == 0);
    fclose(recorder->header_fields);
    free(recorder->header_text);
    free(recorder->bookmarks);
    return !recorder->problem || error_set(error, "%s", strerror(recorder->problem));
}
