-- Shaders, canvases, pixels and lights under live edits and rewinds, in a real window.
local check = require "check"
local display = require "display"
local shell = require "shell"
local test, xdotool, await_pixels = check.test, display.xdotool, display.await_pixels

local EFFECT = "vec4 effect(vec4 color, sampler2D image, vec2 uv, vec2 position) {\n  return %s;\n}\n"
local CONFIG = 'rt.config{ title = "Live", width = 400, height = 300 } local g = rt.gfx\n'

test("a software window starts OpenGL when an edit needs it, and a shader reloads", function()
  local game <close> = display.open({
    ["a.glsl"] = "uniform float level;\n" .. EFFECT:format("vec4(0, level, 0, 1)"),
    ["main.lua"] = CONFIG .. [[
      local shader = g.shader("a.glsl")
      shader.level = 1
      function rt.update() shader.level = shader.level end
      function rt.draw() --[=[ shader:attach() ]=] g.rect(0, 0, 50, 50, "#f00") print("=" .. rt.tick, 0) end
    ]],
  }, "Live", "software")
  await_pixels(game, 9, 9, "#ff0000")
  game:edit("--[=[ shader:attach() ]=]", "shader:attach()")
  await_pixels(game, 9, 9, "#00ff00")
  game:edit("level = 1", "level = 0.6")
  game:edit("a.glsl", "0, level, 0", "0, 0, level")
  await_pixels(game, 9, 9, "#000099")

  -- A mistake keeps the last good shader, with its uniforms.
  local report = game:edit("a.glsl", "float level", "float levle")
  check.contains(report, "a.glsl:3: ")
  game:advance(3)
  await_pixels(game, 9, 9, "#000099")
  game:edit("a.glsl", "float levle", "float level", "0, 0, level", "level, 0, 0")
  await_pixels(game, 9, 9, "#990000")
end)

test("a shader that has never compiled pauses the game until it does", function()
  local game <close> = display.open({
    ["a.glsl"] = EFFECT:format("first"),
    ["main.lua"] = CONFIG .. 'local s = g.shader("a.glsl") function rt.draw() if rt.tick > 9 then s:attach() end\n'
      .. 'g.rect(0, 0, 50, 50) print("=" .. rt.tick, 0) end',
  }, "Live", "opengles2")
  check.contains(game:await("a.glsl:2: "), "first")
  game:change("a.glsl", "first", "second")
  check.contains(game:await("a.glsl:2: "), "second")
  game:edit("a.glsl", "second", "vec4(0, 0, 1, 1)")
  await_pixels(game, 9, 9, "#0000ff")
end)

local SCENE = CONFIG .. [[
  local asked, unasked, paintings = g.canvas(20, 20), g.canvas(20, 20), 0
  local pixels = g.pixels(2, 1)
  pixels:set(0, 0, "#f00")
  local lights = g.lights{ ambient = "#fff" }
  lights:add{ x = 160, y = 10, radius = 10, falloff = 0, color = "#100000" }
  local mesh = g.mesh{ vertices = { { 0, 0 }, { 20, 0 }, { 0, 20 } } }
  function rt.update() if rt.tick == 5 then pixels:set(1, 0, "#0f0") end end
  function rt.draw()
    if asked.blank then asked:attach() g.rect(0, 0, 20, 20, "#ff000080") asked:detach() end
    if rt.tick >= 5 and paintings == 0 then paintings = 1 unasked:attach() g.clear("#00f") unasked:detach() end
    asked:draw(0, 0) unasked:draw(30, 0) pixels:draw(60, 0, { scale = 20, smooth = false }) mesh:draw(110, 0)
    g.rect(150, 0, 50, 20, "#808080") lights:draw()
    print("=" .. rt.tick, 0)
  end
]]

for _, renderer in ipairs { "software", "opengl" } do
  test("edits and rewinds reach canvases, pixels, meshes and lights (" .. renderer .. ")", function()
    local game <close> = display.open(SCENE, "Live", renderer)
    game:advance(10)
    await_pixels(game, 9, 9, "#800000", 39, 9, "#0000ff", 69, 9, "#ff0000", 89, 9, "#00ff00", 160, 9, "#888080")

    -- A canvas is painted afresh if the game asks, and kept if not. What play has set stays.
    game:edit("#ff000080", "#00ff0080", '"#100000"', '"#001000"', "{ 20, 0 }", "{ 39, 0 }")
    await_pixels(game, 9, 9, "#008000", 39, 9, "#0000ff", 89, 9, "#00ff00", 160, 9, "#808880", 140, 1, "#ffffff")
    game:edit("  local mesh", '  lights:add{ x = 190, y = 10, radius = 9, falloff = 0, color = "#000010" }\n  local mesh')
    await_pixels(game, 160, 9, "#808880", 190, 9, "#808088")

    xdotool("key F6 Home")
    await_pixels(game, 9, 9, "#008000", 39, 9, "#000000", 69, 9, "#ff0000", 89, 9, "#000000")
    xdotool("key F6")
    await_pixels(game, 9, 9, "#008000", 39, 9, "#0000ff", 89, 9, "#00ff00")

    game:edit('0, 0, "#f00"', '0, 0, "#ff0"')
    await_pixels(game, 69, 9, "#ffff00")
    game:redo()
    await_pixels(game, 9, 9, "#008000", 69, 9, "#ffff00", 89, 9, "#00ff00")

    xdotool("key F12")
    game:await("saved screenshot-1.png")
    check.equal(select(3, shell.png(game:path("screenshot-1.png")))(9, 9), "#008000")
  end)
end

display.close()
check.done()
