---@meta

---@class rt.input
rt.input = {}

---Whether a key or an action is held down.
---@param name string A key or an action.
---@param player? integer From 1 to 4. Any player by default.
---@return boolean
function rt.input.down(name, player) end

---Whether a key or an action went down since the last tick.
---@param name string A key or an action.
---@param player? integer
---@return boolean
function rt.input.pressed(name, player) end

---Whether a key or an action went up since the last tick.
---@param name string A key or an action.
---@param player? integer
---@return boolean
function rt.input.released(name, player) end

---How far a key or an action is pushed, from 0 to 1. Only sticks and triggers give values between.
---@param name string A key or an action.
---@param player? integer
---@return number
function rt.input.strength(name, player) end

---The strength of the key or action `positive`, minus that of `negative`.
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

---The pointer's position, in canvas pixels.
---@return number x
---@return number y
function rt.input.mouse() end

---How many notches the wheel has turned since the last tick. dx is positive to the right, and dy
---is positive downwards, which is towards the player.
---@return number dx
---@return number dy
function rt.input.wheel() end

---The position of a pad's stick, as a vector no longer than 1. It is 0, 0 within the dead zone.
---@param side "left"|"right"
---@param player? integer
---@return number dx
---@return number dy
function rt.input.stick(side, player) end

---Whether a player has a pad plugged in.
---@param player? integer
---@return boolean
function rt.input.has_pad(player) end

---What was typed since the last tick. Typing, and the input method, are on for as long as the game
---calls this every tick.
---@param x? number With `y`, the point of the canvas at which the input method offers its choices.
---@param y? number
---@return string typed UTF-8.
---@return string composing Text that the input method has not committed yet, for the game to show.
function rt.input.text(x, y) end

---Defines actions: each name in the table stands for a key or a list of keys.
---@param actions table<string, string|string[]>
function rt.input.bind(actions) end
