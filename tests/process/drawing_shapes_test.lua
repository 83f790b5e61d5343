-- Shapes, images and transforms in both renderers: against values that can be worked out, and
-- against each other.
local check = require "check"
local scenes = require "scenes"

local PI = math.pi

local function test_each_renderer(name, body)
  for _, driver in ipairs { "software", "opengl" } do
    scenes.test(name .. " (" .. driver .. ")", function()
      body(function(...)
        return scenes.paint_with({ driver = driver }, ...)
      end, driver)
    end)
  end
end

-- Each is code, its area, and its bounds.
local SHAPES = {
  { "g.circle(50, 50, 30, K)", PI * 900, "20 20 80 80" },
  { "g.circle(50, 50, 30, K, 3)", PI * (900 - 729), "20 20 80 80" },
  { "g.circle(50, 1e6 + 50, 1e6, K)", 5000, "0 50 100 100" },
  { "g.rounded_rect(10, 20, 80, 50, 12, K)", 4000 - (4 - PI) * 144, "10 20 90 70" },
  { "g.rounded_rect(10, 20, 80, 50, 99, K)", 30 * 50 + PI * 625, "10 20 90 70" },
  { "g.rounded_rect(10, 20, 80, 50, 12, K, 4)", 4000 - 72 * 42 - (4 - PI) * (144 - 64), "10 20 90 70" },
  { "g.rounded_rect(10, 10, 1e9, 1e9, 20, K)", 8100 - (1 - PI / 4) * 400, "10 10 100 100" },
  { "g.ellipse(50, 50, 40, 20, K)", PI * 800, "10 30 90 70" },
  -- A band of one thickness all round: the perimeter, 193.77, times that, less a disc of it.
  { "g.ellipse(50, 50, 40, 20, K, 5)", 193.77 * 5 - PI * 25, "10 30 90 70" },
  { "g.arc(50, 50, 40, 0, math.pi / 2, K)", PI * 400, "50 50 90 90" },
  { "g.arc(50, 50, 40, 0, -math.pi, K, 10)", PI * 350, "10 10 90 50" },
  { "g.arc(50, 50, 40, 1, 99, K)", PI * 1600, "10 10 90 90" },
  { "g.line(10, 20, 90, 80, K, 2)", 200 },
  { "g.polyline({ 20, 20, 80, 20, 80, 80 }, K, 10)", 1200 - 25 + PI * 25 * 1.25, "15 15 85 85" },
  { "g.polyline({ 20, 50, 80, 50, 80, 50, 40, 50 }, K, 10)", 600 + PI * 25, "15 45 85 55" },
  { "g.polyline({ 50, 50 }, K, 20)", PI * 100, "40 40 60 60" },
  { "g.polygon({ 10, 10, 90, 30, 60, 90 }, K)", 2700 },
  { "g.polygon({ 10, 10, 90, 50, 10, 90, 40, 50 }, K)", 2000 },
  { "g.push{ x = 50, y = 50, angle = 0.5 } g.rect(-30, -10, 60, 20, K) g.pop()", 1200 },
  { "g.push{ x = 50, y = 50, angle = 0.5 } g.rect(-30, -10, 60, 20, K, 2) g.pop()", 1200 - 56 * 16 },
  { "g.push{ x = 50, y = 50, scale = 2, scale_x = 2 } g.circle(0, 0, 10, K) g.pop()", PI * 800, "10 30 90 70" },
  { "g.push{ x = 60, scale_x = -1 } g.rect(10, 20, 30, 40, K) g.pop()", 1200, "20 20 50 60" },
}

test_each_renderer("shapes have their true area and place", function(paint)
  local bodies = {}
  for i, shape in ipairs(SHAPES) do
    bodies[i] = "local K = '#000' " .. shape[1]
  end
  for i, picture in ipairs { paint(table.unpack(bodies)) } do
    local code, expected, bounds = table.unpack(SHAPES[i])
    local area, _, found = picture:ink()
    check.near(area, expected, 8, code)
    check.equal(bounds and found, bounds, code)
  end
end)

