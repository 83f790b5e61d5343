-- Drawing over several frames, and what goes wrong with a frame or a shader file as a whole.
local check = require "check"
local shell = require "shell"
local test = check.test

local NO_OPENGL = "__EGL_VENDOR_LIBRARY_FILENAMES=/dev/null"
local EFFECT = "vec4 effect(vec4 color, sampler2D image, vec2 uv, vec2 position) {\n  return %s;\n}\n"

-- Returns the result of a run, with the screenshot's `pixel` if it succeeded.
local function shoot(files, ticks, environment)
  local folder <close> = shell.folder(files)
  folder.environment = environment
  local result = folder:run("main.lua", "--headless", "--ticks", ticks, "--screenshot", "out.png")
  if result.status == 0 then result.pixel = select(3, shell.png(folder.path .. "/out.png")) end
  return result
end

test("a canvas keeps what every frame has drawn, also by way of one that is cleared", function()
  local result = shoot(
    [[
      rt.config{ width = 100, height = 30 }
      local g = rt.gfx
      local trail, scratch, dots, paintings = g.canvas(100, 10), g.canvas(100, 10), g.pixels(100, 1), 0
      function rt.update() dots:set(rt.tick, 0, "#00f") end
      function rt.draw()
        if trail.blank then paintings = paintings + 1 end
        scratch:attach() g.clear() g.rect(rt.tick * 10, 0, 5, 10, "#f00") scratch:detach()
        if rt.tick ~= 3 and rt.tick ~= 6 then trail:attach() scratch:draw(0, 0) trail:detach() end
        trail:draw(0, 0) scratch:draw(0, 10)
        if rt.tick % 3 == 0 then dots:draw(0, 20) end
        if rt.tick == 6 then print(paintings) end
      end
    ]],
    6
  )
  check.equal(result.out .. result.err, "1\n")
  local trail, scratch, dots = "", "", ""
  for i = 1, 7 do
    trail, scratch = trail .. result.pixel(i * 10, 5):sub(2, 2), scratch .. result.pixel(i * 10, 15):sub(2, 2)
    dots = dots .. result.pixel(i, 20):sub(6, 6)
  end
  check.equal(table.concat({ trail, scratch, dots }, " "), "ff0ff00 00000f0 ffffff0")
end)

test("canvases that are dropped stop counting, and too many that are held are refused", function()
  local source = [[
    local held = {}
    function rt.draw()
      local canvas = rt.gfx.canvas(8192, 8192)
      canvas:attach() canvas:detach()
      held[%s] = canvas
    end
  ]]
  check.equal(shell.headless(source:format("1"), "--ticks", "100").err, "")
  check.contains(
    shell.headless(source:format("rt.tick"), "--ticks", "100").err,
    "the game's 9 canvases and pixels take 2304 MiB; the limit is 2048"
  )
end)

test("what a frame leaves unfinished is an error at the line that began it", function()
  for code, message in pairs {
    ["g.push{ x = 1 }"] = "main.lua:3: rt.gfx.push: there is no rt.gfx.pop to match it",
    ["c:attach()"] = "main.lua:3: canvas:attach: the canvas is still attached at the end of rt.draw",
    ["c:attach() g.push()\nc:detach()"] = "main.lua:3: rt.gfx.push: there is no rt.gfx.pop",
    ["g.mask(function() c:attach() end)"] = "main.lua:3: canvas:attach: it is still attached when",
  } do
    local source = "local g, c = rt.gfx, rt.gfx.canvas()\nfunction rt.draw()\n" .. code .. "\n\nend"
    local result = shell.headless(source, "--ticks", "1")
    check.contains(result.err, message)
    check.equal(result.status, 1)
  end
end)

test("without OpenGL a game still plays, and a picture that needs it says what to install", function()
  local files = {
    ["main.lua"] = [[
      local shader = rt.gfx.shader("a.glsl")
      function rt.draw()
        rt.gfx.rounded_rect(0, 0, 50, 50, 9, "#f00")
        if rt.tick > 1 then shader:attach() end
      end
    ]],
    ["a.glsl"] = EFFECT:format("color"),
  }
  check.equal(shoot(files, 1, NO_OPENGL).pixel(25, 25), "#ff0000")
  local refused = shoot(files, 2, NO_OPENGL)
  check.contains(refused.err, "shaders need OpenGL 3.3 or OpenGL ES 3.0")
  check.contains(refused.err, "sudo apt install libegl1")
  check.equal(refused.status, 1)
  local folder <close> = shell.folder(files)
  folder.environment = NO_OPENGL
  check.equal(folder:run("main.lua", "--headless", "--ticks", "2").status, 0)
end)

