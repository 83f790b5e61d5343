-- The `os` library: clocks that give the same game every time, and `exit`.
local host = require "host"

local clocks = {}

-- A load on the side must read the processor clock as the first load did, or a game that seeds
-- from it would change at every save.
local MOST_READINGS = 1000
local readings = {} ---@type number[]
local position ---@type integer? Set during a load.
local lag = 0.0

---@param loading boolean
function clocks.set_loading(loading)
  position, lag = loading and 0 or nil, 0.0
end

---@return number
local function clock()
  local now = os.clock()
  if not position then return now end
  if position == MOST_READINGS then return now - lag end
  position = position + 1
  readings[position] = readings[position] or now - lag
  lag = now - readings[position]
  return readings[position]
end

---@param date? osdateparam
---@return integer
local function time(date)
  if date == nil then return host.time() end
  if type(date) ~= "table" then error("os.time: the date must be a table", 2) end
  -- Lua's own reads and writes the fields itself, which could run the game's metamethods.
  local plain = {}
  for _, key in ipairs { "year", "month", "day", "hour", "min", "sec", "isdst" } do
    plain[key] = date[key]
  end
  local result = host.shielded(os.time, plain)
  for key, value in pairs(plain) do
    date[key] = value
  end
  return result
end

---@param format? string
---@param when? integer
---@return string|osdate
local function date(format, when)
  return (host.shielded(os.date, format, when or host.time()))
end

clocks.os = { clock = clock, time = time, date = date, difftime = os.difftime, exit = host.rt.quit }

return clocks
