/* `runtime pack --for web`: the zip that is uploaded to a web host. */
#pragma once

#include "sim/game.h"

/* Replaces `zip`, the packed game, by a zip of it, the web player and a page that joins the two.
 * `game` has been loaded from that pack, and gives the page its title and icon. */
bool pack_for_web(Game *game, Bytes *zip, Error *error);
