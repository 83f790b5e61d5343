---@meta
-- Annotations for joints and their options. The world's methods that make them are in physics.lua.

---@alias rt.JointKind "hinge"|"slider"|"rod"|"rope"|"spring"|"weld"|"wheel"|"grab"|"gear"|"pulley"

---@class rt.JointOptions
---@field collide? boolean Whether the two bodies collide with each other. False by default.
---@field break_force? number It breaks under a greater force than this. None by default.
---@field color? rt.Color|false For `world:draw`; false hides it.
---@field name? string
---@field data? any The game's own.

---@class rt.HingeOptions: rt.JointOptions
---@field a rt.Body
---@field b? rt.Body Without it, `a` is joined to the world.
---@field x? number The pin. By default, the centre of `b`, or of `a` alone.
---@field y? number
---@field min? number The least angle. None by default.
---@field max? number The greatest angle. None by default.
---@field motor_speed? number Radians a second. 0 by default.
---@field max_torque? number The most torque of the motor. By default, enough for its bodies.
---@field hertz? number The frequency of a spring that pulls the angle to 0. None by default.
---@field damping? number The spring's damping ratio, where 1 is critical. 0.7 by default.

---@class rt.SliderOptions: rt.JointOptions
---@field a rt.Body
---@field b? rt.Body Without it, `a` is joined to the world.
---@field x? number A point of the line. By default, the centre of `b`, or of `a` alone.
---@field y? number
---@field dx? number The direction of the line. One of the two is needed.
---@field dy? number
---@field min? number The least position. None by default.
---@field max? number The greatest position. None by default.
---@field motor_speed? number Pixels a second. 0 by default.
---@field max_force? number The most force of the motor. By default, enough for its bodies.
---@field hertz? number The frequency of a spring towards position 0. None by default.
---@field damping? number The spring's damping ratio, where 1 is critical. 0.7 by default.

---@class rt.RodOptions: rt.JointOptions
---@field a rt.Body
---@field b? rt.Body Without it, `a` is joined to the world.
---@field ax? number The anchor on `a`. By default, its centre of mass.
---@field ay? number
---@field bx? number The anchor on `b`, likewise; or without `b`, a point of the world.
---@field by? number
---@field length? number By default, the distance between the anchors.

---@class rt.SpringOptions: rt.JointOptions
---@field a rt.Body
---@field b? rt.Body Without it, `a` is joined to the world.
---@field ax? number The anchor on `a`. By default, its centre of mass.
---@field ay? number
---@field bx? number The anchor on `b`, likewise; or without `b`, a point of the world.
---@field by? number
---@field length? number The length at rest. By default, the distance between the anchors.
---@field hertz? number How many times a second it swings. 2 by default.
---@field damping? number The spring's damping ratio, where 1 is critical. 0.2 by default.

---@class rt.WeldOptions: rt.JointOptions
---@field a rt.Body
---@field b? rt.Body Without it, `a` is joined to the world.
---@field x? number The point. By default, the centre of `b`, or of `a` alone.
---@field y? number
---@field hertz? number The frequency at which it flexes. By default it is rigid.
---@field damping? number The spring's damping ratio, where 1 is critical. 0.7 by default.

---@class rt.WheelOptions: rt.JointOptions
---@field a rt.Body
---@field b? rt.Body Without it, `a` is joined to the world.
---@field x? number The axle. By default, the centre of `b`, or of `a` alone.
---@field y? number
---@field dx? number The direction of the line. By default it points down.
---@field dy? number
---@field min? number The least position. None by default.
---@field max? number The greatest position. None by default.
---@field motor_speed? number Radians a second. 0 by default.
---@field max_torque? number The most torque of the motor. By default, enough for its bodies.
---@field hertz? number The frequency of the suspension. 4 by default.
---@field damping? number The spring's damping ratio, where 1 is critical. 0.7 by default.

---@class rt.GrabOptions: rt.JointOptions
---@field a rt.Body
---@field x? number The point that is held, and the first target. By default, the centre.
---@field y? number
---@field max_force? number No limit by default.
---@field hertz? number The frequency of the pull. 5 by default.
---@field damping? number The spring's damping ratio, where 1 is critical. 0.7 by default.

---@class rt.GearOptions: rt.JointOptions
---@field a rt.Joint A hinge or a slider.
---@field b rt.Joint Another.
---@field ratio? number `a` goes this many times as far as `b`, the other way. 1 by default.

---@class rt.PulleyOptions: rt.JointOptions
---@field a rt.Body
---@field b? rt.Body Without it, `a` is joined to the world.
---@field ax? number The anchor on `a`. By default, its centre of mass.
---@field ay? number
---@field bx? number The anchor on `b`, likewise; or without `b`, a point of the world.
---@field by? number
---@field ground_ax number The fixed point that `a` hangs from.
---@field ground_ay number
---@field ground_bx number The one that `b` hangs from.
---@field ground_by number
---@field ratio? number How many times over the rope on the side of `b` counts. 1 by default.
---@field length? number The most that the two sides come to. By default, what they do now.

---A field that a kind of joint has no option for reads as nil.
---@class rt.Joint
---@field a rt.Body|rt.Joint Assigning it joins another body, at the anchor where it is now.
---@field b? rt.Body|rt.Joint
---@field x number Where the anchor on `a` is now, or a grab's target. Assigning moves it.
---@field y number
---@field ax number Likewise, for a joint with two anchors.
---@field ay number
---@field bx number
---@field by number
---@field dx number
---@field dy number
---@field ground_ax number
---@field ground_ay number
---@field ground_bx number
---@field ground_by number
---@field length number
---@field ratio number
---@field min? number
---@field max? number
---@field motor_speed number
---@field max_torque number
---@field max_force number
---@field hertz number
---@field damping number
---@field collide boolean
---@field break_force? number
---@field color rt.Color|false
---@field name? string
---@field data any
---@field kind rt.JointKind Can only be read.
---@field angle number Of a hinge or weld, from 0 at its creation. Can only be read.
---@field position number Of a slider or wheel, from 0 at its creation. Can only be read.
---@field force number What it bore in the last step, as mass × px/s². Can only be read.
---@field removed boolean Can only be read.
local Joint = {}

---Takes the joint out of its world, with the gears that use it. Its fields can still be read.
function Joint:remove() end
