-- What only OpenGL paints, against values that can be worked out.
local check = require "check"
local scenes = require "scenes"

-- Each test runs with the shaders for emulated OpenGL, and with those for a card.
local function test(name, body)
  for _, driver in ipairs { "opengles2", "card" } do
    scenes.test(name .. " (" .. driver .. ")", function()
      body(function(...)
        return scenes.paint_with({ driver = driver }, ...)
      end)
    end)
  end
end

local function grey(level)
  return ("#%02x%02x%02x"):format(math.floor(level + 0.5), math.floor(level + 0.5), math.floor(level + 0.5))
end

local function shader(name, declarations, body)
  scenes.files[name] = declarations
    .. "\nvec4 effect(vec4 color, sampler2D image, vec2 uv, vec2 position) { "
    .. body
    .. " }\n"
end

test("a flash replaces a picture's colours by its alpha, and keeps its shape", function(paint)
  local picture = paint [[
    g.clear("#000") holed:draw(0, 0, { flash = "#fff" }) holed:draw(30, 0, { flash = "#00ff0080" })
    holed:draw(60, 0, { flash = "#fff", alpha = 0.5 }) holed:draw(0, 30, { flash = false })
  ]]
  picture:shows(5, 5, "#ffffff", 15, 5, "#000000", 35, 5, "#7f8000", 65, 5, "#808080", 5, 35, "#ff0000")
end)

local TRANSLUCENT = [[
  g.rect(10, 10, 50, 50, "#ff000080") g.circle(55, 55, 30, "#0000ff60") holed:draw(5, 70, { alpha = 0.5 })
  g.text("Hi", 60, 0, { color = "#000", size = 24 }) g.blend("add") g.rect(40, 40, 60, 20, "#00ff0060") g.blend()
]]
shader("plain.glsl", "", "return texture(image, uv) * color;")

test("alpha is the same through any number of canvases, and through a shader", function(paint)
  local through = [[
    g.clear("#406080")
    local last
    for i = 1, 5 do
      local canvas = g.canvas(100, 100)
      canvas:attach()
      if last then last:draw(0, 0, { shader = SHADER }) else ]] .. TRANSLUCENT .. [[ end
      canvas:detach()
      last = canvas
    end
    last:draw(0, 0)
  ]]
  local direct, nested, shaded =
    paint('g.clear("#406080")' .. TRANSLUCENT, through, 'local SHADER = g.shader("plain.glsl")' .. through)
  direct:shows(15, 15, "#a03040", 95, 50, "#40c080")
  check.equal(nested:differences(direct, 2), 0)
  check.equal(shaded:differences(direct, 2), 0)
end)

test("a canvas has its own coordinates, and the outer ones come back", function(paint)
  local picture = paint [[
    local outer, inner = g.canvas(40, 40), g.canvas(20, 20)
    g.push{ x = 50, y = 50 }
    outer:attach() g.clear("#0f0") g.clip(0, 0, 30, 30)
    inner:attach() g.clear("#f00") g.clear() g.rect(0, 0, 20, 10, "#00f") inner:detach()
    inner:draw(20, 0) outer:detach()
    outer:draw(0, 0) g.rect(-10, -10, 5, 5, "#000") g.pop()
    outer:attach() g.clear("#f0f") outer:detach() outer:draw(0, 0, { scale = 0.5 })
  ]]
  picture:shows(55, 55, "#00ff00", 75, 55, "#0000ff", 75, 65, "#00ff00", 85, 55, "#00ff00")
  picture:shows(42, 42, "#000000", 5, 5, "#ff00ff", 25, 5, "#ffffff")
end)

test("pixels show what they held when they were drawn", function(paint)
  local picture = paint [[
    local pixels, options = g.pixels("holed.png"), { scale = 2, smooth = false }
    pixels:draw(0, 0, options)
    pixels:set(0, 0, "#0f0") pixels:fill(10, 0, 5, 5, 0, 0, 0, 0.5) pixels:draw(50, 0, options)
  ]]
  picture:shows(1, 1, "#ff0000", 25, 5, "#ffffff", 51, 1, "#00ff00", 52, 1, "#ff0000", 75, 5, "#7f7f7f")
end)

shader(
  "uniforms.glsl",
  [[
    #define COUNT 3
    uniform float level; uniform vec2 pair, points[COUNT]; uniform vec3 tint; uniform mediump vec4 paint;
    uniform int which; uniform uint bits; uniform bool on; uniform mat2 turn; uniform sampler2D other;
  ]],
  [[
    vec3 all[8] = vec3[](vec3(level), vec3(pair, 0), vec3(points[2], 0), tint, paint.rgb * paint.a,
      vec3(on, bits == 7u, 0), vec3(turn * vec2(1, 0), 0), texture(other, vec2(0.75, 0.25)).rgb);
    return vec4(all[which], 1);
  ]]
)

