-- The tiles that a game has given a map, which src/bindings/map/cells.h describes.
--
-- A map from rt.map.new or map:copy is a plain table around the handle of an unchanging one. The
-- handle that rt.map.load gives keeps its changes in the environment. Either way they are rewound
-- and merged like any other state.
local class = require "helpers.class"
local host = require "host"
local sandbox = require "sandbox"
local walls = require "helpers.map_walls"

local FIELDS = {
  "x", "y", "width", "height", "columns", "rows", "tile_width", "tile_height", "orientation",
  "class", "background", "properties",
}

local changes = {}

local computed = {}
for _, name in ipairs(FIELDS) do
  computed[name] = function(self) return self._base[name] end
end
local meta =
  class.define { name = "map", methods = host.map_methods, fields = {}, computed = computed }

-- For `load_as_of`.
local as_of = math.maxinteger
local hidden = {} ---@type table<rt.Map, table> The changes that are put aside.
local touched = {} ---@type table<rt.Map, true> The maps that have been given to `set`.

---@param base rt.Map
---@return table map With the tiles of `base`'s file.
function changes.wrap(base)
  return setmetatable({ _base = base, _filled = {}, _changed = {} }, meta)
end

---The table that holds a map's changes. A loaded map has none until it is changed.
---@param map any
---@return table?
local function state_of(map) return type(map) == "table" and map or sandbox.current.maps[map] end

---Whether the map's tiles may be other than those of a file.
---@param map rt.Map
---@return boolean
function changes.is_own(map) return state_of(map) ~= nil end

---@param map rt.Map
---@param layer string
---@param column integer
---@param row integer
---@param key integer
---@param old integer The cell as it is.
---@param new integer
function changes.set(map, layer, column, row, key, old, new)
  if as_of < math.maxinteger then touched[map] = true end
  if old == new then return end
  walls.follow(map, layer, column, row, old, new)
  local state = state_of(map) or changes.wrap(map)
  if state ~= map then sandbox.current.maps[map] = state end
  local changed = state._changed[layer]
  if changed then changed[key] = new else state._changed[layer] = { [key] = new } end
end

---@param map rt.Map
---@return table
function changes.copy(map)
  local state = state_of(map)
  if not state then return changes.wrap(map) end
  local copy = changes.wrap(state._base)
  for name, cells in next, state._filled do
    copy._filled[name] = cells
  end
  for name, changed in next, state._changed do
    copy._changed[name] = host.copy(changed)
  end
  return copy
end

---@param map rt.Map
---@param copy table
---@return boolean
function changes.are_equal(map, copy)
  local state = state_of(map) or changes.wrap(map)
  if state._base ~= copy._base or host.differences(state._filled, copy._filled) then
    return false
  end
  for _, name in ipairs(host.differences(state._changed, copy._changed) or {}) do
    if host.differences(state._changed[name] or {}, copy._changed[name] or {}) then return false end
  end
  return true
end

local RETURNING = {
  __close = function()
    local maps = sandbox.current.maps
    for map, state in next, hidden do
      maps[map], hidden[map] = maps[map] or state, nil
    end
    as_of, touched = math.maxinteger, {}
  end,
}

---For a call that a reload runs again. Until the result is closed, rt.map.load gives what it gave
---when that stamp was the next.
---@param stamp integer
---@return table guard
function changes.load_as_of(stamp)
  as_of = stamp
  return setmetatable({}, RETURNING)
end

---What rt.map.load gives once the game has changed the map that it used to give.
---@param map rt.Map
---@return rt.Map
function changes.load_again(map)
  local maps = sandbox.current.maps
  if touched[map] or host.stamp(maps[map]) < as_of then return changes.wrap(map) end
  hidden[map], maps[map] = maps[map], nil
  return map
end

return changes
