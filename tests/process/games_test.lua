local check = require "check"
local shell = require "shell"
local test = check.test

local GAMES, DATA = shell.project .. "/games/", shell.project .. "/tests/data/"

test("recorded walks end each tenth tick where they should", function()
  local report = [[

    local update = rt.update
    function rt.update(dt) update(dt) if rt.tick % 10 == 0 then print(rt.tick, player.x, player.y) end end
  ]]
  for _, walk in ipairs { "walk1", "walk2" } do
    local result = shell.headless(
      shell.read(GAMES .. "walls.lua") .. report,
      "--replay",
      DATA .. walk .. ".replay",
      "--ticks",
      "1800"
    )
    local actual, count = result.out:gmatch("%S+"), 0
    for expected in shell.read(DATA .. walk .. ".expected"):gmatch("%S+") do
      check.near(tonumber(actual()), tonumber(expected), 0.001, walk .. " line " .. count // 3 + 1)
      count = count + 1
    end
    check.equal(count, 540)
  end
end)

test("the walls game has its colours", function()
  local folder <close> = shell.folder {}
  folder:run(GAMES .. "walls.lua", "--headless", "--ticks", "1", "--screenshot", "a.png")
  local width, height, pixel = shell.png(folder.path .. "/a.png")
  check.equal(width .. "x" .. height, "800x500")
  for color, points in pairs {
    ["#f8fafc"] = { 0, 0, 179, 150, 120, 100 },
    ["#64748b"] = { 250, 170, 540, 220, 360, 350 },
    ["#475569"] = { 180, 120, 629, 259 },
    ["#6b88a6"] = { 80, 80, 119, 119, 96, 92, 103, 92 },
    ["#ffffff"] = { 90, 90, 95, 95, 104, 90, 109, 95 },
  } do
    for i = 1, #points, 2 do
      check.equal(pixel(points[i], points[i + 1]), color, points[i] .. "," .. points[i + 1])
    end
  end
end)

test("balls come on a timer and at the mouse, stay inside, and are cleared", function()
  local folder <close> = shell.folder {
    keys = "1 mouse 300 200\n1 press mouse_left\n2 press mouse_right\n300 release mouse_right\n1501 press c",
  }
  local function after(ticks, code)
    local result = folder:run(
      GAMES .. "balls.lua",
      "--headless",
      "--replay",
      "keys",
      "--ticks",
      ticks,
      "--eval",
      code
    )
    return result.err .. result.out
  end
  check.equal(after("1", "#balls, math.abs(balls[1].x - 300) < 4"), "1\ttrue\n")
  check.equal(
    after(
      "1500",
      [[
    for _, ball in ipairs(balls) do
      assert(ball.x > ball.r - 1 and ball.x < 801 - ball.r and ball.y < 401 - ball.r, "outside")
    end
    return #balls, #world:bodies()
  ]]
    ),
    "150\t150\n"
  )
  check.equal(after("1501", "#world:bodies()"), "0\n")
  check.equal(
    folder:run(GAMES .. "balls.lua", "--headless", "--ticks", "120", "--eval", "#balls").out,
    "3\n"
  )
end)

check.done()
