local check = require "check"
local kit = require "physics_kit"
local test, equal, near = check.test, check.equal, check.near
local wall, mover = kit.wall, kit.mover

local WAYS = { { 3, 0 }, { -3, 0 }, { 0, 3 }, { 0, -3 }, { 2.1, -2.1 }, { -2.1, 2.1 } }

test("a rider keeps its offset and its footing, whichever way the platform goes", function()
  for _, one_way in ipairs { false, true } do
    for _, way in ipairs(WAYS) do
      local world = kit.world()
      local lift = mover(world, 0.1, 100.7, 80, 10, { one_way = one_way })
      local box = mover(world, 10.1, 84.7, 16, 16)
      local ball = world:circle { type = "kinematic", x = 60.1, y = 92.7, r = 8 }
      local hat = mover(world, 12.1, 80.7, 12, 4)
      for _ = 1, 100 do
        equal(lift:push(way[1], way[2]), nil)
        equal(select(2, box:move(0, 0.3)), lift)
        equal(select(2, ball:move(0, 0.3)), lift)
        near(box.x - lift.x, 10, 1e-9)
        near(box.y - lift.y, -16, 1e-9)
        near(ball.x - lift.x, 60, 1e-9)
        near(hat.x - lift.x, 12, 1e-9)
        near(hat.y - lift.y, -20, 1e-9)
      end
    end
  end
end)

test("dynamic riders are carried too, and do not hop when the platform stops", function()
  for _, way in ipairs(WAYS) do
    local world = kit.world { gravity = { 0, 980 } }
    local lift = mover(world, 0, 100, 80, 10)
    local crate, upper = kit.crate(world, 10, 84, 16, 16), kit.crate(world, 10, 68, 16, 16)
    kit.run(world, 60)
    for tick = 1, 130 do
      if tick <= 100 then equal(lift:push(way[1], way[2]), nil) end
      world:step(kit.DT)
      near(crate.x - lift.x, 10, 0.01)
      near(crate.y - lift.y, -16, 0.05)
      near(upper.y - lift.y, -32, 0.05)
    end
  end
end)

test("a rider astride two platforms is carried once", function()
  local world = kit.world()
  local left, right = mover(world, 0, 100, 40, 10), mover(world, 40, 100, 40, 10)
  local box = mover(world, 32, 84, 16, 16)
  for tick = 1, 10 do
    right:push(3, 0)
    left:push(3, 0)
    box:move(0, 1)
    equal(box.x, 32 + 3 * tick)
  end
end)

test("a wall scrapes a rider off without crushing it", function()
  local world = kit.world()
  local lift, box = mover(world, 0, 100, 80, 10), mover(world, 10, 84, 16, 16)
  wall(world, 30, 0, 10, 99)
  equal(lift:push(20, 0), nil)
  equal(box.x, 14)
end)

test("a body shoved sideways falls as fast as before", function()
  local world = kit.world()
  local ram, box = mover(world, 0, 0, 20, 1000), mover(world, 24, 0, 16, 16)
  for tick = 1, 50 do
    equal(ram:push(3, 0), nil)
    equal(select(2, box:move(0, 5)), nil)
    equal(box.y, 5 * tick)
  end
  equal(box.x, 170)

  world = kit.world { gravity = { 0, 980 } }
  ram = mover(world, 0, 0, 20, 1000)
  local crate = kit.crate(world, 24, 0, 16, 16)
  kit.run(world, 50, function() ram:push(3, 0) end)
  near(crate.vy, 980 * 50 / 60, 0.01)
  near(crate.vx, 180, 1)
end)

test("a platform shoves a row of bodies, and crushes only when the row is stopped", function()
  local world = kit.world()
  wall(world, 100, 0, 10, 16)
  local far, close = mover(world, 50, 0, 16, 16), mover(world, 30, 0, 16, 16)
  local ram = mover(world, 0, 0, 20, 16)
  equal(ram:push(48, 0), nil)
  equal(close.x, 68)
  equal(far.x, 84)
  equal(ram:push(1, 0)[1], close)
  equal(far.x, 84)
end)

test("a platform shoves a row of 256, and crushes the first of a longer one", function()
  for _, count in ipairs { 256, 257 } do
    local world = kit.world()
    local ram, row = mover(world, -10, 0, 10, 10), {}
    for i = 1, count do row[i] = mover(world, (i - 1) * 10, 0, 10, 10) end
    local crushed = ram:push(4, 0)
    equal(crushed and crushed[1], count > 256 and row[1] or nil)
    equal(row[count].x, (count - 1) * 10 + (count > 256 and 0 or 4))
  end
end)