test("uniforms of every type reach the shader, with the values that they had at each draw", function(paint)
  local picture = paint [[
    local s = g.shader("uniforms.glsl", { level = 0.2, pair = rt.vec(1, 0.4), tint = "#123456" })
    s.points, s.paint, s.on, s.bits = { { 0, 0 }, { 0, 0 }, { 0.6, 0.8 } }, { 0, 0, 1 }, true, 7
    s.turn, s.other = { 0.2, 0.4, 1, 1 }, quarters
    s:attach()
    for i = 0, 7 do s.which = i g.rect(i * 10, 0, 10, 10) end
    s:detach() g.rect(80, 0, 10, 10, "#f00")
  ]]
  picture:shows(5, 5, "#333333", 15, 5, "#ff6600", 25, 5, "#99cc00", 35, 5, "#123456", 45, 5, "#0000ff")
  picture:shows(55, 5, "#ffff00", 65, 5, "#336600", 75, 5, "#00ff00", 85, 5, "#ff0000")
end)

shader("place.glsl", "", "return vec4(uv, mod(position.x, 100.0) / 100.0, 1);")
shader("invert.glsl", "", "vec4 p = texture(image, uv) * color; return vec4(1.0 - p.rgb, p.a);")

test("a shader gets uv, position and straight colours, and gives way to another", function(paint)
  local placed, inverted = paint(
    "local s = g.shader('place.glsl') s:attach() g.rect(0, 0, 50, 50) g.polygon({ 50, 50, 100, 50, 100, 100, 50, 100 }) s:detach()",
    [[
      local invert = g.shader("invert.glsl")
      invert:attach()
      holed:draw(0, 0, { alpha = 0.5 }) g.circle(50, 10, 8, "#ff0")
      holed:draw(0, 30, { shader = g.shader("plain.glsl") }) holed:draw(30, 30)
      invert:detach()
    ]]
  )
  placed:shows(9, 39, "#30c918", 59, 89, "#30c998")
  inverted:shows(5, 5, "#7fffff", 15, 5, "#ffffff", 50, 10, "#0000ff", 43, 3, "#ffffff")
  inverted:shows(5, 35, "#ff0000", 35, 35, "#00ffff")
end)

test("a mask keeps drawing to its shape, by its alpha, until it is lifted", function(paint)
  local disc, inverted, soft = paint(
    "g.mask(function() g.circle(50, 50, 30, '#f00') end) g.rect(0, 0, 100, 100, '#000')",
    "g.mask(function() g.circle(50, 50, 30) end, { invert = true }) g.rect(0, 0, 100, 100, '#000')",
    [[
      g.mask(function() g.rect(0, 0, 50, 100, "#fff4") end)
      local canvas = g.canvas(100, 10)
      canvas:attach() g.rect(0, 0, 100, 10, "#000") canvas:detach()
      g.rect(0, 0, 100, 10, "#000") g.mask() canvas:draw(0, 20)
    ]]
  )
  check.near(disc:ink(), math.pi * 900, 8)
  check.near(inverted:ink(), 10000 - math.pi * 900, 8)
  soft:shows(25, 5, "#bbbbbb", 75, 5, "#ffffff", 75, 25, "#000000")
end)

test("a gradient spans its shape, in any direction", function(paint)
  local picture = paint [[
    g.rect(0, 0, 10, 100, g.gradient{ colors = { "#000", "#fff" } })
    g.rect(20, 0, 80, 10, g.gradient{ colors = { "#f00", "#0f0", "#00f" }, angle = 0 })
    g.circle(60.5, 60.5, 30, g.gradient{ colors = { "#000", "#f000" }, radial = true })
    g.rect(20, 95, 5, 5, "#123")
  ]]
  picture:shows(5, 24, grey(255 * 0.245), 5, 74, grey(255 * 0.745), 39, 5, "#837c00", 79, 5, "#00837c")
  -- A transparent end lends no colour.
  picture:shows(60, 60, "#000000", 75, 60, "#808080", 22, 97, "#112233")
end)

test("a mesh blends its colours and maps its picture", function(paint)
  local colored, textured = paint(
    [[g.mesh{ vertices = { { 0, 0, 0, 0, "#f00" }, { 100, 0, 0, 0, 0, 1, 0 }, { x = 0, y = 100, color = "#00f" } } }:draw()]],
    [[
      local mesh = g.mesh{ image = quarters, indices = { 1, 2, 3, 1, 3, 4 },
        vertices = { { 0, 0, 1, 0 }, { 20, 0, 0, 0 }, { 20, 20, 0, 1 }, { 0, 20, 1, 1 } } }
      mesh:draw(10, 10, { scale = 2 })
      mesh.vertices[2][1], mesh.vertices[3][1] = 80, 80
      mesh:draw(10, 70, { alpha = 0.5 })
    ]]
  )
  colored:shows(19, 39, "#693265", 60, 60, "#ffffff")
  textured:shows(20, 20, "#00ff00", 40, 20, "#ff0000", 40, 40, "#0000ff", 80, 75, "#ff7f7f")
end)