test_each_renderer("a size of zero or less draws nothing", function(paint)
  local picture = paint [[
    local K = "#000"
    g.rect(50, 50, -1, 20, K) g.rect(50, 50, -20, -20, K, 2) g.rect(10, 10, 20, 20, K, -1)
    g.circle(50, 50, -0.01, K) g.circle(50, 50, -20, K, 2) g.circle(50, 50, 20, K, 0)
    g.rounded_rect(50, 50, -20, 20, 4, K) g.ellipse(50, 50, 20, -20, K) g.ellipse(50, 50, -20, -20, K)
    g.arc(50, 50, -20, 0, 1, K) g.arc(50, 50, 20, 1, 1, K) g.line(0, 0, 90, 90, K, -1)
    g.polyline({ 0, 0, 90, 90 }, K, -1) g.polyline({}, K) g.polygon({ 0, 0, 90, 0, 0, 90 }, K, -1)
    g.nine_slice(quarters, 50, 50, -20, 20)
    quarters:draw(50, 50, { region = { 0, 0, -1, 2 } }) g.text("text", 50, 50, { color = K, width = -0.5 })
    g.push{ x = 50, y = 50, scale = 0 } g.circle(0, 0, 20, K) g.polyline({ 0, 0, 9, 9 }, K) quarters:draw(0, 0) g.pop()
    g.clip(50, 50, -1, 10) g.rect(0, 0, 100, 100, K)
  ]]
  check.equal(picture:ink(), 0)
end)

test_each_renderer("translucent lines are not darker where they meet or cross", function(paint)
  local picture = paint "g.polyline({ 10, 10, 90, 90, 90, 10, 10, 90 }, '#0008', 12)"
  picture:shows(30, 30, "#777777", 50, 50, "#777777", 88, 86, "#777777", 50, 20, "#ffffff")
end)

test_each_renderer("transforms nest, inside and outside a camera", function(paint)
  local nested, turned = paint(
    [[
      g.push{ x = 50, y = 10, angle = math.pi / 2 } g.push{ x = 10, scale = 2 }
      quarters:draw(0, 0)
      g.pop() g.rect(60, 0, 10, 10, "#0ff") g.pop() g.rect(0, 0, 5, 5, "#f0f")
    ]],
    [[
      local camera = g.camera{ x = 1000, y = 2000, zoom = 2, angle = math.pi / 2 }
      g.push{ x = 50 - g.size() / 2, y = 50 - select(2, g.size()) / 2 }
      camera:attach() g.rect(1010, 1995, 10, 10, "#f00")
      g.push{ x = 1000, y = 2010 } g.rect(-5, 0, 10, 10, "#00f") g.pop()
      camera:detach() g.pop()
    ]]
  )
  nested:shows(40, 30, "#ff0000", 40, 50, "#00ff00", 20, 30, "#0000ff", 20, 50, "#000000")
  nested:shows(45, 75, "#00ffff", 2, 2, "#ff00ff")
  -- The camera turns clockwise, so what is to its right shows above the middle.
  turned:shows(50, 20, "#ff0000", 80, 50, "#0000ff", 50, 50, "#ffffff")
end)

test_each_renderer("a nine-slice keeps its corners, at any size", function(paint)
  local stretched, scaled, small = paint(
    "g.nine_slice(g.image('frame.png'), 10, 20, 80, 60, { border = 4 })",
    "g.nine_slice(g.image('frame.png'), 10, 20, 80, 60, { scale = 2 })",
    "g.nine_slice(g.image('frame.png'), 10, 20, 4, 60, { border = 4 })"
  )
  stretched:shows(13, 23, "#ff0000", 15, 23, "#00ff00", 85, 23, "#00ff00", 86, 76, "#ff0000")
  stretched:shows(13, 50, "#0000ff", 15, 50, "#000000", 90, 50, "#ffffff", 89, 79, "#ff0000")
  scaled:shows(16, 26, "#ff0000", 20, 26, "#00ff00", 83, 73, "#ff0000", 90, 50, "#ffffff")
  small:shows(10, 50, "#0000ff", 13, 50, "#0000ff", 14, 50, "#ffffff")
end)
scenes.files["frame.png"] = require("png").of("rgr bkb rgr", 4)

