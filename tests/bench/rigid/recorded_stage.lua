-- Writes a scene, and all its steps, as the commands that peers/box2d_player.c reads. catalogue.lua
-- describes the calls. A body is its number here, and -1 is the world.
local recorded_stage = {}

local TYPES = { static = 0, kinematic = 1, dynamic = 2 }

local Stage = {}
Stage.__index = Stage

function Stage:write(...)
  self.file:write(table.concat({ ... }, " "), "\n")
end

function Stage:shape(shape)
  self:write("material", shape.density, shape.friction, shape.restitution,
    shape.group == "shy" and -1 or shape.group or 0)
  if shape.kind == "circle" then
    self:write("circle", shape.r)
  elseif shape.kind == "polygon" then
    self:write("polygon", table.unpack(shape.points))
  else
    self:write(shape.kind, shape.x, shape.y, shape.w, shape.h)
  end
end

function Stage:body(def)
  self:write("body", TYPES[def.type or "dynamic"], def.x, def.y, def.angle or 0, def.vx or 0,
    def.vy or 0, def.spin or 0, def.drag or 0)
  for _, shape in ipairs(def) do self:shape(shape) end
  self.count = self.count + 1
  return self.count - 1
end

function Stage:chain(def)
  self:write("chain", def.friction or 0.6, def.loop and 1 or 0, table.concat(def.points, " "))
  return -1
end

for _, kind in ipairs { "hinge", "wheel", "weld", "rod" } do
  Stage[kind] = function(self, def)
    self:write(kind, def.a or -1, def.b, def.ax or def.x, def.ay or def.y, def.bx or def.x,
      def.by or def.y, def.min or 0, def.max or 0, def.motor_speed or 0, def.max_torque or 0,
      def.hertz or 0, def.damping or 0)
  end
end

function Stage:set_velocity(body, vx, vy)
  self:write("velocity", body, vx, vy)
end

function Stage:remove(body)
  self:write("remove", body)
end

function recorded_stage.write(scene, path)
  local stage = setmetatable({ file = assert(io.open(path, "w")), count = 0 }, Stage)
  stage:write("world", scene.gravity or 10, scene.sleep == false and 0 or 1)
  local before_step = scene.build(stage)
  for step = 0, scene.steps - 1 do
    if before_step then before_step(step) end
    stage:write("step")
    if step == 0 then stage:write("start") end
    if step == scene.steps - 1 then stage:write("stop") end
    if scene.traced or step == scene.steps - 1 then stage:write("states") end
  end
  assert(stage.file:close())
end

return recorded_stage
