-- Plays games/rover, and edits it while it runs.
local check = require "check"
local live = require "live"
local shell = require "shell"
local test = check.test

local GAME = shell.project .. "/games/rover"

local function source(name)
  return shell.read(GAME .. "/" .. name)
end

-- Plays with `extra` at the end of main.lua and with typed input. Returns what `code` then prints.
local function play(extra, keys, ticks, code)
  local folder <close> = shell.folder { keys = keys .. "\n9999 end" }
  shell.must("cp -r " .. shell.quote(GAME .. "/.", folder.path))
  shell.write(folder.path .. "/main.lua", source("main.lua") .. extra)
  local result = folder:run(".", "--headless", "--fps", "2", "--watchdog", "60", "--replay", "keys",
    "--ticks", ticks, "--eval", code)
  check.equal(result.err, "")
  return (result.out:gsub("\t", " "):gsub("\n$", ""))
end

local function from_beacon(number)
  return ("function rt.init() start_run() run.beacon = %d start_from_beacon() end\n"):format(number)
end

test("left alone, the car stands still and nothing breaks", function()
  local count = "local joints function rt.init() start_run() joints = #course.world:joints() end function lost() return joints - #course.world:joints() end"
  check.equal(play(count, "", "600", "run.state, lost(), math.abs(course.car.chassis.x) < 10, course.bridge.planks[1].sleeping"),
    "driving 0 true true")
end)

test("driving right gathers crystals, splinters crates and crosses the bridge", function()
  local code = [[
    local splintered = 0
    for _, crate in ipairs(course.props.crates) do splintered = splintered + (crate.removed and 1 or 0) end
    return run.crystals >= 4, splintered > 0, run.beacon, run.crashes
  ]]
  check.equal(play("", "1 press right", "480", code), "true true 3 0")
end)

test("the car breaks through the scaffold's welds", function()
  local code = "local welds = 0 for _, joint in ipairs(course.world:joints()) do " ..
    "if joint.kind == 'weld' and joint.x < 6000 then welds = welds + 1 end end return welds < 12, course.car.chassis.x > 4100"
  check.equal(play(from_beacon(3), "1 press right", "240", code), "true true")
end)

test("a car that lands on its roof throws the driver, and starts again at the beacon", function()
  local flipped = from_beacon(3) .. [[
    local update = rt.update
    function rt.update(dt)
      if rt.tick == 1 then course.car.chassis:apply_impulse(0, -7000, course.car.chassis.x + 9, course.car.chassis.y) end
      update(dt)
      thrown = thrown or run.state == "crashed" and course.driver.belt.removed
    end
  ]]
  check.equal(play(flipped, "", "330", "thrown, run.state, run.crashes, math.abs(course.car.chassis.x - 3180) < 60"),
    "true driving 1 true")
end)

-- Keeps the car level, and waits for the ferry. It starts again from the beacon if it is stuck.
local PILOT = [[
  local update, throttle, lean, brake, stuck = rt.update, 0, 0, false, 0
  function rt.input.axis(negative) return negative == "back" and throttle or lean end
  function rt.input.down() return brake end
  function rt.update(dt)
    local car, ferry = course.car.chassis, course.props.ferry
    local goal, closing = math.huge, car.vx
    if car.x > 8400 and car.x < 9700 and ferry.slider.position < ferry.slider.max - 2 then
      local may_board = ferry.slider.position < 2 and (ferry.waited < 1 or car.x > 8900)
      goal = (may_board or car.x > 8990) and ferry.deck:center() or 8850
      closing = car.vx - (goal == 8850 and 0 or ferry.deck.vx)
    end
    brake = goal - car.x < 20 + closing * math.abs(closing) / 700
    throttle, lean = brake and 0 or 1, math.max(-1, math.min(-2 * car.angle - 0.6 * car.spin, 1))
    stuck = run.state == "driving" and math.abs(car.vx) < 30 and not brake and stuck + 1 or 0
    if stuck > 180 then stuck = 0 start_from_beacon() end
    update(dt)
  end
]]

test("a pilot gets home, and can then start a new run", function()
  check.equal(play(PILOT, "", "5400", "run.state, run.beacon, run.crystals >= 12"), "home 7 true")
  local home = "function rt.init() start_run() run.state, run.crystals = 'home', 5 end"
  check.equal(play(home, "5 press r", "6", "run.state, run.crystals"), "driving 0")
end)

test("the motor's speed can be edited, and a plank added, while it runs", function()
  local files = { ["main.lua"] = source("main.lua") .. [[
    function rt.input.axis(negative) return negative == "back" and 1 or 0 end
    local first
    function rt.reloaded() assert(course.car.chassis == first) end
    -- The course is built again during play, as it is after a crash.
    local update = rt.update
    function rt.update(dt)
      if rt.tick == 1 then start_from_beacon() first = course.car.chassis end
      update(dt)
    end
    local function whole()
      for i, hinge in ipairs(course.bridge.hinges) do
        local plank = course.bridge.planks[i] or course.bridge.planks[i - 1]
        if hinge.removed or rt.vec(hinge.x, hinge.y):distance(rt.vec(plank:center())) > 17 then return false end
      end
      return true
    end
    --> course.car.axles[1].motor_speed, #course.bridge.planks, #course.bridge.hinges, whole(), run.crashes
  ]], ["car.lua"] = source("car.lua"), ["course.lua"] = source("course.lua") }
  local game <close> = live.start(files, { prepare = "cp -rn " .. shell.quote(GAME .. "/.") .. " ." })
  game:advance(20)
  check.equal(game.state, "28.0 16 17 true 0")
  game:write("car.lua", shell.replace(files["car.lua"], "MOTOR_SPEED = 28", "MOTOR_SPEED = 9"))
  game:await_reload()
  check.equal(game.state, "9.0 16 17 true 0")
  game:write("course.lua", shell.replace(files["course.lua"], "PLANKS = 16", "PLANKS = 17"))
  game:await_reload()
  game:advance(30)
  check.equal(game.state, "9.0 17 18 true 0")
end)

check.done()
