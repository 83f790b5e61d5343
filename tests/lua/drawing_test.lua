-- The objects of rt.gfx as Lua sees them: their fields, and what they refuse.
local check = require "check"
local test, fails, g = check.test, check.fails, rt.gfx

local function list(...)
  return table.concat({ ... }, " ")
end

test("pixels give back what was set, and are transparent outside", function()
  local pixels = g.pixels(4, 3)
  check.equal(list(pixels.width, pixels.height, pixels:get(1, 1)), "4 3 0.0 0.0 0.0 0.0")
  pixels:set(1, 2, "#f033")
  check.equal(list(pixels:get(1.9, 2.9)), "1.0 0.0 0.2 0.2")
  pixels:set(3, 0, pixels:get(1, 2))
  check.equal(list(pixels:get(3, 0)), "1.0 0.0 0.2 0.2")
  pixels:fill(-5, -5, 7, 1e9, { 0, 1, 0 })
  pixels:set(4, 0, "#fff")
  pixels:set(-0.5, 1, "#fff")
  check.equal(list(pixels:get(0, 1)), "0.0 1.0 0.0 1.0")
  check.equal(list(pixels:get(2, 1)), "0.0 0.0 0.0 0.0")
  check.equal(list(pixels:get(4, 0)), "0.0 0.0 0.0 0.0")
  fails("pixels:set: 'color' must be a colour", pixels.set, pixels, 0, 0, "red")
  fails("'self' must be the pixels (call it with a colon)", pixels.get, 0, 0)
end)

test("a canvas has a size within limits, and is blank outside rt.draw", function()
  check.equal(list(g.canvas().width, g.canvas().height), list(g.size()))
  check.equal(g.canvas(1, 8192).blank, true)
  fails("rt.gfx.canvas: 'w' must be from 1 to 8192, not 8193", g.canvas, 8193, 1)
  fails("rt.gfx.canvas: 'h' must be from 1 to 8192, not 0", g.canvas, 1, 0)
  fails("rt.gfx.pixels: 'h' must be a number, not nil", g.pixels, 1)
  fails("canvas:attach: drawing only works inside rt.draw", g.canvas().attach, g.canvas())
  fails("unknown field 'blanc' (did you mean 'blank'?)", function() return g.canvas().blanc end)
end)

test("options are fields, and a wrong value changes nothing", function()
  local lights = g.lights { ambient = "#123" }
  local lamp = lights:add { x = 5 }
  check.equal(list(lights.ambient, lamp.x, lamp.radius), "#123 5 200")
  lamp.radius = 30
  fails("light: 'radius' must be a number, not the string 'far'", function() lamp.radius = "far" end)
  check.equal(lamp.radius, 30)
  lamp.radius = nil
  check.equal(lamp.radius, 200)
  fails("unknown field 'raduis' (did you mean 'radius'?)", function() lamp.raduis = 1 end)
  fails("unknown option 'colour' (did you mean 'color'?)", lights.add, lights, { colour = "#fff" })
  fails("'world' must be a world from rt.physics.world", g.lights, { world = {} })
  fails("'draw' can only be read", function() lights.draw = 1 end)
  fails("'colors' must be a list of 2 to 8 colours", g.gradient, { colors = { "#fff" } })
end)

test("a mesh names what is wrong with it", function()
  local three = { { 0, 0 }, { 1, 0 }, { 0, 1 } }
  fails("'vertices' must be a list, not nil", g.mesh, {})
  fails("three items for each triangle, and has 2", g.mesh, { vertices = three, indices = { 1, 2 } })
  fails("'indices' must be from 1 to 3, not 0", g.mesh, { vertices = three, indices = { 0, 1, 2 } })
  fails("vertex 2 has no 'y'", g.mesh, { vertices = { { 0, 0 }, { 1 }, { 0, 1 } } })
  fails("'vertices[1]' must be {x, y, u, v, color}, not 0", g.mesh, { vertices = { 0, 0, 0 } })
  fails("'image' must be an image, a canvas or pixels", g.mesh, { vertices = three, image = "a" })
end)

