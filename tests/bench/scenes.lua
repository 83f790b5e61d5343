-- The benchmark scenes, as plain data that every engine is given. LuaJIT reads this file too.
--
-- A scene has `ticks`, `gravity`, the `w` and `h` of its bounds, the `restitution` and `friction` of
-- everything in it, and lists of `walls` and of dynamic `bodies`. A body is a circle {x, y, r} or a
-- box {x, y, w, h}, with vx and vy. If the scene `rotates` they all do, and may have an angle.
local scenes = {}

local function generator()
  local state = 12345
  return function()
    state = (state * 1664525 + 1013904223) % 4294967296
    return math.floor(state / 256) / 16777216
  end
end

-- A world with no static body at all could skip the search for walls, which no real game does.
local function distant_wall()
  return { { x = -5000, y = -5000, w = 32, h = 32 } }
end

local function gas(count)
  local u = generator()
  local side, across = math.sqrt(count * 16 * math.pi / 0.2), math.ceil(math.sqrt(count))
  local pitch, bodies = side / across, {}
  for i = 0, count - 1 do
    local x = (i % across + 0.5) * pitch + 3 * (2 * u() - 1)
    local y = (math.floor(i / across) + 0.5) * pitch + 3 * (2 * u() - 1)
    local heading = 2 * math.pi * u()
    local speed = 200 * u()
    bodies[i + 1] =
      { x = x, y = y, r = 4, vx = speed * math.cos(heading), vy = speed * math.sin(heading) }
  end
  return {
    ticks = 300, gravity = 0, w = side, h = side, restitution = 1, friction = 0,
    walls = distant_wall(), bodies = bodies,
  }
end

function scenes.gas()
  return gas(10000)
end

function scenes.gas100k()
  return gas(100000)
end

function scenes.pile()
  local u, bodies = generator(), {}
  for i = 0, 9999 do
    local x = 10 + 10 * (i % 159) + 0.9 * (2 * u() - 1)
    local height = 10 + 10 * math.floor(i / 159) + 0.9 * (2 * u() - 1)
    bodies[i + 1] = { x = x, y = 4000 - height, r = 4, vx = 0, vy = 0 }
  end
  return {
    ticks = 600, gravity = 980, w = 1600, h = 4000, restitution = 0.3, friction = 0.2,
    walls = distant_wall(), bodies = bodies,
  }
end

-- The same pile, of balls that turn.
function scenes.rolling()
  local scene = scenes.pile()
  scene.rotates = true
  return scene
end

-- 5,000 boxes with sides from 8 to 16 tumble into a pile.
function scenes.boxes()
  local u, bodies = generator(), {}
  for i = 0, 4999 do
    local w = 8 + 8 * u()
    local h = 8 + 8 * u()
    local x, y = 16 + 24 * (i % 100), 1984 - 24 * math.floor(i / 100)
    bodies[i + 1] =
      { x = x - w / 2, y = y - h / 2, w = w, h = h, vx = 0, vy = 0, angle = 2 * math.pi * u() }
  end
  return {
    ticks = 600, gravity = 980, w = 2408, h = 2000, restitution = 0, friction = 0.5, rotates = true,
    walls = distant_wall(), bodies = bodies,
  }
end

-- 10,000 bodies of radius 2 to 40, most of them small and a third of them boxes, fall in rows
-- through 400 shelves.
function scenes.mixed()
  local u, bodies, walls = generator(), {}, {}
  local x, y, tallest = 0, 0, 0
  for i = 1, 10000 do
    local r = 2 * 20 ^ (u() ^ 3)
    if x + 2 * r + 4 > 6000 then x, y, tallest = 0, y + tallest + 4, 0 end
    if i % 3 == 0 then
      bodies[i] = { x = x + 2, y = y + 2, w = 2 * r, h = r * (1 + u()) }
    else
      bodies[i] = { x = x + 2 + r, y = y + 2 + r, r = r }
    end
    bodies[i].vx, bodies[i].vy = 100 * (2 * u() - 1), 0
    x, tallest = x + 2 * r + 4, math.max(tallest, 2 * r)
  end
  local top = y + tallest + 50
  for i = 0, 399 do
    local row = math.floor(i / 25)
    local left = i % 25 * 240 + row % 2 * 120
    walls[i + 1] = { x = left, y = top + row * 120, w = 30 + 80 * u(), h = 8 + 16 * u() }
  end
  return {
    ticks = 600, gravity = 980, w = 6000, h = top + 2400, restitution = 0.3, friction = 0.2,
    walls = walls, bodies = bodies,
  }
end

-- 100,000 balls lie on 100 shelves. Only the ticks after `settle` are timed.
function scenes.sleeping()
  local bodies, walls = {}, {}
  for row = 1, 100 do
    walls[row] = { x = 0, y = row * 40, w = 10000, h = 10 }
    for i = 0, 999 do
      bodies[#bodies + 1] = { x = 5 + i * 10, y = row * 40 - 4, r = 4, vx = 0, vy = 0 }
    end
  end
  return {
    ticks = 600, settle = 90, sleep = true, gravity = 980, w = 10000, h = 4100,
    restitution = 0.3, friction = 0.2, walls = walls, bodies = bodies,
  }
end

-- A level has no bounds, and is `across` cells of 32 × 32 wide and high.
local function level(across)
  local u, taken, walls = generator(), {}, {}
  local function free_cell()
    while true do
      local column = math.floor(across * u())
      local row = math.floor(across * u())
      if not taken[row * across + column] then return column, row end
    end
  end
  local function add_wall(w, h)
    local left, top = free_cell()
    for row = top, top + math.ceil(h / 32) - 1 do
      for column = left, left + math.ceil(w / 32) - 1 do taken[row * across + column] = true end
    end
    walls[#walls + 1] = { x = left * 32, y = top * 32, w = w, h = h }
  end
  -- The `movers` go dx, dy a tick, and turn every `turn_every` ticks.
  local function with_movers()
    local movers = {}
    for i = 1, 10000 do
      local column, row = free_cell()
      local heading = 2 * math.pi * u()
      movers[i] = {
        x = column * 32 + 8, y = row * 32 + 8, w = 16, h = 16,
        dx = 4 * math.cos(heading), dy = 4 * math.sin(heading),
      }
    end
    return { ticks = 120, turn_every = 30, walls = walls, movers = movers, bodies = {} }
  end
  return u, add_wall, with_movers
end

function scenes.movers()
  local _, add_wall, with_movers = level(200)
  for _ = 1, 10000 do add_wall(32, 32) end
  return with_movers()
end

-- The same among walls whose widths and heights run from 8 to 512.
function scenes.ruins()
  local u, add_wall, with_movers = level(700)
  for _ = 1, 10000 do
    local w = math.floor(8 * 64 ^ u())
    add_wall(w, math.floor(8 * 64 ^ u()))
  end
  return with_movers()
end

return scenes
