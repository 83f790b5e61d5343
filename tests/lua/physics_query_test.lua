local check = require "check"
local kit = require "physics_kit"
local test, equal, near = check.test, check.equal, check.near
local wall, names = kit.wall, kit.names

local function scene()
  local world = kit.world()
  wall(world, 40, 0, 10, 10, { name = "wall", layer = "stone" })
  wall(world, 0, 0, 10, 10, { name = "coin", layer = "loot", sensor = true })
  kit.ball(world, 25, 5, 5, { name = "ball" })
  return world
end

test("queries list overlapping bodies in creation order, sensors included", function()
  local world = scene()
  equal(names(world:query_rect(0, 0, 100, 10)), "wall coin ball")
  equal(names(world:query_rect(10, 0, 10, 10)), "", "edges only touch")
  equal(names(world:query_rect(20, 0, 1, 1)), "", "the corner beside a circle")
  equal(names(world:query_circle(15, 5, 5.1)), "coin ball")
  equal(names(world:query_point(45, 5)), "wall")
  equal(names(world:query_point(40, 5)), "")
end)

test("a filter picks layers and sensors", function()
  local world = scene()
  local function found(filter) return names(world:query_circle(0, 0, 100, filter)) end
  equal(found { layer = "stone" }, "wall")
  equal(found { layer = { "default", "loot" } }, "coin ball")
  equal(found { layer = "never used" }, "")
  equal(found { ignore = { "stone", "never used" } }, "coin ball")
  equal(found { sensors = false }, "wall ball")
  equal(world:raycast(-9, 5, 99, 5, { sensors = true }).body.name, "coin")
  equal(world:raycast(-9, 5, 99, 5, { ignore = { "default" } }).body.name, "wall")
end)

test("queries see where a step or a teleport has put a body", function()
  local world = scene()
  local ball = world:find("ball")
  ball.vy = 600
  kit.run(world, 60)
  equal(names(world:query_point(25, 605)), "ball")
  ball.x = -1e9
  equal(names(world:query_point(-1e9, 605)), "ball")
  equal(names(world:query_point(25, 605)), "")
end)

test("a ray gives its first hit, and skips sensors and what it starts in", function()
  local world = scene()
  local hit = world:raycast(-10, 5, 90, 5)
  equal(("%s %g %g %g %g"):format(hit.body.name, hit.x, hit.y, hit.nx, hit.ny), "ball 20 5 -1 0")
  near(hit.fraction, 0.3, 1e-12)
  equal(world:raycast(25, 5, 90, 5).body.name, "wall")
  equal(world:raycast(25, 5, 39, 5), nil)
  equal(world:raycast(40, 5, 30.5, 5), nil, "away from a surface")
  equal(world:raycast(40, 5, 90, 5).fraction, 0, "into a surface")
  equal(world:raycast(15, 5, 15, 5), nil)
end)

test("a ray passes along an edge, but not between two tiles", function()
  local world = kit.world()
  kit.floor(world, 0, 100, 16, 10)
  equal(world:raycast(-50, 100, 500, 100), nil)
  equal(world:raycast(0, 0, 0, 500), nil)
  local hit = world:raycast(32, 0, 32, 500)
  equal(hit.y, 100)
  equal(hit.body.x, 16)
  equal(world:raycast(32, 500, 32, 0).y, 116)
end)

test("a ray at the very seam of two tiles gets the open face's normal", function()
  local world = kit.world()
  kit.floor(world, 0, 96, 16, 10)
  for i = 0, 5 do wall(world, 320, i * 16, 16, 16) end
  for _, way in ipairs { 1, -1 } do
    equal(world:raycast(48 - 40 * way, 56, 48 + 40 * way, 136).ny, -1)
    equal(world:raycast(280, 48 - 40 * way, 360, 48 + 40 * way).nx, -1)
  end
end)

test("a ray does not pass between two shapes that meet at a point", function()
  local square = { 0, 0, 20, 0, 20, 20, 0, 20 }
  local makers = {
    function(world, x, y) wall(world, x, y, 20, 20) end,
    function(world, x, y) kit.polygon(world, x, y, square) end,
    function(world, x, y) world:chain { x = x, y = y, points = square, loop = true } end,
  }
  for kind, make in ipairs(makers) do
    for _, cells in ipairs { { 100, 100 }, { 80, 100, 100, 80 }, { 80, 100, 100, 80, 100, 100 } } do
      local world = kit.world()
      for i = 1, #cells, 2 do make(world, cells[i], cells[i + 1]) end
      for dx = 3, 60, 3 do
        for dy = 3, 60, 3 do
          local hit = assert(world:raycast(100 - dx * 1.1, 100 - dy * 1.1, 100 + dx * 2, 100 + dy * 2), kind)
          near(math.abs(hit.x - 100) + math.abs(hit.y - 100), 0, 1e-4)
          assert(hit.nx * dx + hit.ny * dy < 0)
        end
      end
    end
  end
  local world = kit.world()
  wall(world, 80, 100, 20, 20)
  equal(world:raycast(50, 50, 150, 150), nil, "past one corner")
  local other = wall(world, 100.01, 80, 20, 20)
  equal(world:raycast(50.005, 50, 150.005, 150), nil, "through a narrow gap")
  other.x = 100
  equal(world:raycast(100, 100, 150, 150), nil, "away from the corner")
  world:circle { x = 500, y = -10, r = 10 }
  world:circle { x = 500, y = 10, r = 10 }
  equal(world:raycast(400, 0, 600, 0).x, 500)
end)

