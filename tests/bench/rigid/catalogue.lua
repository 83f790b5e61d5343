-- The scenes of rigid bodies and joints, which the runtime and Box2D both play.
--
-- Scenes are written in Box2D's units: metres, kilograms and seconds, with y up and angles
-- counter-clockwise. A scene has:
--
--   name, steps   each step is a sixtieth of a second
--   gravity       downwards; 10 by default
--   sleep         true by default
--   region        {left, bottom, right, top}; a body that ends outside it has escaped
--   build(stage)  makes the bodies. It may return a function to call before each step, with the
--                 step's number from 0.
--
-- A stage is live_stage.lua for the runtime, or recorded_stage.lua for Box2D. Both have:
--
--   stage:body{ x, y, angle, type, vx, vy, spin, drag, SHAPE... }
--       `type` is "dynamic" by default. A kinematic body keeps its velocity. The shapes come from
--       shapes.lua, and only the first may be a capsule or a circle.
--   stage:chain{ points, loop, friction }     solid on the right of its direction; returns its body
--   stage:hinge{ a, b, x, y, min, max, motor_speed, max_torque, hertz, damping }
--   stage:wheel{ a, b, x, y, motor_speed, max_torque, hertz, damping }
--   stage:weld{ a, b, x, y }
--   stage:rod{ a, b, ax, ay, bx, by }         a joint with no `a` holds `b` to the world
--   stage:set_velocity(body, vx, vy)          of a kinematic body
--   stage:remove(body)
local catalogue = {
  box2d = require "rigid.box2d_scenes",
  others = require "rigid.other_scenes",
  steadiness = require "rigid.steadiness_scenes",
  named = {},
}

local names = {}
for _, group in ipairs { catalogue.box2d, catalogue.others, catalogue.steadiness } do
  for _, scene in ipairs(group) do
    catalogue.named[scene.name] = scene
    names[#names + 1] = scene.name
  end
end

function catalogue.names()
  return table.concat(names, " ")
end

return catalogue
