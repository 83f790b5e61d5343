-- Makes the metatables of the objects that `rt` implements in Lua, such as timers and cameras.
--
-- Such an object is a plain table, so a reload merges it like any other. Its metatable makes it an
-- error to read or assign a field that the class lacks, and suggests the nearest name.
local check = require("host").check

local class = {}

---@class Class
---@field name string
---@field methods table<string, function>
---@field fields string[] The fields that a game may read and assign, even while they are nil.
---@field computed? table<string, fun(self: any): any> Getters for the read-only fields.
---@field defaults? table<string, fun(self: any): any> Getters for fields that are nil.

---@param definition Class
---@return table metatable
function class.define(definition)
  local name, methods, computed = definition.name, definition.methods, definition.computed or {}
  local defaults, is_field = definition.defaults or {}, {}
  for _, field in ipairs(definition.fields) do
    is_field[field] = true
  end
  local function refuse(key)
    local names = table.move(definition.fields, 1, #definition.fields, 1, {})
    for _, more in ipairs { methods, computed } do
      for each in pairs(more) do
        names[#names + 1] = each
      end
    end
    check.unknown(key, name, names)
  end
  return {
    __name = name,
    __metatable = name,
    __index = function(self, key)
      local method = methods[key]
      if method then return method end
      if is_field[key] then return defaults[key] and defaults[key](self) end
      if computed[key] then return computed[key](self) end
      refuse(key)
    end,
    __newindex = function(self, key, value)
      if computed[key] or methods[key] then
        error(name .. ": '" .. key .. "' can only be read", 2)
      end
      if not is_field[key] then refuse(key) end
      rawset(self, key, value)
    end,
  }
end

---Raises an error if `self` is not of the class, as when a method is called with a dot.
---@param self any
---@param where string Such as "camera:follow".
---@param name string The class's name.
function class.check_self(self, where, name)
  if getmetatable(self) ~= name then
    check.wrong(self, where, "self", "the " .. name .. " (call it with a colon)")
  end
end

return class
