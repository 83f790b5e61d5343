/* Parses either of Tiled's notations into one tree, laid out as its JSON is.
 *
 * The tree differs from that JSON in three ways. Any value may be a string, as XML has no other.
 * A layer's or chunk's "data" is always a string, so that a cell costs no node. And the points of a
 * polygon or polyline may be the string "x,y x,y". */
#pragma once

#include "core/text.h"

#include <cJSON.h>

/* Both may overwrite `text`. NULL on failure, with an error that gives the cause alone. */
cJSON *tiled_parse(Bytes *text, Error *error);
cJSON *tiled_parse_xml(const Bytes *text, Error *error);

/* Fails if a file has passed a limit. */
bool tiled_check_size(int depth, size_t values, Error *error);
