#include "sim/replay/recorder.h"

#include "core/assert.h"
#include "core/list.h"
#include "os/file.h"
#include "sim/replay/event_syntax.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

bool recorder_open(Recorder *recorder, const char *path, Error *error) {
    *recorder = (Recorder){.file = file_open_stream(path, "w"), .edited = INT64_MAX};
    return recorder->file || error_set(error, "%s", strerror(errno));
}

static void note_failure(Recorder *recorder, bool success) {
    if (!success && !recorder->first_errno) recorder->first_errno = errno;
}

/* For short text only. */
PRINTF_LIKE(2, 3) static void add_to_header(Recorder *recorder, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    note_failure(recorder, bytes_append(&recorder->header, text, strlen(text)));
}

static void add_string_to_header(Recorder *recorder, Bytes string) {
    Bytes quoted = lexer_quote_string(string.data, string.size);
    note_failure(recorder,
                 quoted.data && bytes_append(&recorder->header, quoted.data, quoted.size));
    bytes_free(&quoted);
}

static void flush(Recorder *recorder) {
    size_t unwritten = recorder->header.size - recorder->header_written;
    if (unwritten)
        fwrite(recorder->header.data + recorder->header_written, 1, unwritten, recorder->file);
    recorder->header_written = recorder->header.size;
    note_failure(recorder, fflush(recorder->file) == 0 && !ferror(recorder->file));
}

static void cut_at(Recorder *recorder, Bookmark place) {
    ASSERT(place.header_size <= recorder->header.size);
    note_failure(recorder, file_truncate(recorder->file, place.offset));
    recorder->header_written = place.header_size;
}

void recorder_begin(Recorder *recorder, const char *runtime, int64_t seed, int64_t time) {
    if (recorder->header.size) cut_at(recorder, (Bookmark){0});
    bytes_free(&recorder->header);
    recorder->ticks = 0;
    recorder->edited = INT64_MAX;
    recorder->bookmark_count = 0;
    add_to_header(recorder, "version %d\nruntime %s\nseed %" PRId64 "\ntime %" PRId64 "\n",
                  REPLAY_VERSION, runtime, seed, time);
    flush(recorder);
}

void recorder_header_field(Recorder *recorder, const HeaderField *field) {
    add_to_header(recorder, "%s", header_field_names[field->kind]);
    if (field->kind == HEADER_SAVES) {
        const char *end = field->text.data + field->text.size;
        for (char *name = field->text.data; name < end; name += strlen(name) + 1)
            add_string_to_header(recorder, (Bytes){name, strlen(name)});
    } else {
        add_string_to_header(recorder, field->name);
        if (field->kind == HEADER_SOURCE) add_to_header(recorder, " %016" PRIx64, field->hash);
        if (field->text.data) add_string_to_header(recorder, field->text);
    }
    add_to_header(recorder, "\n");
    flush(recorder);
}

void recorder_layout(Recorder *recorder, const Layout *layout) {
    for (int key = 0; key < LAYOUT_KEY_COUNT; key++) {
        const char *label = layout->labels[key];
        if (!label[0]) continue;
        add_to_header(recorder, "label %s", key_name(key));
        add_string_to_header(recorder, (Bytes){(char *)label, strlen(label)});
        add_to_header(recorder, "\n");
    }
    flush(recorder);
}

void recorder_edited(Recorder *recorder, int64_t tick) {
    if (tick >= recorder->edited) return;
    recorder->edited = tick;
    add_to_header(recorder,
                  "edited %" PRId64 "  # After this tick, only the input can be reproduced.\n",
                  tick);
    flush(recorder);
}

static void add_bookmark(Recorder *recorder) {
    size_t count = recorder->bookmark_count;
    Bookmark *bookmarks = list_grown(recorder->bookmarks, count, sizeof *bookmarks);
    note_failure(recorder, bookmarks);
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

void recorder_events(Recorder *recorder, const InputLog *log, size_t first) {
    size_t end = input_log_find(log, recorder->ticks + 1);
    if (first >= end) return;
    add_bookmark(recorder);
    for (size_t i = first; i < end; i++)
        note_failure(recorder, event_syntax_write(recorder->file, log, i));
    flush(recorder);
}

void recorder_tick(Recorder *recorder, const InputLog *log, int64_t tick) {
    ASSERT(tick >= 1);
    if (tick <= recorder->ticks) drop_from(recorder, tick);
    recorder->ticks = tick;
    recorder_events(recorder, log, input_log_find(log, tick));
}

void recorder_check(Recorder *recorder, uint64_t hash) {
    add_bookmark(recorder);
    fprintf(recorder->file, "%" PRId64 " check %016" PRIx64 "\n", recorder->ticks, hash);
    flush(recorder);
}

bool recorder_close(Recorder *recorder, bool durable, Error *error) {
    if (recorder->ticks) fprintf(recorder->file, "%" PRId64 " end\n", recorder->ticks);
    flush(recorder);
    if (durable) note_failure(recorder, file_sync(recorder->file));
    note_failure(recorder, fclose(recorder->file) == 0);
    bytes_free(&recorder->header);
    free(recorder->bookmarks);
    return !recorder->first_errno || error_set(error, "%s", strerror(recorder->first_errno));
}
