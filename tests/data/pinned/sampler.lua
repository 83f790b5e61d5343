-- Not a game to play: it uses a little of all that could differ between systems, and keeps the
-- results in `log`, where a recording's checks see them.
-- luacheck: read globals math.sinh math.cosh math.tanh math.ldexp math.frexp
local log = { contacts = 0 }

local function note(name, ...)
  local words = table.pack(...)
  for i = 1, words.n do
    words[i] = ("%q"):format(words[i])
  end
  log[name] = (log[name] or "") .. table.concat(words, " ") .. "\n"
end

local function sample_maths(x)
  note("trigonometry", math.sin(x), math.cos(x), math.tan(x), math.sin(x * 1e18), math.atan(x, 0.3 - x))
  note("inverses", math.asin(x % 1), math.acos(x % 1), math.atan(x), math.sqrt(x), math.rad(x), math.deg(x))
  note("powers", math.exp(x), x ^ 1.7, 0.9 ^ x, 2 ^ x, x ^ 2, x ^ -3, 1.1 ^ 0.37)
  note("logarithms", math.log(x), math.log(x, 2), math.log(x, 10), math.log(x, 3))
  note("old names", math.sinh(x), math.cosh(x), math.tanh(x), math.ldexp(x, -1070), math.frexp(x))
  note("remainders", -x % 0.3, math.fmod(1e15 * x, 7.1), x // 0.3, math.floor(-x), math.ceil(x * 1e30), math.modf(-x))
  note("random", math.random(), math.random(1 << 50), math.random(0))
  note("numerals", x .. "", ("%.3f %g %e %10.4a %x"):format(x, x * 1e7, x, x, -rt.tick), tonumber(("%.17g"):format(x)))
end

local function sample_edges()
  local edges = { 0.0, -0.0, 1, -1, 0.5, 1e308, 5e-324, math.huge, -math.huge, 0 / 0 }
  for _, x in ipairs(edges) do
    note("edges", math.sin(x), math.acos(x), math.exp(x), math.log(x), math.sqrt(x), math.tanh(x))
    note("edges as text", ("%s %5.1f %g %a"):format(x, x, x, x), string.pack("dfl", x, x, 1))
    for _, y in ipairs(edges) do
      note("edges", x ^ y, math.atan(x, y), math.fmod(x * 1.0, y), x * 1.0 % y, math.min(x, y), math.max(x, y))
    end
  end
  note("tiny", ("%.2a %20A"):format(3e-310, -1e-320), "" .. 0 / 0)
  note("dates", os.date("!%Y-%m-%d %H:%M:%S %a %b %j %F %T %e %c|%x|%X", os.time()))
  note("bytes", "é" < "z", ("é"):upper(), ("\xe9"):match("%a"), ("\xff"):byte(), ("%p"):format(edges))
end

local function sample_order()
  local set = { [true] = "true", [2.5] = "2.5", [1 << 40] = "large", ["é"] = "é", [print] = "print" }
  for _, name in ipairs { "sin", "cos", "floor" } do
    set[math[name]], set[name], set[{}], set[function() return name end] = name, name, name, name
  end
  for _, name in pairs(set) do
    note("pairs", name)
  end
  for name in next, { north = 1, east = 1, south = 1, west = 1, [-7] = 1, [0.5] = 1, [1 << 33] = 1 } do
    note("next", name)
  end
  local holed, ties = {}, {}
  for i = 1, 40 do
    holed[math.random(30)], ties[i] = i % 5 > 0 or nil, { math.random(4), i }
    note("length", #holed)
  end
  table.sort(ties, function(a, b) return a[1] < b[1] end)
  note("sort", ties[7][2], ties[20][2], ties[33][2])
end

local function sample_text()
  for _, text in ipairs { "AVATAR fi office", "Zażółć gęślą — Ωμέγα, Привет", "one two three four five six" } do
    for _, size in ipairs { 9, 13.7, 64 } do
      note("text", rt.gfx.measure(text, { size = size }))
      note("text", rt.gfx.measure(text, { size = size, width = 90, line_height = 1.3 }))
    end
  end
end

local voices = {}

local function sample_sounds()
  for _, ending in ipairs { "flac", "mp3", "ogg", "opus" } do
    local sound, music = rt.audio.sound("sounds/tone." .. ending), rt.audio.music("sounds/tone." .. ending)
    note("sounds", sound.duration, music.duration)
    voices[#voices + 1] = sound:play{ pitch = 0.37, loop = #voices % 2 == 0 }
  end
end

local world = rt.physics.world{ gravity = { 0, 600 }, bounds = { 0, 0, 800, 600 } }

local function sample_maps()
  for _, name in ipairs { "objects.tmx", "flips.tmj", "infinite.tmx" } do
    local map, apart = rt.map.load("maps/" .. name), rt.physics.world()
    map:add_to(apart)
    log[name] = apart
    for _, object in ipairs(map:objects()) do
      note("maps", object.x, object.y, object.w, object.h, object.angle)
    end
  end
end

local function turning(shape, x, y, options)
  options.type, options.rotates, options.x, options.y = "dynamic", true, x, y
  options.friction, options.drag = 0.5, 0.3
  return world[shape](world, options)
end

local function bar(x, y) return turning("capsule", x, y, { w = 50, h = 12 }) end
local function disc(x, y) return turning("circle", x, y, { r = 12, restitution = 0.6 }) end

world:chain{ points = { 0, 480, 200, 560, 420, 540, 600, 570, 800, 500 } }
world:hinge{ a = bar(60, 60), x = 40, y = 60, min = -1, max = 1.2 }
world:slider{ a = bar(150, 60), dx = 1, dy = 0.4, min = -30, max = 30, motor_speed = 20, max_force = 900 }
world:rod{ a = disc(260, 50), bx = 220, by = 30 }
world:rope{ a = disc(340, 20), bx = 300, by = 30, length = 80 }
world:spring{ a = disc(420, 60), bx = 390, by = 30, hertz = 0.8, damping = 0.05 }
world:weld{ a = bar(500, 60), x = 480, y = 60, hertz = 4 }
world:grab{ a = bar(590, 60), x = 570, y = 60, max_force = 20000 }
world:pulley{ a = disc(660, 90), b = bar(740, 90), ground_ax = 660, ground_ay = 10, ground_bx = 740, ground_by = 10 }
local cog = world:hinge{ a = disc(60, 200), motor_speed = 3, max_torque = 1e6 }
world:gear{ a = cog, b = world:hinge{ a = disc(120, 200) }, ratio = 2.5 }
local car = turning("box", 100, 440, { w = 70, h = 16 })
for x = 75, 125, 50 do
  world:wheel{ a = car, b = disc(x, 462), hertz = 4, motor_speed = 9, max_torque = 1e5 }
end
for i = 1, 12 do
  turning("polygon", 300 + i % 3 * 17, 520 - i * 28, { points = { -14, -10, 0, -3, 14, -10, 10, 12, -10, 12 }, angle = i })
  turning("box", 500 + i % 2 * 9, 530 - i * 24, { w = 30, h = 20, spin = i })
end
world:box{ x = 250, y = 400, w = 400, h = 30, sensor = true }
local walker = world:capsule{ type = "kinematic", x = 760, y = 440, w = 20, h = 40 }

local sparks = rt.gfx.particles{ rate = 200, lifetime = { 0.2, 0.9 }, speed = { 20, 90 }, drag = 2, radius = 9 }
local camera, timers, tweened = rt.gfx.camera{ lag = 0.3, angle = 0.2 }, rt.timers(), { x = 0 }
timers:tween(2.5, tweened, { x = 100 }, { ease = "elastic" })
local mortals = setmetatable({}, { __mode = "v" })

function rt.update(dt)
  if rt.tick == 1 then
    sample_edges()
    sample_order()
    sample_text()
    sample_sounds()
    sample_maps()
    camera:shake(9, 2)
  end
  sample_maths(rt.tick * 0.0731)

  walker:move(-2, 3)
  world:step(dt)
  for _, contact in ipairs(world:contacts()) do
    log.contacts = log.contacts + 1
    note("events", contact.kind, contact.x, contact.nx, contact.impulse)
  end
  for _, hit in ipairs(world:raycast_all(0, 500, 800, 530)) do
    note("rays", hit.fraction, hit.nx)
  end

  sparks:update(dt)
  timers:update(dt)
  camera:follow(car.x, car.y)
  mortals[rt.tick] = {}
  note("helpers", sparks.count, tweened.x, mortals[30] ~= nil, camera:to_world(rt.vec(3, 4):rotated(rt.time):unpack()))
  for _, voice in ipairs(voices) do
    note("voices", voice.position, voice.playing)
  end
end

function rt.draw()
  world:draw()
end