test("a replay passes its checks at any frame rate, whatever rt.draw sets", function()
  local folder <close> = shell.folder {
    ["main.lua"] = [[
      local g = rt.gfx
      local game = { shader = g.shader("a.glsl"), canvas = g.canvas(9, 9), lights = g.lights(), pixels = g.pixels(9, 9) }
      game.lights.world = rt.physics.world{ gravity = { 0, 900 }, bounds = { 0, 0, 99, 99 } }
      for i = 1, 9 do game.lights.world:circle{ type = "dynamic", x = 10 + i * 7, y = i * 9, r = 5 } end
      function rt.update(dt)
        game.lights.world:step(dt)
        game.blank = game.canvas.blank
        game.pixels:set(rt.tick % 9, 0, rt.args[1] or "#fff")
      end
      function rt.draw()
        game.shader.frames = game.shader.frames + 1
        game.lights:add{ x = game.shader.frames }
        game.canvas:attach() game.pixels:draw(0, 0) game.canvas:detach()
        game.lights:draw()
      end
    ]],
    ["a.glsl"] = "uniform float frames;\n" .. EFFECT:format("color"),
  }
  folder.environment = NO_OPENGL
  check.equal(folder:run("main.lua", "--headless", "--ticks", "130", "--record", "a.replay").err, "")
  folder.environment = ""
  local again = folder:run("main.lua", "--headless", "--replay", "a.replay", "--fps", "7", "--screenshot", "a.png")
  check.equal(again.status .. again.err, "0")
  -- Pixels are game state, so other pixels are another game.
  folder.environment = NO_OPENGL
  folder:run("main.lua", "--headless", "--ticks", "130", "--record", "b.replay", "--", "#f00")
  local function last_check(name)
    return assert(shell.read(folder.path .. "/" .. name):match(".*check (%x+)"))
  end
  assert(last_check("a.replay") ~= last_check("b.replay"), "the pixels do not count")
end)

test("in pixel art, still pictures keep their distance under a lagging camera", function()
  -- Each tick's view is a row of the picture.
  local result = shoot({
    ["dot.png"] = require("png").of("w", 1),
    ["main.lua"] = [[
      rt.config{ width = 200, height = 60, pixel_art = true }
      local camera, dot, places = rt.gfx.camera{ x = 100, y = 30, lag = 0.4 }, rt.gfx.image("dot.png"), {}
      function rt.update() camera:follow(140, 30) places[rt.tick] = camera.x end
      function rt.draw()
        for row, x in ipairs(places) do
          rt.gfx.camera{ x = x, y = 30 }:attach()
          dot:draw(96, row) dot:draw(120.4, row)
        end
      end
    ]],
  }, 50)
  for row = 1, 50 do
    local found = {}
    for x = 0, 199 do
      if result.pixel(x, row) == "#ffffff" then found[#found + 1] = x end
    end
    check.equal(found[2] - found[1], 24, "row " .. row)
  end
end)

local USE_SHADER = "local s = rt.gfx.shader('fx/a.glsl') function rt.draw() s:attach() rt.gfx.rect(0, 0, 9, 9) end"

test("a shader's mistakes name its own file and line", function()
  local good = EFFECT:format("color")
  for source, message in pairs {
    ["uniform float radius;\n/* one\ntwo */\n" .. EFFECT:format("color * raduis")] = "^fx/a.glsl:5: .*raduis.*%(did you mean 'radius'%?%)",
    [EFFECT:format("Texel(image, uv)"):gsub("\n", "\r\n")] = "^fx/a.glsl:2: .*%(did you mean 'texture'%?%)",
    ["\nfloat a = 1;\n" .. good] = "^fx/a.glsl:2: ",
    [good .. "\nfloat b"] = "^fx/a.glsl:5: ",
    ["\nuniform flaot a;\n" .. good] = "fx/a.glsl:2: unknown type 'flaot' %(did you mean 'float'%?%)",
    ["uniform float a\n" .. good] = "fx/a.glsl:1: ';' is missing after 'a'",
    ["uniform float a = 1.0;\n" .. good] = "fx/a.glsl:1: a uniform cannot have a value here",
    ["extern float a;\n" .. good] = "fx/a.glsl:1: write 'uniform' for 'extern'",
    ["\n" .. good:gsub("}", "")] = "fx/a.glsl:2: this '{' is never closed",
    ["\n\nvoid main() {}"] = "fx/a.glsl:3: in place of main, define vec4 effect",
    [good:gsub("sampler2D", "Image")] = "fx/a.glsl:1: it must be declared as vec4 effect",
    ["uniform vec4 many[500];" .. good] = "fx/a.glsl:1: a shader may have 64 uniforms",
    [""] = "fx/a.glsl:1: the file must define vec4 effect",
  } do
    local result = shell.headless({ ["main.lua"] = USE_SHADER, ["fx/a.glsl"] = source }, "--ticks", "1")
    assert(result.status == 1 and result.err:find(message), source .. "\n" .. result.err)
  end
end)

test("a shader works as editors save it, and with its own version and precision", function()
  local source = "#version 300 es\nprecision mediump float;\n// Grün.\n#define GREEN \\\n  vec4(0, 1, 0, 1)\n"
    .. EFFECT:format("\u{a0}GREEN")
  local result = shoot({ ["main.lua"] = USE_SHADER, ["fx/a.glsl"] = "\u{feff}" .. source:gsub("\n", "\r\n") }, 1)
  check.equal(result.err, "")
  check.equal(result.pixel(4, 4), "#00ff00")
end)

check.done()
