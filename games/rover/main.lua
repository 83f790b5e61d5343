-- Rover: drive to the base and gather crystals on the way, with the driver still in the seat.
--
-- Leave it running while you edit. The motor and the springs are at the top of car.lua, and the
-- hills, the bridge and the obstacles are in course.lua. F1 shows the joints.
rt.config{ title = "Rover", id = "rover", width = 960, height = 540 }

rt.input.bind{
  forward = { "right", "d", "pad_right_trigger" },
  back = { "left", "a", "pad_left_trigger" },
  nose_up = { "up", "w", "pad_left" },
  nose_down = { "down", "s", "pad_right" },
  brake = { "space", "pad_a" },
  retry = { "r", "enter", "pad_start" },
}

local Course = require "course"
local dust = require "dust"
local hud = require "hud"
local scenery = require "scenery"
local sounds = require "sounds"

local LOOK_AHEAD = 0.45 -- The camera aims at where the car will be in so many seconds.
local SECONDS_TO_RETRY = 2.2

---One attempt at the whole course.
---@class Trip
---@field state "driving"|"crashed"|"home"
---@field beacon integer The last one passed, where the car starts again.
---@field taken table<integer, true> The numbers of the crystals that have been gathered.
---@field crystals integer
---@field seconds number
---@field crashes integer
local run

local course ---@type Course
local camera, timers = rt.gfx.camera{ lag = 0.35 }, rt.timers()

---Builds the course afresh, which mends whatever was broken.
---With rt.build, an edit also moves bodies that play has moved, such as the planks of the bridge.
local function start_from_beacon()
  timers:clear()
  run.state = "driving"
  course = rt.build(Course.new, run.beacon)
  for number in pairs(run.taken) do course.crystals[number]:remove() end
end

local function start_run()
  run = { state = "driving", beacon = 1, taken = {}, crystals = 0, seconds = 0, crashes = 0 }
  start_from_beacon()
end

local function crash()
  if run.state ~= "driving" then return end
  run.state, run.crashes = "crashed", run.crashes + 1
  course.driver:let_go()
  camera:shake(8)
  timers:after(SECONDS_TO_RETRY, start_from_beacon)
end

---@param crystal rt.Body
local function gather(crystal)
  if crystal.removed then return end
  run.taken[crystal.data], run.crystals = true, run.crystals + 1
  dust.burst(crystal.x, crystal.y, 14, 200, "#9ffcf3")
  sounds.play("crystal")
  crystal:remove()
end

---@param event rt.Contact
local function react(event)
  if event.kind == "break" then
    sounds.play("snap")
    dust.burst(event.x, event.y, 6, 220, "#ffe28a")
    if event.joint == course.driver.belt then crash() end
  elseif event.kind == "begin" then
    for body, other in pairs{ [event.a] = event.b, [event.b] = event.a } do
      if body.layer == "crystal" then gather(body) end
      if body == course.driver.head and other.layer == "ground" then crash() end
      if body.layer == "crate" then course.props:strike(body, event.impulse) end
      if body.layer == "car" and other.layer == "ground" and event.speed > 160 then
        sounds.play("thud", event.speed / 600)
        dust.burst(event.x, event.y, 8, event.speed / 3, dust.SAND)
      end
    end
  end
end

local function check_progress()
  local x, y = course.car.chassis:center()
  local ahead = course.beacons[run.beacon + 1]
  if y > Course.DEEPEST then
    crash()
  elseif x > course.base_x then
    run.state = "home"
    sounds.play("win")
  elseif ahead and x > ahead then
    run.beacon = run.beacon + 1
    sounds.play("beacon")
  end
end

function rt.init() start_run() end

function rt.update(dt)
  if rt.input.pressed("retry") then
    if run.state == "home" then start_run() else start_from_beacon() end
  end
  if run.state == "driving" then
    run.seconds = run.seconds + dt
    course.car:drive(
      rt.input.axis("back", "forward"),
      rt.input.axis("nose_up", "nose_down"),
      rt.input.down("brake")
    )
    check_progress()
  else
    course.car:drive(0, 0, true)
  end

  course:step(dt)
  for _, event in ipairs(course.world:contacts()) do react(event) end
  dust.update(dt)
  timers:update(dt)

  local followed = run.state == "crashed" and course.driver.head or course.car.chassis
  camera:follow(followed.x + 110 + followed.vx * LOOK_AHEAD, math.min(followed.y - 50, 120))
end

function rt.draw()
  scenery.draw_backdrop(camera)
  camera:attach()
  scenery.draw_landmarks(course, run.beacon)
  course:draw(camera)
  dust.draw()
  camera:detach()
  hud.draw(run, course)
end