local function lit(options, more)
  return ([[
    g.clear("#808080")
    local world = rt.physics.world()
    local lights = g.lights{ ambient = "#202020", world = world, %s }
    local lamp = lights:add{ x = 10.5, y = 50.5, radius = 200, falloff = 0, softness = 0 }
    %s
    lights:draw()
  ]]):format(options, more)
end

local DARK, LIT = grey(128 * 32 / 255), grey(128 * (1 + 32 / 255))

test("lights add to the ambient colour, and fade as the manual says", function(paint)
  local fading, cone, two = paint(
    lit("", "lamp.radius, lamp.falloff = 80, 2"),
    lit("", "lamp.spread, lamp.angle = 1, 0.5"),
    lit("", "lamp.color = '#f00' lights:add{ x = 50, y = 50, falloff = 0, color = '#804000' } lights:remove(lights:add{})")
  )
  fading:shows(10, 50, LIT, 50, 50, grey(128 * (32 / 255 + 0.75 ^ 2)), 95, 50, DARK)
  cone:shows(60, 77, LIT, 60, 45, DARK, 15, 90, DARK)
  two:shows(50, 50, "#d03010")
end)

local WALL = "world:box{ x = 30, y = 40.5, w = 20, h = 20, %s }"

test("bodies cast shadows, unless they are sensors, ignored, or hold the light", function(paint)
  local box, shaded, ball, sensor, ignored, carried, off = paint(
    lit("", WALL:format("")),
    lit("shade_bodies = true", WALL:format("")),
    lit("", "world:circle{ x = 40.5, y = 50.5, r = 10 }"),
    lit("", WALL:format("sensor = true")),
    lit("ignore = { 'glass' }", WALL:format("layer = 'glass'")),
    lit("", "world:circle{ x = 12, y = 50, r = 8 } world:box{ y = 45, w = 20, h = 20 }"),
    lit("", WALL:format("") .. " lamp.shadows = false")
  )
  -- The shadow's border passes through the box's near corners, and so is 30.8 off the axis at x 70.
  box:shows(40, 50, LIT, 55, 50, DARK, 70, 21, DARK, 70, 17, LIT, 70, 79, DARK, 70, 83, LIT)
  shaded:shows(28, 50, LIT, 32, 50, DARK, 70, 21, DARK, 70, 17, LIT)
  -- The tangent rises by 1 in the root of 8.
  ball:shows(40, 50, LIT, 90, 50 - 26, DARK, 90, 50 - 30, LIT)
  for y = 30, 70 do
    ball:shows(80, y, DARK)
  end
  for _, picture in ipairs { sensor, ignored, carried, off } do
    picture:shows(70, 50, LIT)
  end
end)

test("capsules, chains, parts and concave bodies cast shadows", function(paint)
  local capsule, chain, part, cup = paint(
    lit("", "world:capsule{ x = 30, y = 35, w = 10, h = 30 }"),
    lit("", "world:chain{ points = { 40, 30, 50, 50, 40, 70 } } world:chain{ points = { 20, 20, 0, 20 } }"),
    lit("", "world:box{ x = 0, y = 0, w = 4, h = 4 }:add_circle{ x = 40, y = 50, r = 8 }"),
    -- The light is in the cup's hollow, and so not inside it.
    lit("", "world:polygon{ points = { 0, 20, 60, 25, 60, 75, 0, 80, 0, 70, 40, 65, 40, 35, 0, 30 } }")
  )
  capsule:shows(35, 50, LIT, 60, 50, DARK, 60, 70, DARK, 60, 90, LIT)
  chain:shows(45, 50, LIT, 55, 50, DARK, 70, 20, DARK, 10, 10, DARK, 10, 25, LIT)
  part:shows(40, 50, LIT, 70, 50, DARK, 70, 80, LIT)
  cup:shows(30, 50, LIT, 50, 50, LIT, 50, 30, LIT, 20, 26, LIT, 70, 50, DARK, 30, 10, DARK)
end)

test("a wall of tiles is lit as one body, and a wide source gives a penumbra", function(paint)
  local tiles, whole, soft = paint(
    lit("", "for i = 0, 11 do world:box{ x = 30 + i % 2 * 10, y = 10 + i // 2 * 10, w = 10, h = 10 } end"),
    lit("", "world:box{ x = 30, y = 10, w = 20, h = 60 }"),
    lit("", "lamp.softness = 10 world:box{ x = 50, y = 50.5, w = 1, h = 200 }")
  )
  check.equal(tiles:differences(whole, 2), 0)
  -- As far behind the edge as the light is before it, the penumbra is as wide as the source.
  soft:shows(90, 39, LIT, 90, 61, DARK)
  check.near(soft:channels(90, 50), 128 * (0.5 + 32 / 255), 4)
end)

scenes.done()