test("a shader's uniforms are checked by name and type, with no OpenGL", function()
  local shader = g.shader("data/uniforms.glsl", { radius = 2 })
  check.equal(list(shader.radius, g.shader("data/uniforms.glsl").radius), "2 0")
  local function set(name, value) shader[name] = value end
  fails("uniforms.glsl: unknown uniform 'raduis' (did you mean 'radius'?)", set, "raduis", 1)
  fails("unknown uniform 'commented'", set, "commented", 1)
  fails("'radius' must be a number (it is a float), not the string '4'", set, "radius", "4")
  fails("'centre' must be a list of 2 numbers (it is a vec2)", set, "centre", { 1, 2, 3 })
  fails("'steps' must be a whole number, not 1.5", set, "steps", 1.5)
  fails("'weights' must be a list of up to 2 float", set, "weights", { 1, 2, 3 })
  fails("'other' must be an image, a canvas or pixels, not 1", set, "other", 1)
  check.equal(shader.radius, 2)
end)

test("a turned camera's points go there and back", function()
  local camera = g.camera { x = 500, y = 500, zoom = 2, angle = math.pi / 2, viewport = { 100, 0, 400, 200 } }
  local x, y = camera:to_screen(510, 500)
  check.near(x, 300, 1e-9)
  check.near(y, 80, 1e-9)
  x, y = camera:to_world(340, 100)
  check.near(x, 500, 1e-9)
  check.near(y, 520, 1e-9)
  check.equal(("%.0f %.0f %.0f %.0f"):format(camera:visible()), "450 400 100 200")
  camera.limits = { 0, 0, 1000, 550 }
  check.equal(("%.0f %.0f %.0f %.0f"):format(camera:visible()), "450 350 100 200")
end)

function rt.draw()
  test("canvases and shaders must be detached in order, and not drawn into themselves", function()
    local a, b, shader = g.canvas(8, 8), g.canvas(8, 8), g.shader("data/uniforms.glsl")
    fails("canvas:detach: it is not attached", a.detach, a)
    fails("shader:detach: it is not attached", shader.detach, shader)
    a:attach()
    fails("canvas:attach: it is attached already", a.attach, a)
    fails("canvas:draw: a canvas cannot be drawn into itself", a.draw, a, 0, 0)
    shader.other = a
    fails("a canvas cannot be drawn into itself", b.draw, b, 0, 0, { shader = shader })
    b:attach()
    fails("that was begun after it has not been finished", a.detach, a)
    b:detach()
    check.equal(a.blank, true)
    a:detach()
    check.equal(a.blank, false)
  end)

  test("each pop needs a push of its own", function()
    fails("rt.gfx.pop: there is no rt.gfx.push to match it", g.pop)
    g.push()
    g.mask(function() fails("since the canvas or mask was begun", g.pop) end)
    for _ = 2, 64 do g.push() end
    fails("64 transforms are pushed already; is an rt.gfx.pop missing?", g.push)
    for _ = 1, 64 do g.pop() end
  end)

  test("the options of a picture are checked", function()
    local canvas = g.canvas(8, 8)
    local function draw(options) canvas:draw(0, 0, options) end
    fails("unknown option 'flahs' (did you mean 'flash'?)", draw, { flahs = "#fff" })
    fails("unknown option 'scale_z'", draw, { scale_z = 1 })
    fails("unknown option 'border'", draw, { border = 1 })
    fails("each option needs a name", draw, { 1 })
    fails("'options' must be a table, not 1", draw, 1)
    fails("'angle' must be a number within ±1e12, not NaN", draw, { angle = 0 / 0 })
    fails("'scale' must be a number, not the string '2'", draw, { scale = "2" })
    fails("'alpha' must be from -1 to 2, not 255", draw, { alpha = 255 })
    fails("'shader' must be a shader from rt.gfx.shader", draw, { shader = "a.glsl" })
    fails("'border' must fit within 8 by 8 pixels", g.nine_slice, canvas, 0, 0, 9, 9, { border = 5 })
  end)

  check.done()
end
