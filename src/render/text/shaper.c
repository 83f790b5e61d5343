#include "render/text/shaper.h"

#include "core/list.h"
#include "render/text/bidi.h"

#include <hb.h>
#include <string.h>

#define TAB_SPACES 4

typedef struct Run {
    int start, end;
} Run;

static bool is_control(uint32_t code) {
    return code < ' ' || (code >= 0x7f && code < 0xa0);
}

static void decode(Shaper *shaper, const char *text, size_t length) {
    for (const char *at = text, *end = text + length; at < end;) {
        uint32_t byte = (uint32_t)(at - text), code = utf8_next(&at, end);
        if (code == '\t') code = ' ';
        if (is_control(code)) continue;
        shaper->bytes[shaper->count] = byte;
        shaper->codes[shaper->count++] = code;
    }
}

/* Spaces, digits and marks belong to no one script. They take that of the letter before them, or at
 * the start that of the first letter. */
static void find_scripts(Shaper *shaper) {
    hb_unicode_funcs_t *unicode = hb_unicode_funcs_get_default();
    hb_script_t last = HB_SCRIPT_COMMON;
    for (int i = 0; i < shaper->count; i++) {
        hb_script_t script = hb_unicode_script(unicode, shaper->codes[i]);
        if (script != HB_SCRIPT_COMMON && script != HB_SCRIPT_INHERITED &&
            script != HB_SCRIPT_UNKNOWN) {
            for (int j = 0; last == HB_SCRIPT_COMMON && j < i; j++) shaper->scripts[j] = script;
            last = script;
        }
        shaper->scripts[i] = last;
    }
    /* Many fonts list their kerning, of digits too, only under Latin. */
    for (int i = 0; last == HB_SCRIPT_COMMON && i < shaper->count; i++)
        shaper->scripts[i] = HB_SCRIPT_LATIN;
}

bool shaper_open(Shaper *shaper, Fonts *fonts, const TextStyle *style, const char *text,
                 size_t length) {
    size_t most = length + 1;
    *shaper = (Shaper){style,
                       .codes = malloc(most * sizeof(uint32_t)),
                       .bytes = malloc(most * sizeof(uint32_t)),
                       .faces = malloc(most * sizeof(Face *)),
                       .scripts = malloc(most * sizeof(uint32_t)),
                       .levels = calloc(most, sizeof(int8_t)),
                       .advances = calloc(most, sizeof(float)),
                       .starts_cluster = calloc(most, sizeof(bool)),
                       .text = text,
                       .runs = malloc(most * sizeof(Run)),
                       .buffer = hb_buffer_create()};
    if (!shaper->codes || !shaper->bytes || !shaper->faces || !shaper->scripts || !shaper->levels ||
        !shaper->advances || !shaper->starts_cluster || !shaper->runs) {
        return false;
    }
    decode(shaper, text, length);
    fonts_choose(fonts, style, shaper->codes, shaper->count, shaper->faces);
    find_scripts(shaper);
    return bidi_find_levels(shaper->codes, shaper->count, style->direction, shaper->levels,
                            &shaper->right_to_left);
}

void shaper_close(Shaper *shaper) {
    free(shaper->codes);
    free(shaper->bytes);
    free(shaper->faces);
    free(shaper->scripts);
    free(shaper->levels);
    free(shaper->advances);
    free(shaper->starts_cluster);
    free(shaper->runs);
    hb_buffer_destroy(shaper->buffer);
}

static int cut_into_runs(Shaper *shaper, int start, int end) {
    int count = 0;
    for (int i = start; i < end; i++) {
        bool same = i > start && shaper->faces[i] == shaper->faces[i - 1] &&
                    shaper->levels[i] == shaper->levels[i - 1] &&
                    shaper->scripts[i] == shaper->scripts[i - 1];
        if (!same) shaper->runs[count++].start = i;
        shaper->runs[count - 1].end = i + 1;
    }
    return count;
}

