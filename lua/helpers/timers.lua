-- rt.timers: delays, repeating timers and tweens. Times are in seconds.
--
-- A timer stores its duration and its elapsed time in separate fields, rather than a deadline. A
-- reload can then apply an edit to the duration and keep the progress.
local class = require "helpers.class"
local easing = require "helpers.easing"
local host = require "host"

local check = host.check

local EASINGS = { "linear", "in", "out", "in_out", "back", "elastic", "bounce" }
local TWEEN_OPTIONS = { "ease", "delay", "done" }
local SHORTEST_REPEAT = 0.001
local EPSILON = 1e-9 -- Allows for rounding: 1/60 added 60 times can be just under 1.

local timer_methods, methods = {}, {}
local timer_meta =
  class.define { name = "timer", methods = timer_methods, fields = { "seconds", "elapsed" } }
local meta = class.define { name = "timers", methods = methods, fields = {} }

function timer_methods.cancel(self)
  class.check_self(self, "timer:cancel", "timer")
  rawset(self, "over", true)
end

---@param value any
---@param where string
---@param name string
---@return function
local function check_function(value, where, name)
  if type(value) ~= "function" then check.wrong(value, where, name, "a function") end
  return value
end

---@param self table
---@param timer table
---@return rt.Timer
local function add(self, timer)
  timer.elapsed, timer.over = 0, false
  self.list[#self.list + 1] = timer
  return setmetatable(timer, timer_meta)
end

function methods.after(self, seconds, action)
  local where = "timers:after"
  class.check_self(self, where, "timers")
  check.number(seconds, where, "seconds", 0)
  return add(self, { seconds = seconds, action = check_function(action, where, "action") })
end

function methods.every(self, seconds, action)
  local where = "timers:every"
  class.check_self(self, where, "timers")
  check.number(seconds, where, "seconds", SHORTEST_REPEAT)
  check_function(action, where, "action")
  return add(self, { seconds = seconds, action = action, repeats = true })
end

function methods.tween(self, seconds, object, goals, options)
  local where = "timers:tween"
  class.check_self(self, where, "timers")
  local tween =
    { seconds = check.number(seconds, where, "seconds", 0), object = object, goals = {} }
  if type(object) ~= "table" and type(object) ~= "userdata" then
    check.wrong(object, where, "object", "a table or a body")
  end
  if type(goals) ~= "table" then check.wrong(goals, where, "goals", "a table") end
  for key, goal in pairs(goals) do
    check.number(object[key], where, "object." .. tostring(key))
    tween.goals[key] = check.number(goal, where, "goals." .. tostring(key))
  end
  options = check.options(options or {}, where, TWEEN_OPTIONS)
  tween.ease = options.ease or "linear"
  if type(tween.ease) ~= "function" then check.choice(tween.ease, where, "ease", EASINGS) end
  tween.delay = check.number(options.delay or 0, where, "delay", 0)
  tween.action = options.done and check_function(options.done, where, "done")
  return add(self, tween)
end

---@param object any
---@return boolean
local function is_removed(object) return host.physics.kind(object) == "body" and object.removed end

---Starts the tweens whose delay ends within `dt`. If a running tween is already changing one of the
---same fields, that field is taken away from it, so that the two do not fight.
---@param list table[]
---@param dt number
local function start_tweens(list, dt)
  local owners ---@type table<any, table<any, table>>?
  for _, timer in ipairs(list) do
    local waiting = rawget(timer, "object") and not rawget(timer, "starts") and not timer.over
    if waiting and timer.elapsed + dt - timer.delay >= -EPSILON then
      rawset(timer, "starts", {})
      owners = owners or {}
      owners[timer.object] = owners[timer.object] or {}
      for key in next, timer.goals do
        owners[timer.object][key] = timer
      end
    end
  end
  if not owners then return end
  for _, timer in ipairs(list) do
    local taken = rawget(timer, "starts") and owners[timer.object]
    if taken then
      for key in next, timer.goals do
        if (taken[key] or timer) ~= timer then timer.goals[key] = nil end
      end
    end
  end
end

---@param tween table
---@return boolean arrived
local function advance_tween(tween)
  local object, goals, time = tween.object, tween.goals, tween.elapsed - tween.delay
  local starts = rawget(tween, "starts")
  if not starts then return false end
  local arrived = time >= tween.seconds - EPSILON
  local share = arrived and 1
    or (easing[tween.ease] or tween.ease)(math.max(time, 0) / tween.seconds)
  for key, goal in pairs(goals) do
    starts[key] = starts[key] or object[key]
    object[key] = arrived and goal or starts[key] + (goal - starts[key]) * share
  end
  return arrived
end

---@param timer table
local function advance(timer)
  if rawget(timer, "repeats") then
    while not timer.over and timer.elapsed >= timer.seconds - EPSILON do
      timer.elapsed = timer.elapsed - math.max(timer.seconds, SHORTEST_REPEAT)
      timer.action()
    end
    return
  end
  local object, action = rawget(timer, "object"), rawget(timer, "action")
  if object and is_removed(object) then
    timer.over = true
  elseif
    object and advance_tween(timer) or not object and timer.elapsed >= timer.seconds - EPSILON
  then
    timer.over = true
    if action then action() end
  end
end

function methods.update(self, dt)
  class.check_self(self, "timers:update", "timers")
  check.number(dt, "timers:update", "dt", 0)
  local list = self.list
  start_tweens(list, dt)
  -- A timer that an action adds is past the end of this loop, and waits for the next update.
  for i = 1, #list do
    local timer = list[i]
    if timer and not timer.over then
      timer.elapsed = timer.elapsed + dt
      advance(timer)
    end
  end
  local kept = 0
  for i = 1, #list do
    local timer = list[i]
    list[i] = nil
    if not timer.over then
      kept = kept + 1
      list[kept] = timer
    end
  end
end

function methods.clear(self)
  class.check_self(self, "timers:clear", "timers")
  for _, timer in ipairs(self.list) do
    timer.over = true
  end
end

---@return rt.Timers
return function() return setmetatable({ list = {} }, meta) end
