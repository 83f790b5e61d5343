-- Finds the name that each function of a file is assigned to. Bytecode does not keep it.
local names = {}

local find, match, sub = string.find, string.match, string.sub

---@param text string
---@param at integer Where `[[` or `[=[` may open.
---@return integer? after
local function skip_long_bracket(text, at)
  local level = match(text, "^%[(=*)%[", at)
  return level and (select(2, find(text, "]" .. level .. "]", at, true)) or #text) + 1
end

---@param text string
---@param at integer The opening quote.
---@return integer after
local function skip_string(text, at)
  local stops = "[\\" .. sub(text, at, at) .. "]"
  while true do
    at = find(text, stops, at + 1) or #text
    if sub(text, at, at) ~= "\\" then return at + 1 end
    at = at + 1
  end
end

---@param text string
---@param at integer Where the keyword starts.
---@return string|false
local function name_at(text, at)
  local declared = match(text, "^function%s+([%w_.:]+)", at)
  if declared then return declared end
  local before = sub(text, math.max(at - 100, 1), at - 1)
  if not find(before, "[^=~<>]=%s*$") then return false end
  return match(before, "([%a_][%w_.]*)%s*=%s*$")
    or match(before, "([%a_][%w_]*)%s*<%s*const%s*>%s*=%s*$")
    or match(before, "[\"']([%w_]+)[\"']%s*%]%s*=%s*$")
    or false
end

---One entry for each `function` keyword, in order: a name such as "Enemy:update", or false.
---@param text string Lua that compiles.
---@param count integer How many there are, to save reading past the last.
---@return (string|false)[]
function names.of_functions(text, count)
  local found, at, keyword, opening = {}, 1, 0, 0
  while #found < count do
    if keyword < at then keyword = find(text, "%f[%w_]function%f[^%w_]", at) or #text + 1 end
    -- A keyword counts unless a string or a comment opens before it and covers it.
    if opening < at then opening = find(text, "[\"'%[%-]", at) or #text + 1 end
    local character = sub(text, opening, opening)
    if keyword <= opening then
      found[#found + 1] = name_at(text, keyword)
      at = keyword + 1
    elseif character == "[" then
      at = skip_long_bracket(text, opening) or opening + 1
    elseif character ~= "-" then
      at = skip_string(text, opening)
    elseif sub(text, opening + 1, opening + 1) == "-" then
      at = skip_long_bracket(text, opening + 2) or find(text, "[\r\n]", opening) or #text + 1
    else
      at = opening + 1
    end
  end
  return found
end

return names
