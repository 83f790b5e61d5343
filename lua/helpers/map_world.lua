-- Tiled's worlds: several maps, each with a position. rt.map.load calls this for a `.world` file.
local class = require "helpers.class"
local files = require "files"
local host = require "host"

local check = host.check

---@param world table
---@return number left
---@return number top
---@return number right
---@return number bottom
local function bounds(world)
  if #world.maps == 0 then return 0, 0, 0, 0 end
  local left, top, right, bottom = math.huge, math.huge, -math.huge, -math.huge
  for _, part in ipairs(world.maps) do
    local x, y = part.x + part.map.x, part.y + part.map.y
    left, top = math.min(left, x), math.min(top, y)
    right, bottom = math.max(right, x + part.map.width), math.max(bottom, y + part.map.height)
  end
  return left, top, right, bottom
end

local methods = {}
local meta = class.define {
  name = "map_world",
  methods = methods,
  fields = { "maps" },
  computed = {
    x = function(self) return (bounds(self)) end,
    y = function(self) return (select(2, bounds(self))) end,
    width = function(self) return select(3, bounds(self)) - self.x end,
    height = function(self) return select(4, bounds(self)) - self.y end,
  },
}

function methods.draw(self, layer)
  class.check_self(self, "map_world:draw", "map_world")
  local is_drawn = false
  for _, part in ipairs(self.maps) do
    if layer == nil or part.map:layer(layer) then
      part.map:draw(layer, part.x, part.y)
      is_drawn = true
    end
  end
  if layer and not is_drawn then
    error("map_world:draw: no map has the layer '" .. layer .. "'", 2)
  end
end

function methods.add_to(self, world)
  class.check_self(self, "map_world:add_to", "map_world")
  local all = {}
  for _, part in ipairs(self.maps) do
    local bodies = part.map:add_to(world, part.x, part.y)
    table.move(bodies, 1, #bodies, #all + 1, all)
  end
  return all
end

function methods.map_at(self, x, y)
  local where = "map_world:map_at"
  class.check_self(self, where, "map_world")
  x, y = check.number(x, where, "x"), check.number(y, where, "y")
  for i = #self.maps, 1, -1 do
    local part = self.maps[i]
    local across, down = x - part.x - part.map.x, y - part.y - part.map.y
    if across >= 0 and down >= 0 and across < part.map.width and down < part.map.height then
      return part
    end
  end
  return nil
end

---Translates the kind of regular expression that worlds use, such as "map_(-?\d+)_(-?\d+)\.tmx".
---@param regexp string
---@return string? pattern nil if Lua's patterns cannot say the same.
local function lua_pattern(regexp)
  local bare = string.gsub(regexp, "\\[dws%p]", "x")
  local is_too_rich = string.find(bare, "[\\|{]") or string.find(bare, "%(%?")
    or string.find(bare, "[)*+?][*+?]")
  if is_too_rich or select(2, string.gsub(bare, "%(", "")) ~= 2 then return nil end
  local in_set = false
  return (string.gsub(regexp, "(\\?)(.)", function(escape, character)
    if escape ~= "" and character == "w" then return in_set and "%w_" or "[%w_]" end
    if escape ~= "" then return "%" .. character end
    in_set = character == "[" or in_set and character ~= "]"
    if character == "%" or character == "-" and not in_set then return "%" .. character end
    return character
  end))
end

---@param path string
---@return rt.MapWorld
return function(path)
  local folder, maps, is_used = string.match(path, "^.*/") or "", {}, {}
  local function add(name, x, y)
    if string.find(string.lower(name), "%.world$") then
      error(string.format("rt.map.load: %s: %s is a world, not a map", path, name), 0)
    end
    -- A map that is listed twice has its own tiles in each place.
    local map = host.rt.map.load(name)
    maps[#maps + 1] = { name = name, map = is_used[map] and map:copy() or map, x = x, y = y }
    is_used[map] = true
  end
  for _, entry in ipairs(host.map_world(path)) do
    local pattern = entry.regexp and lua_pattern(entry.regexp)
    if entry.path then
      add(entry.path, entry.x, entry.y)
    elseif pattern then
      for _, name in ipairs(files.fs.list(folder ~= "" and folder or nil)) do
        local column, row = string.match(name, pattern)
        column, row = tonumber(column), tonumber(row)
        if column and row then
          add(folder .. name, entry.x + column * entry.step_x, entry.y + row * entry.step_y)
        end
      end
    else
      local problem = "rt.map.load: %s: the pattern '%s' must have two groups, and no |, {} or (?"
      error(string.format(problem, path, entry.regexp), 0)
    end
  end
  return setmetatable({ maps = maps }, meta)
end
