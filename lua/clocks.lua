-- The sandbox's `os` library. os.time and os.date follow rt.time rather than the real clock, so
-- that a replay or a rewind sees the same values. os.exit is rt.quit.
local host = require "host"

local clocks = {}

-- The values that os.clock returns during the first load are recorded, and a reload's shadow load
-- gets the same ones in the same order. Otherwise a game that seeds its random numbers from the
-- clock would build a different level at every save. Past the recorded readings, the clock runs on
-- from the last of them.
local MOST_READINGS = 1000
local readings = {} ---@type number[]
local position ---@type integer? How many readings this load has taken; nil outside a load.
local lag = 0.0 -- How far the real clock is ahead of the last reading.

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
  -- Lua's os.time reads and writes the table's fields, which could run the game's metamethods
  -- while the watchdog is held off. So it is given a plain copy.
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
