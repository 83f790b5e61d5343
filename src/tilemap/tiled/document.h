/* Parses a Tiled file, in XML or JSON, into one kind of tree, so that the reader need not know
 * which it was. The tree is laid out as Tiled's JSON is, with three differences.
 *
 * Any value may be a string, since XML has no other type. The "data" of a layer or chunk is always
 * a string, which saves a node for each cell. The points of a polygon or polyline may be the string
 * "x,y x,y". */
#pragma once

#include "core/text.h"

#include <cJSON.h>

/* Parses a file in either format, and may overwrite `text`. Free the tree with cJSON_Delete. On
 * failure it returns NULL, with an error that gives only the cause. Call it from one thread only.
 */
cJSON *tiled_parse(Bytes *text, Error *error);

/* The two halves of tiled_parse. */
cJSON *tiled_parse_json(Bytes *text, Error *error);
cJSON *tiled_parse_xml(const Bytes *text, Error *error);

/* Fails if the depth of nesting or the number of values is past its limit. */
bool tiled_check_size(int depth, size_t values, Error *error);
