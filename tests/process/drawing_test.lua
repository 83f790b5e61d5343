local check = require "check"
local shell = require "shell"
local test = check.test

-- Paints `body` on a white canvas of 200 by 100.
local function paint(body, config)
  local folder <close> = shell.folder(
    string.format(
      "rt.config{ width = 200, height = 100, %s } local g = rt.gfx function rt.draw() g.clear('#fff') %s end",
      config or "",
      body
    )
  )
  local result = folder:run("main.lua", "--headless", "--ticks", "1", "--screenshot", "a.png")
  check.equal(result.err, "")
  local width, height, pixel = shell.png(folder.path .. "/a.png")
  check.equal(width .. "x" .. height, "200x100")
  return pixel
end

-- The box around all that is not white, and how much black ink that is, in pixels.
local function ink(pixel)
  local box = { left = math.huge, top = math.huge, right = 0, bottom = 0, area = 0, greys = 0 }
  for y = 0, 99 do
    for x = 0, 199 do
      local darkness = 1 - tonumber(pixel(x, y):sub(2, 3), 16) / 255
      if darkness > 0.02 then
        box.left, box.right = math.min(box.left, x), math.max(box.right, x + 1)
        box.top, box.bottom = math.min(box.top, y), math.max(box.bottom, y + 1)
        box.area, box.greys = box.area + darkness, box.greys + (darkness < 0.98 and 1 or 0)
      end
    end
  end
  box.text = table.concat({ box.left, box.top, box.right, box.bottom }, " ")
  return box
end

test("rectangles cover whole pixels, in order, in every form of colour", function()
  check.equal(ink(paint("g.rect(10, 20, 30, 40, '#000')")).text, "10 20 40 60")
  local pixel = paint [[
    g.rect(0, 0, 50, 50, '#123456') g.rect(10, 0, 9, 9, '#f0a') g.rect(20, 0, 9, 9, { 0.2, 0.4, 1 })
    g.rect(60, 0, 9, 9, '#00000080') g.rect(70, 0, 20, 20, '#000', 2)
  ]]
  check.equal(pixel(0, 0) .. pixel(10, 0) .. pixel(20, 0), "#123456#ff00aa#3366ff")
  check.near(tonumber(pixel(60, 0):sub(2, 3), 16), 127, 1)
  check.equal(pixel(71, 10) .. pixel(72, 10) .. pixel(88, 10), "#000000#ffffff#000000")
end)

test("circles, rings and lines have their true area, at any size", function()
  local disc = ink(paint("g.circle(100, 50, 30, '#000')"))
  check.equal(disc.text, "70 20 130 80")
  check.near(disc.area, math.pi * 900, 10)
  check.near(ink(paint("g.circle(100, 50, 30, '#000', 3)")).area, math.pi * (900 - 729), 10)
  check.near(ink(paint("g.circle(100, 1e6 + 50, 1e6, '#000')")).area, 200 * 50, 10)
  check.near(ink(paint("g.line(20, 20, 100, 80, '#000', 2)")).area, 200, 5)
  check.near(ink(paint("g.line(0, 10, 200, 30, '#000')")).area, 201, 5)
  check.equal(ink(paint("g.line(-1e12, 50, 1e12, 50, '#000', 4)")).text, "0 48 200 52")
  check.equal(ink(paint("g.rect(30 - 1e12, 10, 1e12, 1e12, '#000')")).text, "0 10 30 100")
end)

test("polygons have their true area, concave or huge, in either winding", function()
  local arrow = ink(paint("g.polygon({ 10, 10, 90, 50, 10, 90, 40, 50 }, '#000')"))
  check.near(arrow.area, 2000, 5)
  check.equal(ink(paint("g.polygon({ 40, 50, 10, 90, 90, 50, 10, 10 }, '#000')")).area, arrow.area)
  check.near(ink(paint("g.polygon({ -1e9, -1e9, 1e9, 1e9, -1e9, 1e9 }, '#000')")).area, 5000, 5)
  local outline = ink(paint("g.polygon({ 10, 10, 90, 10, 90, 50, 10, 50 }, '#000', 4)"))
  check.equal(outline.text, "8 8 92 52")
  check.near(outline.area, 240 * 4, 5)
end)

test("pixel art has no smoothed edges", function()
  local shapes = "g.circle(100, 50, 30.3, '#000') g.line(0, 0, 50, 90, '#000')"
  assert(ink(paint(shapes)).greys > 0)
  check.equal(ink(paint(shapes, "pixel_art = true")).greys, 0)
end)

test("text needs no font file, hangs from its top left, aligns and wraps", function()
  local function text(s, options)
    return ink(
      paint(
        string.format("g.text('%s', 100, 10, { color = '#000', size = 20, %s })", s, options or "")
      )
    )
  end
  local left = text("Hello")
  check.near(left.left, 101, 2)
  check.near(left.top, 14, 3)
  check.near(text("Hello", "align = 'right'").right, 100, 2)
  local centred = text("Hello", "align = 'center'")
  check.near((centred.left + centred.right) / 2, 100, 2)
  check.equal(text("Hello Hello", "width = 80").text, text("Hello\\nHello").text)
  check.equal(text("Hello\\nHello").bottom, left.bottom + 25)
end)

test("Chinese shows as its own glyphs, not as boxes", function()
  local one = ink(paint("g.text('一', 0, 0, { color = '#000', size = 40 })"))
  assert(one.right - one.left > 30 and one.bottom - one.top < 10, one.text)
end)

test("a frame with more glyphs and discs than the atlas holds is still right", function()
  local last =
    "g.rect(0, 0, 200, 100, '#fff') g.circle(50, 50, 20, '#000') g.text('End', 100, 20, { color = '#000' })"
  local crowd =
    "for i = 1, 128 do g.circle(50, 50, i) g.text('End\\xff', 0, 0, { size = i * 3 }) end "
  check.equal(ink(paint(crowd .. last)).area, ink(paint(last)).area)
end)

check.done()
