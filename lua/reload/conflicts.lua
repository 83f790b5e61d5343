-- Decides what a field becomes when the source has changed it.
--
-- If the game has left the field alone, it takes the source's new value. If both have changed it,
-- the source usually wins, and the game's value is remembered so that taking the edit back restores
-- it. The exceptions are the cases in which the source's value would damage the game.
local host = require "host"
local source_text = require "reload.source_text"

local identical = host.identical

local conflicts = {}

---A conflict that an earlier save had.
---@class Conflict
---@field base any What the source had before that save.
---@field live any What the game had.
---@field written any What the field has been left with.
---@field refused? boolean The game's value stayed.

---By holder, and then by key.
---@type table<any, table<any, Conflict>>
conflicts.remembered = setmetatable({}, { __mode = "k" })

---Whether code has replaced the loaded value with something that it worked out from it, as a tween
---does with its goal, or a loader with a file's name. The new value would need the same work.
---@param edit Edit
---@return boolean
local function is_rewritten(edit)
  local was = type(edit.base)
  if was ~= "number" and was ~= "string" or type(edit.new) ~= was then return false end
  return edit.live ~= nil and type(edit.live) ~= was and type(edit.live) ~= "boolean"
end

---Whether the source adds or removes a field in which play has put a value of its own.
---@param edit Edit
---@return boolean
local function belongs_to_play(edit)
  if edit.node.kind ~= "table" or edit.live == nil then return false end
  if edit.base == nil then return type(edit.new) ~= "function" end
  local parent = edit.node.parent
  local is_global = edit.node.key == "globals" and parent and not parent.parent
  if edit.new ~= nil or is_global then return false end
  return type(edit.key) ~= "string" or source_text.new:mentions(edit.key)
end

---Returns the value that the field gets, and marks the edit with what happened to it.
---@param edit Edit With `holder`, `key`, `base`, `new` and `live`.
---@return any
function conflicts.resolve(edit)
  local of_holder = conflicts.remembered[edit.holder]
  local earlier = of_holder and of_holder[edit.key] ---@type Conflict?
  if earlier then
    of_holder[edit.key] = nil
    if not next(of_holder) then conflicts.remembered[edit.holder] = nil end
    local untouched = identical(edit.live, earlier.written)
    if identical(edit.new, earlier.base) and (untouched or earlier.refused) then
      edit.restored = true
      if untouched then
        edit.new = earlier.live
      else
        edit.new = edit.live
      end
      return edit.new
    end
    if not untouched and not earlier.refused then earlier = nil end
  end
  if identical(edit.live, edit.new) then return edit.new end
  local value = edit.new
  if not identical(edit.live, edit.base) then
    edit.problem = is_rewritten(edit) and "rewritten" or belongs_to_play(edit) and "kept" or nil
    if edit.problem then value = edit.live end
    edit.problem = edit.problem or "overwritten"
  elseif not earlier then
    return value
  end
  earlier = earlier or { base = edit.base, live = edit.live }
  earlier.written, earlier.refused = value, edit.problem == "rewritten" or edit.problem == "kept"
  conflicts.remembered[edit.holder] = of_holder or {}
  conflicts.remembered[edit.holder][edit.key] = earlier
  return value
end

---The value of a field that the source has not changed, but that is part of one value with a field
---that it has.
---@param edit Edit To the other field, and resolved.
---@param key any
---@param new any
---@param live any
---@return any
function conflicts.go_along(edit, key, new, live)
  local of_holder = conflicts.remembered[edit.holder] or {}
  local earlier = of_holder[key] ---@type Conflict?
  if earlier and not identical(earlier.written, live) then earlier = nil end
  of_holder[key] = nil
  if edit.restored then
    if earlier then return earlier.live end
    return live
  end
  if earlier or not identical(live, new) then
    of_holder[key] = earlier or { base = new, live = live, written = new }
    -- The other field must be remembered too, for its taking back to be noticed.
    of_holder[edit.key] = of_holder[edit.key] or { base = edit.base, live = edit.live }
    of_holder[edit.key].written, conflicts.remembered[edit.holder] = edit.new, of_holder
  end
  return new
end

---The sizes of a collection that an edit has made larger or smaller.
---@class Resize
---@field base integer
---@field new integer
---@field live integer
---@field merged integer

---The merged value of a number that counts things, or nil if it is not one. Such a number must go
---on agreeing with what it counts.
---@param edit Edit Whose three values are whole numbers, except that `base` may be nil.
---@param name any
---@param resizes Resize[]
---@param is_written_out boolean Whether the save changed a line that has this name.
---@return integer?
function conflicts.merge_count(edit, name, resizes, is_written_out)
  local base, code = edit.base or 0, source_text.new
  local is_kept_up = code:increments(name) or code:decrements(name) or code:has(name, "@ = #")
  if not is_kept_up or name == "x" or name == "y" then return nil end
  for _, sizes in ipairs(resizes) do
    local offset = base - sizes.base
    if
      math.abs(offset) <= 1
      and edit.new - sizes.new == offset
      and edit.live - sizes.live == offset
    then
      return sizes.merged + offset
    end
  end
  if is_written_out or edit.live == base then return nil end
  -- It counts some of the things, or things that the game has partly used up.
  local gain, fallback = edit.new - base, nil
  for _, sizes in ipairs(resizes) do
    local same_gain = sizes.new - sizes.base == gain
    if code:increments(name) or same_gain and base == sizes.base and code:decrements(name) then
      if same_gain then return edit.live + sizes.merged - sizes.live end
      fallback = edit.live + gain
    end
  end
  return fallback
end

return conflicts