local MIXED = {
  [[
    g.rect(5.4, 5.6, 30, 20, "#f008") g.circle(30, 30, 18, "#0a08") g.circle(70, 25, 20, "#00f", 2)
    g.line(5, 60, 95, 75, "#000", 3) g.line(5, 55, 95, 55, "#80f") g.rounded_rect(5, 80, 90, 15, 6, "#f80", 2)
  ]],
  [[
    g.clear("#808080")
    for i, blend in ipairs { "alpha", "add", "multiply" } do
      g.blend(blend)
      holed:draw(i * 25, 5, { alpha = 0.5, color = "#ff8" }) quarters:draw(i * 25 + 0.4, 30, { flip_x = true })
      g.polygon({ i * 25, 60, i * 25 + 20, 70, i * 25 - 10, 95 }, "#0080ff80")
    end
  ]],
  [[
    g.text("Wave 12", 5, 5, { color = "#000", size = 20 })
    g.text("Hit!", 5, 40, { color = "#f80", size = 30, outline = "#000" })
  ]],
}

for _, pixel_art in ipairs { false, true } do
  scenes.test("the renderers agree" .. (pixel_art and ", in pixel art" or ""), function()
    local in_software = { scenes.paint_with({ driver = "software", pixel_art = pixel_art }, table.unpack(MIXED)) }
    for _, driver in ipairs { "opengl", "opengles2", "card" } do
      local pictures = { scenes.paint_with({ driver = driver, pixel_art = pixel_art }, table.unpack(MIXED)) }
      for i, picture in ipairs(pictures) do
        assert(picture:ink() > 200, "nothing was drawn")
        -- They sample a slanting edge differently.
        check.near(picture:differences(in_software[i], 40), 0, pixel_art and 12 or 0, driver .. " " .. i)
        check.near(picture:differences(in_software[i], 4), 0, 300, driver .. " " .. i)
      end
    end
  end)
end

scenes.test("edges are smooth, except in pixel art", function()
  local shapes = {
    "g.circle(50, 50, 30.3, '#000')",
    "g.polygon({ 10, 10, 90, 30, 60, 90 }, '#000')",
    "g.push{ x = 50, angle = 0.5 } g.rect(0, 0, 40, 40, '#000') g.pop()",
    "quarters:draw(50, 5, { angle = 0.5, scale = 2, color = '#000' })",
  }
  for i, picture in ipairs { scenes.paint(table.unpack(shapes)) } do
    assert(select(2, picture:ink()) > 100, shapes[i])
  end
  for i, picture in ipairs { scenes.paint_with({ driver = "opengl", pixel_art = true }, table.unpack(shapes)) } do
    check.equal(select(2, picture:ink()), 0, shapes[i])
  end
end)

scenes.test("tiles have no seams under a turned camera, and a frame takes nothing from the next", function()
  local tiles, enlarged = scenes.paint(
    [[
      local camera = g.camera{ angle = 0.3, x = 0, y = 0, zoom = 1.3 }
      g.push{ x = 50 - g.size() / 2, y = 50 - select(2, g.size()) / 2 } camera:attach()
      for i = 0, 195 do quarters:draw(i % 14 * 10 - 70, i // 14 * 10 - 70, { region = { 10, 10, 10, 10 } }) end
      camera:detach() g.pop()
    ]],
    "quarters:draw(10, 10, { region = { 0, 0, 10, 10 }, scale = 8 })"
  )
  check.equal(tiles:ink(), 100 * 100)
  enlarged:shows(89, 89, "#ff0000", 89, 50, "#ff0000", 90, 50, "#ffffff")
end)

scenes.test("a run of turned sprites looks as each does alone", function()
  local sprites = [[
    for i = 1, 24 do
      quarters:draw(i % 5 * 20 + 8, i // 5 * 20 + 8, { angle = i % 7 * math.pi / 6, scale = 0.6, alpha = 1 - i / 40,
        region = i > 12 and { i // 18 * 10, 0, 10, 20 } or nil, flash = i == 4 and "#ff0" })
      BETWEEN
    end
  ]]
  local run, alone = scenes.paint(sprites:gsub("BETWEEN", ""), (sprites:gsub("BETWEEN", "g.rect(0, 0, 1, 1)")))
  assert(run:ink() > 500, "nothing was drawn")
  check.equal(run:differences(alone, 2), 0)
end)

scenes.done()
