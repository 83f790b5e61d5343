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

---@param negative string
---@param positive string
---@param player? integer
---@return number value From -1 to 1.
function rt.input.axis(negative, positive, player) end

---WASD, the arrows and the direction pad, as a vector no longer than 1.
---@param player? integer
---@return number dx
---@return number dy
function rt.input.direction(player) end

---In canvas pixels.
---@return number x
---@return number y
function rt.input.mouse() end

---Names actions, each for a key or a list of keys.
---@param actions table<string, string|string[]>
function rt.input.bind(actions) end
