-- Measurements that the joint tests share.
local kit = require "physics_kit"

local joints = { G = 980 }

function joints.falling_world(more)
  local options = { gravity = { 0, joints.G }, sleep = false }
  for key, value in pairs(more or {}) do options[key] = value end
  return kit.world(options)
end

-- A box that turns, with its centre at x, y.
function joints.bar(world, x, y, w, h, more)
  local body = kit.crate(world, x - w / 2, y - h / 2, w, h, more)
  body.rotates = true
  return body
end

function joints.disc(world, x, y, r, mass)
  return kit.ball(world, x, y, r, { rotates = true, mass = mass })
end

function joints.inertia(body)
  if not body.rotates then return 0 end
  return body.mass * (body.r and body.r ^ 2 / 2 or (body.w ^ 2 + body.h ^ 2) / 12)
end

-- Where a point is now that is dx, dy from the centre of the unturned body.
function joints.point(body, dx, dy)
  local x, y = body:center()
  local c, s = math.cos(body.angle), math.sin(body.angle)
  return x + c * dx - s * dy, y + s * dx + c * dy
end

function joints.distance(x1, y1, x2, y2)
  return math.sqrt((x2 - x1) ^ 2 + (y2 - y1) ^ 2)
end

-- Kinetic and potential energy, momentum along x and y, and angular momentum about the origin.
function joints.totals(world)
  local energy, px, py, turning = 0, 0, 0, 0
  local gravity = world.gravity[2]
  for _, body in ipairs(world:bodies()) do
    if body.type == "dynamic" then
      local x, y = body:center()
      local mass, inertia = body.mass, joints.inertia(body)
      energy = energy + mass * ((body.vx ^ 2 + body.vy ^ 2) / 2 - gravity * y) + inertia * body.spin ^ 2 / 2
      px, py = px + mass * body.vx, py + mass * body.vy
      turning = turning + mass * (x * body.vy - y * body.vx) + inertia * body.spin
    end
  end
  return energy, px, py, turning
end

-- Runs the world while `read()` swings about zero. Returns the mean period in seconds, and the
-- highest value in each whole swing.
function joints.oscillation(world, ticks, read)
  local crossings, peaks, last = {}, {}, read()
  kit.run(world, ticks, function(tick)
    local value = read()
    if last < 0 and value >= 0 then crossings[#crossings + 1] = (tick - value / (value - last)) * kit.DT end
    if #crossings > 0 then peaks[#crossings] = math.max(peaks[#crossings] or 0, value) end
    last = value
  end)
  assert(#crossings >= 2, "it does not swing")
  peaks[#crossings] = nil
  return (crossings[#crossings] - crossings[1]) / (#crossings - 1), peaks
end

-- Links of 20 by 4 px, level and to the right of x, y, hinged end to end. Returns them and the
-- hinges. If `pinned`, the first is hinged to the world.
function joints.chain(world, x, y, count, pinned)
  local links, hinges = {}, {}
  for i = 1, count do
    links[i] = joints.bar(world, x + 20 * i - 10, y, 20, 4, { layer = "link", ignore = { "link" } })
    if i > 1 or pinned then
      hinges[#hinges + 1] = world:hinge { a = links[i - 1] or links[i], b = i > 1 and links[i] or nil, x = x + 20 * i - 20, y = y }
    end
  end
  return links, hinges
end

return joints
