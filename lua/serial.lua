-- Serializes booleans, numbers, strings and tables of them, for saves. Decoding gives back exactly
-- what was encoded, and never runs the text as code. docs/formats.md describes the format.
local host = require "host"

local find, format, gsub, match = string.find, string.format, string.gsub, string.match

local serial = {}

local DEEPEST = 1000
local MOST_BYTES = 64 << 20
local WORDS = { ["true"] = true, ["false"] = false, inf = 1 / 0, ["-inf"] = -1 / 0, nan = 0 / 0 }
local PLAIN = { boolean = true, number = true, string = true }

---@param byte string
---@return string
local function escape(byte) return format("\\x%02x", string.byte(byte)) end

---@param digits string
---@return string
local function unescape(digits) return string.char(tonumber(digits, 16)) end

---@param value boolean|number|string
---@return string
local function encode_plain(value)
  if type(value) == "string" then return '"' .. gsub(value, '[\0-\31"\\\127]', escape) .. '"' end
  if math.type(value) ~= "float" then return tostring(value) end
  if value ~= value then return "nan" end
  local text = format("%.15g", value)
  if tonumber(text) ~= value then text = format("%.17g", value) end
  return find(text, "[.en]") and text or text .. ".0"
end

---@param value any
---@return string? text
---@return string? problem
function serial.encode(value)
  local parts, size, path, open = {}, 0, {}, {}

  ---Prefixes a problem with the path to the value at fault, such as "value.items[2]".
  ---@param problem string
  ---@return string
  local function locate(problem)
    local place = "value"
    for i = 1, math.min(#path, 12) do
      local key = path[i]
      local is_name = type(key) == "string" and find(key, "^[%a_][%w_]*$")
      place = place .. (is_name and "." .. key or "[" .. encode_plain(key) .. "]")
    end
    return place .. " " .. problem
  end

  ---@param text string
  local function put(text)
    parts[#parts + 1], size = text, size + #text
  end

  ---@param item any
  ---@return string? problem
  local function write(item)
    if PLAIN[type(item)] then
      put(encode_plain(item) .. "\n")
    elseif type(item) ~= "table" then
      return locate("is a " .. (host.physics.kind(item) or type(item)) .. ", which cannot be saved")
    elseif open[item] then
      return locate("is a table that it is itself inside: a cycle cannot be saved")
    elseif #path == DEEPEST then
      return format("the value is more than %d tables deep", DEEPEST)
    else
      open[item] = true
      put("{\n")
      for key, field in pairs(debug.getmetatable(item) and host.copy(item) or item) do
        if not PLAIN[type(key)] then return locate("has a " .. type(key) .. " as a key") end
        path[#path + 1] = key
        put(encode_plain(key) .. " ")
        local problem = write(field)
        if problem then return problem end
        path[#path] = nil
      end
      put("}\n")
      open[item] = nil
    end
    if size > MOST_BYTES then
      return format("the value takes more than %d MiB", MOST_BYTES >> 20)
    end
  end

  local problem = write(value)
  if problem then return nil, problem end
  return table.concat(parts)
end

---@param text string
---@param at integer
---@param depth integer
---@return any value Nil if the text is not a value.
---@return integer after
local function read(text, at, depth)
  local quoted, after = match(text, '^"([^"]*)"[ \n]()', at)
  if quoted then return gsub(quoted, "\\x(%x%x)", unescape), after end
  local word
  word, after = match(text, "^([^ \n]+)[ \n]()", at)
  if not word then return nil, at end
  if WORDS[word] ~= nil then return WORDS[word], after end
  if word ~= "{" or depth == DEEPEST then return tonumber(word), after end
  local result = {}
  while not find(text, "^}\n", after) do
    local key, field
    key, after = read(text, after, depth + 1)
    if not PLAIN[type(key)] or key ~= key then return nil, after end
    field, after = read(text, after, depth + 1)
    if field == nil then return nil, after end
    result[key] = field
  end
  return result, after + 2
end

---@param text string
---@return any value Nil if the text is not one whole value.
function serial.decode(text)
  local value, after = read(text, 1, 0)
  if after == #text + 1 then return value end
end

return serial
