# Cuts `files`, those of lua/ that are to be embedded, down to what a packed game can use. That
# leaves out the annotations, the starter game, and all of the reloader that nothing else requires.
list(FILTER files EXCLUDE REGEX "/lua/(meta|starter|reload)/[^/]+$")
set(unread ${files})
while(unread)
  list(POP_FRONT unread path)
  file(STRINGS ${path} lines REGEX "^local .*require \"reload\\.")
  list(TRANSFORM lines REPLACE ".*\"reload\\.([a-z_]+)\".*" "${lua_root}/reload/\\1.lua")
  list(REMOVE_ITEM lines ${files})
  list(APPEND files ${lines})
  list(APPEND unread ${lines})
endwhile()
