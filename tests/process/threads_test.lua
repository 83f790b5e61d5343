-- The number of threads must not change a single bit of a game.
local check = require "check"
local shell = require "shell"

-- Enough awake bodies for the workers to be used, of every shape, with every kind of joint.
local GAME = [[
  local world = rt.physics.world{ gravity = { 0, 980 }, bounds = { 0, -600, 2600, 1200 } }
  local ground = {}
  for x = 0, 2600, 20 do table.move({ x, 560 + 20 * math.sin(x / 90) }, 1, 2, #ground + 1, ground) end
  world:chain{ points = ground, friction = 0.5 }
  local function body(i, x, y)
    local options = { type = "dynamic", rotates = i % 7 > 0, x = x, y = y, friction = 0.3, vy = 300, vx = math.random(-200, 200) }
    if i % 4 == 0 then options.r = 5 return world:circle(options) end
    if i % 4 == 1 then options.points = { -5, -5, 5, -3, 0, 0, 2, 5 } return world:polygon(options) end
    options.x, options.y, options.w, options.h = x - 5, y - 3, 10, 6
    return i % 4 == 2 and world:box(options) or world:capsule(options)
  end
  local KINDS, last, hinges = { "hinge", "rod", "slider", "rope", "weld", "spring", "wheel" }, nil, {}
  for i = 0, 5999 do
    local x, y = 100 + i % 200 * 12, 520 - i // 200 * 12
    local new, kind = body(i, x, y), i % 200 > 0 and i % 5 < 2 and KINDS[i // 5 % 7 + 1]
    if kind then
      local options = (kind:find("^ro") or kind == "spring") and { ax = x - 12, ay = y, bx = x, by = y } or { x = x - 6, y = y }
      if kind == "slider" then options.dx, options.dy, options.min, options.max = 1, 0, -2, 2 end
      if kind == "hinge" then options.motor_speed, options.max_torque = 3, 1e4 end
      options.a, options.b, options.break_force = last, new, 2e4
      local joint = world[kind](world, options)
      if kind == "hinge" then hinges[#hinges + 1] = joint end
    elseif i % 500 == 3 then
      world:grab{ a = new, x = x, y = y }
      world:pulley{ a = last, b = new, ax = x - 12, ay = y, bx = x, by = y, ground_ax = x - 12, ground_ay = 0, ground_bx = x, ground_by = 0 }
    end
    last = new
  end
  for i = 1, 40, 2 do world:gear{ a = hinges[i], b = hinges[i + 1], ratio = 2 } end

  local hash, breaks = 0, 0
  local function mix(number) hash = hash * 1099511628211 ~ string.unpack("j", string.pack("d", number)) end
  function rt.update(dt)
    world:step(dt)
    for _, event in ipairs(world:contacts()) do
      if event.kind == "break" then breaks = breaks + 1 else mix(event.x) mix(event.speed) end
    end
    if rt.tick < 25 then return end
    for _, each in ipairs(world:bodies()) do mix(each.x) mix(each.y) mix(each.angle) mix(each.vx) mix(each.spin) end
    for _, joint in ipairs(world:joints()) do mix(joint.force) end
    print(breaks, hash)
    rt.quit()
  end
]]

check.test("bodies, joints and events are the same on 1, 2, 3 and 8 threads", function()
  local function play(threads)
    local result = shell.headless(GAME, "--watchdog", "100", "--threads", threads)
    check.equal(result.err, "")
    return result.out
  end
  local alone = play("1")
  assert(alone:find("^[1-9]"), "no joint broke: " .. alone)
  for _, threads in ipairs { "2", "3", "8" } do check.equal(play(threads), alone, threads .. " threads") end
end)

check.done()
