#include "sim/clipboard.h"

#include <stdlib.h>
#include <string.h>

/* One more than the index of the latest clipboard event that the game has reached; 0 if none. */
static size_t latest_entry(const Clipboard *clipboard) {
    size_t entry = input_log_find(clipboard->log, *clipboard->log_tick + 1);
    for (; entry > 0; entry--) {
        const InputEvent *event = &clipboard->log->events[entry - 1].event;
        if (event->kind == INPUT_CLIPBOARD && !event->continues) break;
    }
    return entry;
}

static const char *known_text(Clipboard *clipboard, CopiedText copied) {
    size_t entry = latest_entry(clipboard);
    if (copied.text && copied.entry == entry) return copied.text;
    if (entry == 0) return "";
    bytes_free(&clipboard->text);
    clipboard->text = input_log_text(clipboard->log, entry - 1);
    return clipboard->text.data;
}

static const char *read_text(void *context, CopiedText copied) {
    Clipboard *clipboard = context;
    const char *known = known_text(clipboard, copied);
    char *found = known && clipboard->may_get && clipboard->get ? clipboard->get() : NULL;
    clipboard->may_get = false;
    if (!found) return known;
    size_t size = strlen(found);
    if (size > LONGEST_CLIPBOARD || text_first_invalid_line(found, size)) found[0] = '\0';
    bool logged = strcmp(found, known) == 0 ||
                  input_log_add_text(clipboard->log, *clipboard->log_tick, INPUT_CLIPBOARD, found);
    free(found);
    return logged ? known_text(clipboard, copied) : NULL;
}

static size_t write_text(void *context, const char *text, bool muted) {
    Clipboard *clipboard = context;
    clipboard->may_get = false;
    if (!muted && clipboard->may_set && clipboard->set) clipboard->set(text);
    return latest_entry(clipboard);
}

ClipboardAccess clipboard_access(Clipboard *clipboard) {
    return (ClipboardAccess){clipboard, read_text, write_text};
}

void clipboard_free(Clipboard *clipboard) {
    bytes_free(&clipboard->text);
}
