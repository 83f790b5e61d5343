-- rt.scenes: a stack of scenes, in which the top one is updated and all are drawn.
local check = require("host").check
local class = require "helpers.class"

local methods = {}
local meta = class.define {
  name = "scenes",
  methods = methods,
  fields = {},
  computed = { current = function(self) return self.stack[#self.stack] end },
}

---Calls one of a scene's methods, if it has it.
---@param scene? rt.Scene
---@param name string
---@param ... any
local function call(scene, name, ...)
  if scene and scene[name] then scene[name](scene, ...) end
end

---As `call`, for the names that a game may also be using for fields of its own.
---@param scene? rt.Scene
---@param name string
---@param ... any
local function notify(scene, name, ...)
  if scene and type(scene[name]) == "function" then scene[name](scene, ...) end
end

---@param self any
---@param scene any
---@param where string
local function check_scene(self, scene, where)
  class.check_self(self, where, "scenes")
  if type(scene) ~= "table" then check.wrong(scene, where, "scene", "a table") end
end

function methods.push(self, scene, ...)
  check_scene(self, scene, "scenes:push")
  notify(self.current, "covered")
  self.stack[#self.stack + 1] = scene
  call(scene, "enter", ...)
end

function methods.pop(self, ...)
  class.check_self(self, "scenes:pop", "scenes")
  if not self.stack[1] then error("scenes:pop: there is no scene", 2) end
  local below = self.stack[#self.stack - 1]
  call(table.remove(self.stack), "leave")
  if below == self.current then notify(below, "uncovered", ...) end
end

function methods.switch(self, scene, ...)
  check_scene(self, scene, "scenes:switch")
  while self.stack[1] do
    call(table.remove(self.stack), "leave")
  end
  methods.push(self, scene, ...)
end

function methods.update(self, dt)
  class.check_self(self, "scenes:update", "scenes")
  call(self.current, "update", dt)
end

function methods.draw(self, alpha)
  class.check_self(self, "scenes:draw", "scenes")
  for _, scene in ipairs(self.stack) do
    call(scene, "draw", alpha)
  end
end

---@return rt.Scenes
return function() return setmetatable({ stack = {} }, meta) end
