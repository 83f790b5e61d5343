-- The software renderer places and filters a turned image as OpenGL does.
local check = require "check"
local png = require "png"
local shell = require "shell"

local folder <close> = shell.folder {
  ["a.png"] = png.of("rgbw k__r w_gb", 3),
  ["main.lua"] = [[
    rt.config{ width = 200, height = 100 }
    local image = rt.gfx.image("a.png")
    function rt.draw()
      rt.gfx.clear("#808080")
      image:draw(100, 40, { angle = 2, scale = 900, alpha = 0.2 })
      image:draw(20.3, 10.6, { angle = 0.3 })
      image:draw(60.5, 20, { angle = 1, scale = 8, flip_x = true, color = "#ffc080" })
      image:draw(150, 60.25, { angle = -2.5, scale_x = 5, scale_y = 0.8, region = { 3, 0, 9, 6 } })
      image:draw(190, 90, { angle = 0.01, scale = 2, blend = "multiply" })
    end]],
}

local function paint(driver)
  -- The graphics driver does not free all that it takes.
  folder.environment = "ASAN_OPTIONS=detect_leaks=0 SDL_RENDER_DRIVER=" .. driver
  check.equal(folder:run("main.lua", "--headless", "--ticks", "0", "--screenshot", driver .. ".png").err, "")
  return (select(3, shell.png(folder.path .. "/" .. driver .. ".png")))
end

check.test("no pixel differs by more than rounding", function()
  local software, opengl, widest = paint("software"), paint("opengl"), 0
  for i = 0, 200 * 100 - 1 do
    local a, b = software(i % 200, i // 200), opengl(i % 200, i // 200)
    for at = 2, 6, 2 do
      widest = math.max(widest, math.abs(tonumber(a:sub(at, at + 1), 16) - tonumber(b:sub(at, at + 1), 16)))
    end
  end
  check.near(widest, 0, 8)
end)

check.done()
