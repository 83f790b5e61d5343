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

---Whether a key or an action went down since the last tick, or was auto-repeated because it is
---held. Use it for menus and for editing text.
---@param name string A key or an action.
---@param player? integer
---@return boolean
function rt.input.repeated(name, player) end

---The names of the keys and buttons that went down since the last tick, for a rebinding menu.
---@param player? integer Leaves out the other players' pads.
---@return string[] names Those of the keyboard come first, then the mouse, then pads.
function rt.input.keys(player) end

---What to show the player for a key, such as "Z" for `w` on a French keyboard, or "Left Shift".
---@param name string A key; or an action, for the first of its keys that the player has.
---@param player? integer
---@return string label Empty for an action with no keys.
function rt.input.label(name, player) end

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

---WASD, the arrows, the direction pad and the left stick, as a vector no longer than 1. A player's
---own actions `left`, `right`, `up` and `down` take the place of those keys.
---@param player? integer
---@return number dx
---@return number dy
function rt.input.direction(player) end

---The pointer's position, in screen pixels.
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

---Shakes a pad, in place of any earlier shaking. It does nothing if there is no pad that can.
---@param strength number From 0, which stops it, to 1.
---@param seconds number At most 60.
---@param player? integer Every pad by default.
function rt.input.rumble(strength, seconds, player) end

---Gives a player another pad. Whoever had it gets that player's former one.
---@param pad integer From 1 to 4, by the order of plugging in.
---@param player integer
function rt.input.use_pad(pad, player) end

---A finger on the screen.
---@class rt.Finger
---@field id integer From 1 to 10. It stays the same until the finger lifts.
---@field x number In screen pixels.
---@field y number
---@field pressed boolean It has landed since the last tick.
---@field released boolean It has lifted since the last tick, and is listed for the last time.

---The fingers on the screen, in the order in which they landed. One that lands while no other is
---down is also the mouse, and holds `mouse_left`.
---@return rt.Finger[]
function rt.input.touches() end

---With `text`, puts it on the system's clipboard. Without, returns the text that is there.
---@param text? string UTF-8, of at most 1 MiB.
---@return string text Empty if the clipboard holds no text, or more than 1 MiB.
function rt.input.clipboard(text) end

---What was typed since the last tick. Typing, and the input method, are on for as long as the game
---calls this every tick.
---@param x? number With `y`, the point of the screen at which the input method offers its choices.
---@param y? number
---@return string typed UTF-8.
---@return string composing Text that the input method has not committed yet, for the game to show.
function rt.input.text(x, y) end

---Defines actions: each name in the table stands for a key or a list of keys.
---@param actions table<string, string|string[]>
---@param player? integer Makes them that player's own, in place of shared actions of those names.
function rt.input.bind(actions, player) end

---A copy of the actions, in the form that rt.input.bind takes and rt.save.write can store.
---@param player? integer Includes that player's own actions.
---@return table<string, string[]>
function rt.input.bindings(player) end
