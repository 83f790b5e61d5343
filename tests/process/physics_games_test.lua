-- Plays the examples of docs/physics.md, games/swarm.lua and games/pinball.lua.
local check = require "check"
local shell = require "shell"
local test = check.test

local examples = {}
for source in shell.read(shell.project .. "/docs/physics.md"):gmatch("```lua\n(.-)```") do
  examples[source:match('title = "(%w+)"') or "fragment"] = source
end

-- Plays `source` with typed input, and returns what `code` then prints.
local function play(source, keys, ticks, code)
  local folder <close> = shell.folder { ["game.lua"] = source, keys = keys == "" and "1 end" or keys }
  local result = folder:run("game.lua", "--headless", "--watchdog", "60", "--replay", "keys", "--ticks", ticks, "--eval", code)
  check.equal(result.err, "")
  return result.out
end

test("the walker slides over the pillar, and collects coins", function()
  local keys = "1 press d\n1 press s\n125 release s"
  check.equal(play(examples.Walker, keys, "300", "hero.x, hero.y < 110"), "626.0\ttrue\n")
  check.equal(play(examples.Walker, "1 press d", "300", "#world:bodies()"), "10\n")
end)

test("the platformer's hero jumps onto the ledge, drops through it, and rides the lift", function()
  local keys = "1 press d\n22 press space\n23 release space\n"
  check.equal(play(examples.Platformer, keys, "75", "hero.y + hero.h"), "180.0\n")
  check.equal(play(examples.Platformer, keys .. "75 press s", "120", "hero.y + hero.h"), "250.0\n")
  keys = keys .. "80 press space\n128 release d"
  check.equal(play(examples.Platformer, keys, "400", "hero:cast(0, 0.1).body == lift"), "true\n")
end)

test("the ball comes to rest on the floor", function()
  check.equal(play(examples.Ball, "", "600", "math.abs(ball.y - 268) < 0.01, math.abs(ball.vy) < 0.01"), "true\ttrue\n")
end)

test("the hills' hero walks over a hill, and the flipper throws a crate", function()
  check.equal(play(examples.Hills, "1 press d", "60", "('%g %g'):format(hero.x, hero.y + hero.h)"), "190 190\n")
  local code = "world:find('crate').y < 150, math.abs(world:find('crate').spin) > 1"
  check.equal(play(examples.Hills, "60 press space", "75", code), "true\ttrue\n")
end)

local pinball = shell.read(shell.project .. "/games/pinball.lua")

-- Typed input that holds `key` for `ticks` in every `period`.
local function taps(key, period, ticks, until_tick)
  local lines = {}
  for tick = period, until_tick, period do
    lines[#lines + 1] = { tick, "press " .. key }
    lines[#lines + 1] = { tick + ticks, "release " .. key }
  end
  return lines
end

local function typed(...)
  local all = {}
  for _, lines in ipairs { ... } do table.move(lines, 1, #lines, #all + 1, all) end
  table.sort(all, function(a, b) return a[1] < b[1] or a[1] == b[1] and a[2] < b[2] end)
  for i, line in ipairs(all) do all[i] = table.concat(line, " ") end
  return table.concat(all, "\n")
end

test("pinball: the plunger launches, a flipper shoots, and a lost game can be played again", function()
  check.equal(play(pinball, "1 press space\n40 release space", "75", "ball.y < 150"), "true\n")
  local cradled = pinball .. "ball.x, ball.y = 165, 640"
  check.equal(play(cradled, "10 press left", "30", "ball.y < 450"), "true\n")
  check.equal(play(cradled, "10 press right", "120", "balls_left, ball.x"), "2\t420.0\n")
  local lost = cradled .. " balls_left, score = 1, 70"
  check.equal(play(lost, "", "120", "balls_left, score"), "0\t70\n")
  check.equal(play(lost, "120 press space", "121", "balls_left, score, best"), "3\t0\t70\n")
end)

-- The ball's path is chaotic, so the play is long enough for the totals not to rest on luck.
test("pinball: in twenty minutes of play the ball scores, stays on the table and never sticks", function()
  local watched = pinball .. [[
    local update, still, drains, most = rt.update, 0, 0, 1
    function rt.update(dt)
      local before = balls_left
      update(dt)
      drains, most = drains + (balls_left < before and 1 or 0), math.max(most, multiplier)
      still = math.abs(ball.vx) + math.abs(ball.vy) < 10 and not is_on_plunger() and still + 1 or 0
      assert(still < 120 and ball.y > 28)
      assert(ball.x > 28 and ball.x < 424 or ball.y > HEIGHT + RADIUS)
    end
    rt.draw = nil
  ]]
  local last = 72000
  local keys = typed(taps("space", 100, 31, last), taps("left", 37, 9, last), taps("right", 41, 9, last))
  check.equal(play(watched, keys, tostring(last), "best > 2000, drains > 90, most > 1"), "true\ttrue\ttrue\n")
end)

test("the swarm's player ploughs a way through 20,000 balls", function()
  local code = "#world:bodies(), #world:query_circle(player.x - 40, player.y, 20, { layer = 'default' })"
  local swarm = shell.read(shell.project .. "/games/swarm.lua")
  check.equal(play(swarm, "1 press d", "25", code), "20001\t1\n")
end)

test("world:draw paints in creation order, and leaves out hidden and removed bodies", function()
  local folder <close> = shell.folder { ["game.lua"] = [[
    rt.config{ width = 100, height = 40 }
    local world = rt.physics.world{ bounds = { 5, 5, 90, 30 } }
    world:box{ x = 10, y = 10, w = 40, h = 20, color = "#f00" }
    world:circle{ x = 50, y = 20, r = 8, color = "#0f0" }
    world:box{ x = 70, y = 10, w = 10, h = 20, color = false }
    world:box{ x = 80, y = 10, w = 10, h = 20 }:remove()
    function rt.draw() rt.gfx.clear("#00f") world:draw() end
  ]] }
  folder:run("game.lua", "--headless", "--ticks", "1", "--screenshot", "a.png")
  local _, _, pixel = shell.png(folder.path .. "/a.png")
  for x, color in pairs { [2] = "#0000ff", [20] = "#ff0000", [46] = "#00ff00", [75] = "#0000ff", [85] = "#0000ff" } do
    check.equal(pixel(x, 20), color, "x = " .. x)
  end
end)

test("world:draw paints polygons and turned boxes", function()
  local folder <close> = shell.folder { ["game.lua"] = [[
    rt.config{ width = 100, height = 40 }
    local world = rt.physics.world()
    world:box{ x = 10, y = 10, w = 20, h = 20, angle = math.pi / 4, color = "#f00" }
    world:polygon{ x = 90, y = 5, points = { 0, 0, 30, 0, 0, 30 }, angle = math.pi / 2, color = "#0f0" }
    function rt.draw() rt.gfx.clear("#00f") world:draw() end
  ]] }
  folder:run("game.lua", "--headless", "--ticks", "1", "--screenshot", "a.png")
  local _, _, pixel = shell.png(folder.path .. "/a.png")
  check.equal(pixel(31, 20) .. pixel(11, 11), "#ff0000#0000ff")
  check.equal(pixel(85, 10) .. pixel(65, 30), "#00ff00#0000ff")
end)

check.done()
