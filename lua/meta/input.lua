---@meta

---@class rt.input
rt.input = {}

---@param name string A key or an action.
---@param player? integer From 1 to 4. Any player by default.
---@return boolean
function rt.input.down(name, player) end

---Whether it went down since the last tick.
---@param name string A key or an action.
---@param player? integer
---@return boolean
function rt.input.pressed(name, player) end

---Whether it went up since the last tick.
---@param name string A key or an action.
---@param player? integer
---@return boolean
function rt.input.released(name, player) end

---How far it is down. Only sticks and triggers lie between 0 and 1.
---@param name string A key or an action.
---@param player? integer
---@return number
function rt.input.strength(name, player) end

---The strength of one key or action, less that of another.
---@param negative string
---@param positive string
---@param player? integer
---@return number value From -1 to 1.
function rt.input.axis(negative, positive, player) end

---WASD, the arrows, the direction pad and the left stick, as a vector no longer than 1.
---@param player? integer
---@return number dx
---@return number dy
function rt.input.direction(player) end

---In canvas pixels.
---@return number x
---@return number y
function rt.input.mouse() end

---Notches turned since the last tick: right, and down or towards the player.
---@return number dx
---@return number dy
function rt.input.wheel() end

---A pad's stick, past its dead zone, as a vector no longer than 1.
---@param side "left"|"right"
---@param player? integer
---@return number dx
---@return number dy
function rt.input.stick(side, player) end

---@param player? integer
---@return boolean
function rt.input.has_pad(player) end

---What was typed since the last tick. Typing, and the input method, are on for as long as the game
---calls this every tick.
---@param x? number With `y`, the point of the canvas at which the input method offers its choices.
---@param y? number
---@return string typed UTF-8.
---@return string composing What the input method has so far, for the game to show.
function rt.input.text(x, y) end

---Names actions, each for a key or a list of keys.
---@param actions table<string, string|string[]>
function rt.input.bind(actions) end