test("queries and rays know polygons and turned boxes", function()
  local world = kit.world()
  local diamond = wall(world, -10, -10, 20, 20, { angle = math.pi / 4 })
  local wedge = kit.polygon(world, 100, 0, { 0, 0, 40, 0, 40, -30 })
  equal(#world:query_point(9, 9) + #world:query_rect(100, -30, 19, 15), 0)
  equal(world:query_point(14, 0)[1], diamond)
  equal(world:query_circle(114, -23, 10.01)[1], wedge)
  equal(#world:query_circle(114, -23, 10), 0)
  local hit = world:raycast(120, -100, 120, 100)
  equal(("%g %g %g %g"):format(hit.x, hit.y, hit.nx, hit.ny), "120 -15 -0.6 -0.8")
  equal(world:raycast(0, 0, 500, -10).body, wedge)
end)

test("a ray does not slip between polygons, and at their seam gets the open face", function()
  local world = kit.world()
  kit.polygon(world, 16, -16, { 0, 0, 16, -16, 16, 16, 0, 16 })
  kit.polygon(world, 0, 0, { 0, 0, 16, -16, 16, 0 })
  for _, dx in ipairs { 0, 5, -5, 16 } do
    local hit = world:raycast(16 - dx, -36, 16 + dx, 4)
    equal(("%.4f %.4f %.4f"):format(hit.y, hit.nx, hit.ny), "-16.0000 -0.7071 -0.7071", dx)
  end
  equal(world:raycast(-10, 10, 50, -50), nil)
  kit.polygon(world, 0, 0, { 0, 0, 16, -16, 0, -16 })
  check.near(world:raycast(-10, 10, 50, -50).x, 0, 1e-5)
end)

test("a wall a million px long and a ray of ten million work among small balls", function()
  local world = kit.world { gravity = { 0, 980 } }
  local ground = wall(world, -5e5, 100, 1e6, 1)
  for i = 1, 2000 do kit.ball(world, i * 400 - 4e5, 90, 2) end
  kit.run(world, 60)
  for _, body in ipairs(world:bodies()) do assert(body == ground or body.y == 98) end
  equal(world:raycast(-5e6, 98, 5e6, 98).x, -399602)
  equal(world:raycast(-5e6, 95, 5e6, 95), nil)
  equal(world:raycast(-3e6, -4e6, 3e6, 4e6).body, ground)
end)

test("find gives the oldest body of a name, through removals and renames", function()
  local world = kit.world()
  local a, b, c = wall(world, 0, 0, 1, 1), wall(world, 0, 0, 1, 1), wall(world, 0, 0, 1, 1)
  equal(world:find("x"), nil)
  c.name, b.name = "x", "x"
  equal(world:find("x"), b)
  a.name = "x"
  a.name = "x"
  equal(world:find("x"), a)
  a:remove()
  equal(world:find("x"), b)
  b.name = nil
  equal(world:find("x"), c)
  c.name = "y"
  equal(world:find("x"), nil)
  equal(world:find("left"), nil)
end)

test("bodies keep creation order when ids are reused", function()
  local world, expected = kit.world(), {}
  math.randomseed(3)
  for i = 1, 600 do
    expected[#expected + 1] = wall(world, 0, 0, 1, 1, { name = tostring(i) })
    if i % 3 > 0 then table.remove(expected, math.random(#expected)):remove() end
    if i % 50 == 0 then equal(names(world:bodies()), names(expected)) end
  end
  equal(names(world:query_point(0.5, 0.5)), names(expected))
end)

test("results go into a table that is given, and make no garbage", function()
  local world = scene()
  local filter, ray = { into = { 1, 2, 3, 4, 5 }, ignore = { "loot" } }, { into = {} }
  local walker, list, events = kit.mover(world, 0, 50, 5, 5), {}, {}
  equal(world:query_rect(0, 0, 100, 10, filter), filter.into)
  equal(names(filter.into), "wall ball")
  local function tick()
    for i = 1, 500 do
      world:query_rect(i % 60, 0, 30, 10, filter)
      world:query_circle(i % 60, 0, 30, filter)
      world:query_point(i % 60, 5, filter)
      world:raycast(-10, 5, 90, 5, ray)
    end
    walker:move(1, 0)
    walker:push(-1, 0)
    walker:cast(0, -100, ray.into)
    world:step(kit.DT)
    world:bodies(list)
    world:contacts(events)
  end
  collectgarbage("stop")
  tick()
  local before = collectgarbage("count")
  tick()
  local after = collectgarbage("count")
  collectgarbage("restart")
  equal(after, before)
end)

check.done()
