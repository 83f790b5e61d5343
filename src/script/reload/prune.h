/* Drops the records that no edit could matter to any more. Private to this folder.
 *
 * A record stays while one of its products is alive, or the subject that it filled in. One of a
 * set-up function, such as a scene's `enter`, also stays while it is the latest for a living
 * subject. The records above and below one that stays stay too. None may be open. */
#pragma once

#include "script/reload/records.h"

/* Counts as alive whatever the collector has not freed yet. */
void prune_by_heap(lua_State *L, Journal *journal);

/* Counts as alive the objects whose stamps are keys of the table at `objects`. */
void prune_by_stamps(lua_State *L, Journal *journal, int objects);