test("a closing gap returns the crushed body, which never passes the floor", function()
  for _, kind in ipairs { "kinematic", "dynamic" } do
    local world = kit.world { gravity = { 0, 980 } }
    wall(world, -50, 100, 200, 1)
    local box = wall(world, 20, 84, 16, 16, { type = kind })
    local press = mover(world, 0, 60, 80, 20)
    equal(press:push(0, 4), nil)
    world:step(kit.DT)
    local crushed = press:push(0, 6)
    equal(#crushed, 1)
    equal(crushed[1], box)
    equal(press.y, 70)
    for _ = 1, 30 do
      world:step(kit.DT)
      press:push(0, 3)
      assert(box.y <= 84.05, kind)
    end
  end
end)

test("a rider is crushed against a ceiling, unless the lift is one-way", function()
  for _, one_way in ipairs { false, true } do
    local world = kit.world()
    wall(world, 0, 70, 80, 10)
    local lift = mover(world, 0, 100, 80, 10, { one_way = one_way })
    local box = mover(world, 10, 84, 16, 16)
    equal(lift:push(0, -6) == nil, one_way)
    equal(box.y, 80)
  end
end)

test("a one-way platform blocks only from above", function()
  local world = kit.world()
  local ledge = wall(world, 0, 100, 100, 8, { one_way = true })
  for _, body in ipairs {
    mover(world, 0, 0, 16, 16), world:circle { type = "kinematic", r = 8, x = 300 },
  } do
    local feet = body.h or body.r
    body.x, body.y = -40, 98
    equal(body:move(200, 0), nil, "from the side")
    body.x, body.y = 40, 130
    equal(select(2, body:move(0, 103 - feet - 130)), nil, "from below")
    equal(select(2, body:move(0.5, 40)), nil, "after peaking 3 px short")
    body:move(0, -100)
    equal(select(2, body:move(0.5, 500)), ledge)
    equal(body.y + feet, 100)
    equal(body:cast(0, 1).body, ledge)
    body:remove()
  end
end)

test("a rising one-way platform catches what is above it, and passes the rest", function()
  local world = kit.world()
  local lift = mover(world, 0, 100, 100, 8, { one_way = true })
  local above, inside = mover(world, 0, 82, 16, 16), mover(world, 40, 87, 16, 16)
  local beside = mover(world, 101, 90, 16, 16)
  lift:push(0, -5)
  lift:push(5, 0)
  equal(above.y, 79)
  equal(inside.y, 87)
  equal(beside.x, 101)
end)

test("a one-way platform holds dynamic bodies from above only", function()
  local world = kit.world { gravity = { 0, 980 } }
  wall(world, 0, 100, 200, 8, { one_way = true })
  local short = kit.crate(world, 10, 137, 16, 16, { vy = -math.sqrt(2 * 980 * 50) })
  local high = kit.ball(world, 100, 150, 8, { vy = -600 })
  kit.run(world, 180)
  assert(short.y > 200)
  near(high.y, 92, 1e-6)
  equal(high:drop_through(), true)
  kit.run(world, 60)
  assert(high.y > 200)
end)

test("drops through one platform and lands on the next", function()
  local world = kit.world()
  wall(world, 0, 100, 20, 8, { one_way = true })
  wall(world, 20, 100, 20, 8, { one_way = true })
  local lower = wall(world, 0, 104, 100, 8, { one_way = true })
  local box = mover(world, 12, 80, 16, 16)
  equal(box:drop_through(), false, "in the air")
  box:move(0, 10)
  equal(box:drop_through(), true)
  equal(select(2, box:move(0, 100)), lower)
  wall(world, 20, 104, 20, 8)
  equal(box:drop_through(), false, "half on solid ground")
  equal(box.y, 88)
end)

test("drops through a platform that is itself going down", function()
  local world = kit.world()
  local lift = mover(world, 0, 100, 100, 8, { one_way = true })
  local box = mover(world, 12, 84, 16, 16)
  box:drop_through()
  for tick = 1, 60 do
    lift:push(0, 2)
    equal(select(2, box:move(0, 0.27 * tick)), nil)
  end
end)

check.done()
