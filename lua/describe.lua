-- Formats values for a person to read: the console's answers, and the overlay's view of a body.
-- It ignores metatables, so it never runs the game's code.
local host = require "host"

local describe = {}

local DEEPEST = 3
local MOST_ENTRIES = 40
local WIDEST = 72
local LONGEST_STRING = 400
local MEMBER_FIELDS = {
  body = [[name type shape x y w h r loop vx vy angle spin mass density restitution friction drag
    gravity_scale rotates max_slope step_height surface_speed sensor one_way sleeping removed layer
    ignore data]],
  part = "name shape x y w h r angle density restitution friction sensor removed layer ignore data",
  joint = [[name kind x y ax ay bx by dx dy length ratio angle position min max motor_speed
    max_torque max_force hertz damping break_force force collide removed data]],
}
local ALWAYS_SHOWN = { type = true, x = true, y = true, position = true, force = true }

---@param key any
---@param show fun(value: any): string
---@return string
local function label(key, show)
  if type(key) == "string" and string.find(key, "^[%a_][%w_]*$") then return key .. " = " end
  return "[" .. show(key) .. "] = "
end

---@param value any Not a table.
---@return string
local function plain(value)
  if type(value) == "string" then
    local text = string.gsub(string.format("%q", string.sub(value, 1, LONGEST_STRING)), "\n", "n")
    return #value > LONGEST_STRING and text .. "..." or text
  end
  local source = type(value) == "function" and debug.getinfo(value, "S")
  if source and source.what == "Lua" then
    return "function at " .. source.short_src .. ":" .. source.linedefined
  end
  return tostring(value)
end

local show

---The fields of a body, part or joint that are worth showing, each as "name = value".
---@param body table
---@param depth integer
---@param open table<any, true> The tables that this one is nested in, to stop at cycles.
---@return string[]
local function body_entries(body, depth, open)
  local entries, unusual = {}, host.physics.fields(body)
  for name in string.gmatch(MEMBER_FIELDS[unusual.member or "body"], "%S+") do
    local value = body[name]
    local is_measured = ALWAYS_SHOWN[name] or name == "angle" and unusual.member == "joint"
    if value == true or value and (unusual[name] or is_measured) then
      local text = math.type(value) == "float" and string.format("%.6g", value)
      entries[#entries + 1] = name .. " = " .. (text or show(value, depth + 1, open))
    end
  end
  return entries
end

---@param source table
---@param depth integer
---@param open table<any, true>
---@return string[]
local function table_entries(source, depth, open)
  local entries, count = {}, 0
  local function inner(value) return show(value, depth + 1, open) end
  for key, value in pairs(host.copy(source)) do
    count = count + 1
    if count <= MOST_ENTRIES then
      entries[count] = (key == count and "" or label(key, inner)) .. inner(value)
    end
  end
  if count > MOST_ENTRIES then entries[#entries + 1] = "... " .. count - MOST_ENTRIES .. " more" end
  return entries
end

---@param value any
---@param depth integer
---@param open table<any, true>
---@return string
function show(value, depth, open)
  local kind, meta = host.physics.kind(value), debug.getmetatable(value)
  if kind == "world" then return "world of " .. #value:bodies() .. " bodies" end
  local speaks = meta and rawget(meta, "__tostring") and host.stamp(meta) < host.STAMP_LOAD
  if kind ~= "body" and (type(value) ~= "table" or speaks) then return plain(value) end
  local name = kind and (host.physics.fields(value).member or "body") .. " " or ""
  if open[value] or depth > DEEPEST then return name .. "{...}" end
  open[value] = true
  local entries = (kind and body_entries or table_entries)(value, depth, open)
  open[value] = nil
  if not entries[1] then return "{}" end
  local line = table.concat(entries, ", ")
  if #line <= WIDEST and not string.find(line, "\n") then return name .. "{ " .. line .. " }" end
  return name .. "{\n    " .. string.gsub(table.concat(entries, ",\n"), "\n", "\n    ") .. "\n}"
end

---@param value any
---@return string
function describe.value(value) return show(value, 1, {}) end

---@param body rt.Body
---@return string lines
function describe.body(body) return table.concat(body_entries(body, DEEPEST - 1, {}), "\n") end

return describe
