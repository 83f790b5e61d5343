-- The metatables of the helpers' objects. An object is a plain table, which a reload merges like
-- any other; reading or writing a field that its class lacks is an error.
local check = require("host").check

local class = {}

---@class Class
---@field name string
---@field methods table<string, function>
---@field fields string[] What a game may read and assign. A field may be nil.
---@field computed? table<string, fun(self: any): any> What it may only read.
---@field defaults? table<string, fun(self: any): any> What a field reads as while it is nil.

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

---Catches a method that is called with a dot.
---@param self any
---@param where string Such as "camera:follow".
---@param name string Of the class.
function class.check_self(self, where, name)
  if getmetatable(self) ~= name then
    check.wrong(self, where, "self", "the " .. name .. " (call it with a colon)")
  end
end

return class
