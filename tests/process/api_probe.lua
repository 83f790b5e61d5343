-- A game, run by promises_test.lua. It tries each name in the file "names", whose lines are
-- "KIND OWNER NAME", and prints the line again followed by "ok" or by what went wrong.
local gfx = rt.gfx
local image, font, sheet = gfx.image("a.png"), gfx.font("a.ttf"), gfx.sheet("a.png", 8, 8)
local map, sound, timers = rt.map.load("a.tmx"), rt.audio.sound("a.wav"), rt.timers()
local TRIANGLE, AREA = { 0, 0, 9, 0, 0, 9 }, { 0, 0, 8, 8 }

local world = rt.physics.world { gravity = { 0, 900 }, bounds = { -99, -99, 999, 999 } }
local bodies = {
  world:box { w = 9, h = 9, name = "box", data = 1 },
  world:circle { type = "dynamic", x = 4, y = -1, r = 1 },
  world:polygon { x = 50, points = TRIANGLE },
}
world:step(0.1)
bodies[2]:remove()
local contacts = world:contacts()
local scenes = rt.scenes()
scenes:push {}

-- Samples of each class. A field exists if it is not nil in at least one of them.
local samples = {
  ["rt.Animation"] = { sheet:animation() },
  ["rt.Body"] = bodies,
  ["rt.Camera"] = { gfx.camera { x = 1, y = 1, limits = AREA, viewport = AREA } },
  ["rt.Contact"] = contacts,
  ["rt.Hit"] = { world:raycast(-9, 4, 9, 4) },
  ["rt.Image"] = { image },
  ["rt.Map"] = { map },
  ["rt.MapLayer"] = map:layers(),
  ["rt.MapObject"] = map:objects(),
  ["rt.MapTile"] = { map:tile_at(1, 1) },
  ["rt.Scenes"] = { scenes },
  ["rt.Sheet"] = { sheet },
  ["rt.Sound"] = { sound },
  ["rt.Timer"] = { timers:after(1, print) },
  ["rt.Timers"] = { timers },
  ["rt.Vec"] = { rt.vec(1, 1) },
  ["rt.Voice"] = { sound:play{ group = "a" } },
  ["rt.Group"] = { rt.audio.group("a") },
  ["rt.World"] = { world },
  file = { io.open("names") },
}

local function find(owner, name)
  for _, sample in ipairs(samples[owner] or { load("return " .. owner)() }) do
    if sample[name] ~= nil then return sample[name] end
  end
end

local function with(options, defaults)
  for name, value in pairs(defaults) do
    if options[name] == nil then options[name] = value end
  end
  return options
end

-- A call that takes each class of options.
local takers = {
  ["rt.AnimationOptions"] = function(o) sheet:animation(o) end,
  ["rt.BoxOptions"] = function(o) world:box(with(o, { w = 1, h = 1 })) end,
  ["rt.CameraOptions"] = gfx.camera,
  ["rt.CircleOptions"] = function(o) world:circle(with(o, { r = 1 })) end,
  ["rt.Config"] = rt.config,
  ["rt.DrawOptions"] = function(o) image:draw(0, 0, o) end,
  ["rt.Filter"] = function(o) world:query_point(0, 0, o) end,
  ["rt.PlayOptions"] = function(o) sound:play(o) end,
  ["rt.PolygonOptions"] = function(o) world:polygon(with(o, { points = TRIANGLE })) end,
  ["rt.SheetOptions"] = function(o) gfx.sheet("a.png", 8, 8, o) end,
  ["rt.TextOptions"] = function(o) gfx.text("a", 0, 0, o) end,
  ["rt.TilePicture"] = function(o) map:draw_tile(with(o, { tile = 1 })) end,
  ["rt.TweenOptions"] = function(o) timers:tween(1, {}, {}, o) end,
  ["rt.WorldOptions"] = rt.physics.world,
}

-- A good value for each option. Any other takes the number 1.
local values = {
  align = "left", blend = "add", bounds = AREA, color = "#fff", dead_zone = 0.5, done = print,
  ease = "in", flip_diagonal = true, flip_x = true, flip_y = true, font = font, frames = { 1 },
  fullscreen = false, gravity = { 0, 1 }, id = "a", ignore = { "a" }, into = {}, layer = "a",
  limits = AREA, loop = true, name = "a", one_way = true, pixel_art = true, pointer = true,
  points = TRIANGLE, region = AREA, rotates = true, sensor = true, sensors = true, sleep = true,
  title = "a", type = "dynamic", viewport = AREA,
}

local choosers = {
  align = function(name) gfx.measure("a", { align = name }) end,
  blend = gfx.blend,
  body_type = function(name) world:box { w = 1, h = 1, type = name } end,
  ease = function(name) timers:tween(1, {}, {}, { ease = name }) end,
  key = rt.input.down,
  stick = rt.input.stick,
}

-- The records and the field in which each kind of result appears.
local results = {
  body_shape = { bodies, "shape" },
  contact_kind = { contacts, "kind" },
  layer_kind = { map:layers(), "kind" },
  object_shape = { map:objects(), "shape" },
}

local v = rt.vec(2, 4)
local operators = {
  add = function() return (v + v).y == 8 end,
  sub = function() return (v - v).y == 0 end,
  mul = function() return (v * 3).y == 12 and (3 * v).y == 12 end,
  div = function() return (v / 2).y == 2 end,
  unm = function() return (-v).y == -4 end,
  eq = function() return v == rt.vec(2, 4) end,
  tostring = function() return tostring(v) == "(2, 4)" end,
}

-- For each kind of name, a function that returns true if the name works.
local probes = {}

function probes.field(owner, name) return find(owner, name) ~= nil end

function probes.method(owner, name) return type(find(owner, name)) == "function" end

probes["function"] = probes.method

function probes.operator(_, name) return operators[name]() end

-- A good value is accepted. A bad one is refused, which shows that the option is not just ignored.
function probes.option(owner, name)
  local value = values[name]
  takers[owner] { [name] = value == nil and 1 or value }
  return name == "data" or not pcall(takers[owner], { [name] = coroutine.running() })
end

function probes.choice(owner, name)
  choosers[owner](name)
  return true
end

function probes.result(owner, name)
  if owner == "bounds_name" then return world:find(name).layer == "bounds" end
  for _, record in ipairs(results[owner][1]) do
    if record[results[owner][2]] == name then return true end
  end
end

local called = {}

-- rt.reloaded is only assigned here. The reload tests show that it is called.
function probes.callback(owner, name)
  if owner == "rt" then return called[name] or name == "reloaded" and rt.reloaded ~= nil end
  local stack, seen = rt.scenes(), false
  stack:push { [name] = function() seen = true end }
  stack:update(1)
  stack:draw(1)
  stack:pop()
  return seen
end

function rt.init() called.init = true end

function rt.update() called.update = true end

function rt.reloaded() end

function rt.draw()
  called.draw = true
  for line in io.lines("names") do
    local kind, owner, name = line:match("(%S+) (%S+) (%S+)")
    local ran, result = pcall(probes[kind], owner, name)
    print(line .. " " .. (not ran and "fails: " .. result or result and "ok" or "is missing"))
  end
end
