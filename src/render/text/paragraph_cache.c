#include "render/text/paragraph_cache.h"

#include "core/hash.h"

#include <stdlib.h>
#include <string.h>

#define BUCKETS 16384
#define SIZE_LIMIT ((size_t)16 << 20)

typedef struct CachedParagraph {
    struct CachedParagraph *next;
    TextParagraph paragraph;
    ParagraphKey key;
    size_t length;
    char text[];
} CachedParagraph;

static size_t bucket_of(const ParagraphKey *key, const char *text, size_t length) {
    return (hash_bytes(text, length) ^ hash_bytes(key, sizeof *key)) / 2 % BUCKETS;
}

const TextParagraph *paragraph_cache_find(const ParagraphCache *cache, const ParagraphKey *key,
                                          const char *text, size_t length) {
    if (!cache->buckets) return NULL;
    const CachedParagraph *each = cache->buckets[bucket_of(key, text, length)];
    for (; each; each = each->next) {
        if (each->length == length && memcmp(each->text, text, length) == 0 &&
            memcmp((const char *)&each->key, (const char *)key, sizeof *key) == 0) {
            return &each->paragraph;
        }
    }
    return NULL;
}

const TextParagraph *paragraph_cache_add(ParagraphCache *cache, const ParagraphKey *key,
                                         const char *text, size_t length, TextParagraph paragraph) {
    if (cache->size > SIZE_LIMIT) paragraph_cache_clear(cache);
    if (!cache->buckets) cache->buckets = calloc(BUCKETS, sizeof(CachedParagraph *));
    CachedParagraph *added = cache->buckets ? malloc(sizeof *added + length) : NULL;
    if (!added) {
        free(paragraph.glyphs);
        free(paragraph.lines);
        return NULL;
    }
    CachedParagraph **bucket = &cache->buckets[bucket_of(key, text, length)];
    *added = (CachedParagraph){*bucket, paragraph, *key, length};
    memcpy(added->text, text, length);
    *bucket = added;
    cache->size += sizeof *added + length + paragraph.glyph_count * sizeof(Glyph) +
                   paragraph.line_count * sizeof(TextLine);
    return &added->paragraph;
}

void paragraph_cache_clear(ParagraphCache *cache) {
    for (size_t i = 0; cache->buckets && i < BUCKETS; i++) {
        for (CachedParagraph *each = cache->buckets[i], *next; each; each = next) {
            next = each->next;
            free(each->paragraph.glyphs);
            free(each->paragraph.lines);
            free(each);
        }
    }
    free(cache->buckets);
    *cache = (ParagraphCache){0};
}