/* Rule L2 of UAX #9: from the deepest level up, reverse each stretch that is at least that deep. */
static void put_in_visual_order(Shaper *shaper, int count) {
    Run *runs = shaper->runs;
    const int8_t *levels = shaper->levels;
    int8_t deepest = 0;
    for (int i = 0; i < count; i++) {
        if (levels[runs[i].start] > deepest) deepest = levels[runs[i].start];
    }
    for (int8_t level = deepest; level > 0; level--) {
        for (int first = 0, end = 0; first < count; first = ++end) {
            while (end < count && levels[runs[end].start] >= level) end++;
            for (int low = first, high = end - 1; low < high; low++, high--) {
                Run swapped = runs[low];
                runs[low] = runs[high];
                runs[high] = swapped;
            }
        }
    }
}

/* The whole paragraph is given as context, so that Arabic joins across a change of font. */
static void shape(Shaper *shaper, Run run, hb_font_t *font) {
    hb_buffer_t *buffer = shaper->buffer;
    const char *language = shaper->style->language;
    hb_buffer_clear_contents(buffer);
    hb_buffer_set_flags(buffer, HB_BUFFER_FLAG_REMOVE_DEFAULT_IGNORABLES);
    hb_buffer_add_codepoints(buffer, shaper->codes, shaper->count, (unsigned)run.start,
                             run.end - run.start);
    hb_buffer_set_direction(buffer,
                            shaper->levels[run.start] % 2 ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    hb_buffer_set_script(buffer, (hb_script_t)shaper->scripts[run.start]);
    /* It is never taken from the locale, or a game would measure text differently elsewhere. */
    if (language[0]) hb_buffer_set_language(buffer, hb_language_from_string(language, -1));
    /* Some builds of HarfBuzz would prefer a font's Graphite tables, which measure differently. */
    hb_shape_full(font, buffer, NULL, 0, (const char *const[]){"ot", NULL});
}

/* Adds the run's glyphs at `*pen`, and moves that past them. */
static bool add_run(Shaper *shaper, Run run, double *pen, TextParagraph *paragraph) {
    Face *face = shaper->faces[run.start];
    if (!face) return true;
    int units_per_em;
    shape(shaper, run, face_shaper(face, shaper->style->size, &units_per_em));
    unsigned count;
    const hb_glyph_info_t *infos = hb_buffer_get_glyph_infos(shaper->buffer, &count);
    const hb_glyph_position_t *positions = hb_buffer_get_glyph_positions(shaper->buffer, NULL);
    double unit = 1.0 / units_per_em;
    for (unsigned i = 0; i < count; i++) {
        uint32_t at = infos[i].cluster, byte = shaper->bytes[at];
        double advance = positions[i].x_advance * unit;
        if (shaper->text[byte] == '\t') advance *= TAB_SPACES;
        Glyph glyph = {face, infos[i].codepoint, byte, (float)(*pen + positions[i].x_offset * unit),
                       (float)(positions[i].y_offset * -unit)};
        *pen += advance;
        shaper->advances[at] += (float)advance;
        shaper->starts_cluster[at] = true;
        if (shaper->codes[at] == ' ' && glyph.id == face->type->find_glyph(face, ' ')) continue;
        Glyph *glyphs = list_grown(paragraph->glyphs, paragraph->glyph_count, sizeof glyph);
        if (!glyphs) return false;
        paragraph->glyphs = glyphs;
        glyphs[paragraph->glyph_count++] = glyph;
    }
    return true;
}

bool shaper_add_line(Shaper *shaper, int start, int end, TextParagraph *paragraph) {
    TextLine *lines = list_grown(paragraph->lines, paragraph->line_count, sizeof *lines);
    if (!lines) return false;
    paragraph->lines = lines;
    int count = cut_into_runs(shaper, start, end);
    put_in_visual_order(shaper, count);
    memset(shaper->advances + start, 0, (size_t)(end - start) * sizeof(float));
    uint32_t first = paragraph->glyph_count;
    double pen = 0;
    for (int i = 0; i < count; i++) {
        if (!add_run(shaper, shaper->runs[i], &pen, paragraph)) return false;
    }
    lines[paragraph->line_count++] = (TextLine){first, paragraph->glyph_count, (float)pen};
    return true;
}

float shaper_advance_of(const Shaper *shaper, int position, uint32_t code) {
    Face *face = shaper->faces[position];
    if (!face) return 0;
    int units_per_em;
    hb_font_t *font = face_shaper(face, shaper->style->size, &units_per_em);
    return (float)hb_font_get_glyph_h_advance(font, face->type->find_glyph(face, code)) /
           (float)units_per_em;
}
