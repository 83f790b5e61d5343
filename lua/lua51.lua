-- The harmless names of Lua 5.1, which libraries written for LÖVE use.
--
-- `setfenv`, `getfenv` and `module` are left out. They cannot work as they did, and libraries take
-- their presence to mean that the rest of Lua 5.1 is there too.
local lua51 = {}

---@param list table
---@return integer
local function getn(list) return #list end

---@param list table
---@return number highest The highest positive number among the keys, or 0.
local function maxn(list)
  local highest = 0
  for key in next, list do
    if type(key) == "number" and key > highest then highest = key end
  end
  return highest
end

---@param x number
---@param y number
---@return number
local function pow(x, y) return x ^ y end

---@param x number
---@return number
local function log10(x) return math.log(x, 10) end

---@param globals table
---@param libraries table<string, table> The environment's own standard libraries, by name.
function lua51.add_names(globals, libraries)
  globals.unpack, globals.loadstring = table.unpack, globals.load
  libraries.table.getn, libraries.table.maxn = getn, maxn
  libraries.string.gfind = string.gmatch
  libraries.package.loaders = libraries.package.searchers
  -- Some builds of Lua 5.4 still have the first three.
  local maths = libraries.math
  maths.pow, maths.log10 = maths.pow or pow, maths.log10 or log10
  maths.atan2, maths.mod = maths.atan2 or math.atan, math.fmod
end

return lua51
