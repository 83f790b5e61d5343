---@meta

---Anything with an x and a y, such as a vector or a body.
---@alias rt.Point rt.Vec|rt.Body|{ x: number, y: number }

---A vector. It has + and - with a point, * and / with a number, == and tostring. No operation
---changes its operands.
---@class rt.Vec
---@field x number
---@field y number
---@operator add(rt.Point): rt.Vec
---@operator sub(rt.Point): rt.Vec
---@operator mul(number): rt.Vec
---@operator div(number): rt.Vec
---@operator unm: rt.Vec
local vec = {}

---@param x number|rt.Point A point is copied.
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

---The point that is `share` of the way to `other`.
---@param other rt.Point
---@param share number
---@return rt.Vec
function vec:lerp(other, share) end

---A group of timers and tweens. They run only as it is updated, so a paused scene's stand still.
---@class rt.Timers
local timers = {}

---@return rt.Timers
function rt.timers() end

---One delay, repeat or tween.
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

---Takes fields of a table or a body to their goals. Removing the body cancels it. As it starts, it
---takes those fields over from the group's other running tweens.
---@param seconds number
---@param object table|rt.Body
---@param goals table<any, number>
---@param options? rt.TweenOptions
---@return rt.Timer
function timers:tween(seconds, object, goals, options) end

---Cancels all of them.
function timers:clear() end

---A screen of the game: any table, with any of these methods.
---@class rt.Scene
---@field enter? fun(self: any, ...: any) It has been put on the stack.
---@field leave? fun(self: any) It has been taken off.
---@field update? fun(self: any, dt: number)
---@field draw? fun(self: any, alpha: number)

---A stack of scenes.
---@class rt.Scenes
---@field current? rt.Scene The top one.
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
function scenes:pop() end

---Updates the top scene.
---@param dt number
function scenes:update(dt) end

---Draws every scene, from the bottom up.
---@param alpha? number
function scenes:draw(alpha) end
