-- Short ways to build scenes, for the physics tests.
local kit = { DT = 1 / 60 }

local function with(options, more)
  for key, value in pairs(more or {}) do options[key] = value end
  return options
end

function kit.world(options)
  return rt.physics.world(options)
end

-- A world with gravity, inside bounds.
function kit.room(w, h, more)
  return rt.physics.world(with({ gravity = { 0, 980 }, bounds = { 0, 0, w, h } }, more))
end

function kit.wall(world, x, y, w, h, more)
  return world:box(with({ x = x, y = y, w = w, h = h }, more))
end

function kit.mover(world, x, y, w, h, more)
  return kit.wall(world, x, y, w, h, with({ type = "kinematic" }, more))
end

function kit.crate(world, x, y, w, h, more)
  return kit.wall(world, x, y, w, h, with({ type = "dynamic" }, more))
end

function kit.ball(world, x, y, r, more)
  return world:circle(with({ type = "dynamic", x = x, y = y, r = r }, more))
end

function kit.polygon(world, x, y, points, more)
  return world:polygon(with({ x = x, y = y, points = points }, more))
end

-- A row of square tiles with their tops at y.
function kit.floor(world, x, y, size, count)
  for i = 0, count - 1 do kit.wall(world, x + i * size, y, size, size) end
end

-- A world with walls 1 px thick around the square from 0 to 200.
function kit.thin_pen()
  local world = kit.world()
  for _, at in ipairs { -1, 200 } do
    kit.wall(world, at, -1, 1, 202)
    kit.wall(world, -1, at, 202, 1)
  end
  return world
end

-- Steps the world, and calls `each`, if given, after every step.
function kit.run(world, ticks, each)
  for tick = 1, ticks do
    world:step(kit.DT)
    if each then each(tick) end
  end
end

function kit.speed(body)
  return math.sqrt(body.vx ^ 2 + body.vy ^ 2)
end

-- The kinds of the unread events, as in "begin end".
function kit.kinds(world)
  local kinds = {}
  for i, event in ipairs(world:contacts()) do kinds[i] = event.kind end
  return table.concat(kinds, " ")
end

-- The names of a list of bodies, as in "a b".
function kit.names(bodies)
  local names = {}
  for i, body in ipairs(bodies) do names[i] = body.name end
  return table.concat(names, " ")
end

-- The deepest overlap among some circles, in pixels.
function kit.worst_overlap(world, balls)
  local worst = 0
  for _, a in ipairs(balls) do
    for _, b in ipairs(world:query_circle(a.x, a.y, a.r)) do
      if b ~= a and b.r then
        worst = math.max(worst, a.r + b.r - math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2))
      end
    end
  end
  return worst
end

return kit
