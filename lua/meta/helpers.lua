---@meta

---Anything with an x and a y, such as a vector or a body.
---@alias rt.Point rt.Vec|rt.Body|{ x: number, y: number }

---A 2D vector. You can add or subtract any rt.Point, multiply or divide by a number, negate it,
---compare it with == and pass it to tostring. No operation changes its operands.
---@class rt.Vec
---@field x number
---@field y number
---@operator add(rt.Point): rt.Vec
---@operator sub(rt.Point): rt.Vec
---@operator mul(number): rt.Vec
---@operator div(number): rt.Vec
---@operator unm: rt.Vec
local vec = {}

---@param x number|rt.Point Given a point and no `y`, it copies the point.
---@param y? number
---@return rt.Vec
function rt.vec(x, y) end

---@return number x
---@return number y
function vec:unpack() end

---@return number
function vec:length() end

---@return number radians Clockwise from the x axis.
function vec:angle() end

---The same direction with a length of 1. Zero stays zero.
---@return rt.Vec
function vec:normalized() end

---The same direction, no longer than `length`.
---@param length number
---@return rt.Vec
function vec:limited(length) end

---@param angle number Clockwise.
---@return rt.Vec
function vec:rotated(angle) end

---@param other rt.Point
---@return number
function vec:dot(other) end

---@param other rt.Point
---@return number
function vec:cross(other) end

---@param other rt.Point
---@return number
function vec:distance(other) end

---Interpolates: a `share` of 0 gives this point, and 1 gives `other`.
---@param other rt.Point
---@param share number
---@return rt.Vec
function vec:lerp(other, share) end

---A group of timers and tweens. They advance only when you call the group's `update`.
---@class rt.Timers
local timers = {}

---@return rt.Timers
function rt.timers() end

---One delay, repeating timer or tween.
---@class rt.Timer
---@field seconds number
---@field elapsed number
local timer = {}

function timer:cancel() end

---@param dt number
function timers:update(dt) end

---@param seconds number
---@param action fun()
---@return rt.Timer
function timers:after(seconds, action) end

---@param seconds number At least 0.001.
---@param action fun()
---@return rt.Timer
function timers:every(seconds, action) end

---@class rt.TweenOptions
---@field ease? "linear"|"in"|"out"|"in_out"|"back"|"elastic"|"bounce"|fun(share: number): number
---@field delay? number Seconds before it starts.
---@field done? fun()

---Moves numeric fields of a table or a body smoothly to the values in `goals`. When it starts, the
---group's other tweens stop changing those fields. Removing the body cancels it.
---@param seconds number
---@param object table|rt.Body
---@param goals table<any, number>
---@param options? rt.TweenOptions
---@return rt.Timer
function timers:tween(seconds, object, goals, options) end

---Cancels every timer and tween in the group.
function timers:clear() end

---A screen of the game: any table, with any of these methods.
---@class rt.Scene
---@field enter? fun(self: any, ...: any) Called when it is put on the stack.
---@field leave? fun(self: any) Called when it is taken off the stack.
---@field covered? fun(self: any) Called when another scene is pushed on top of it.
---@field uncovered? fun(self: any, ...: any) Called when `pop` makes it the top scene again.
---@field update? fun(self: any, dt: number)
---@field draw? fun(self: any, alpha: number)

---A stack of scenes.
---@class rt.Scenes
---@field current? rt.Scene The scene on top of the stack.
local scenes = {}

---@return rt.Scenes
function rt.scenes() end

---Leaves every scene, and enters this one.
---@param scene rt.Scene|table
---@param ... any For its `enter`.
function scenes:switch(scene, ...) end

---Enters a scene on top of the others, such as a pause menu.
---@param scene rt.Scene|table
---@param ... any For its `enter`.
function scenes:push(scene, ...) end

---Leaves the top scene.
---@param ... any For the `uncovered` of the scene below, such as what a menu has chosen.
function scenes:pop(...) end

---Updates the top scene.
---@param dt number
function scenes:update(dt) end

---Draws every scene, from the bottom up.
---@param alpha? number
function scenes:draw(alpha) end
