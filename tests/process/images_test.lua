local check = require "check"
local live = require "live"
local png = require "png"
local shell = require "shell"
local test = check.test

local LETTERS =
  { ["#ff0000"] = "r", ["#00ff00"] = "g", ["#0000ff"] = "b", ["#000000"] = "k", ["#ffffff"] = "." }
local FLAG = png.of("rgb k__", 10)

-- Paints `body` on a white canvas of 80 by 60, with `flag` as a picture of 30 by 20.
local function paint(body, files)
  files = files or {}
  files["flag.png"] = FLAG
  files["main.lua"] = "rt.config{ width = 80, height = 60 } local g = rt.gfx local flag = g.image('flag.png') "
    .. ("function rt.draw() g.clear('#fff') %s end"):format(body)
  local folder <close> = shell.folder(files)
  local result = folder:run("main.lua", "--headless", "--ticks", "1", "--screenshot", "a.png")
  check.equal(result.err, "")
  return select(3, shell.png(folder.path .. "/a.png"))
end

-- The squares of 10 pixels at the top left, as letters. `reach` is how far from its middle each must
-- have one colour.
local function squares(pixel, columns, rows, reach)
  local words = {}
  for row = 0, rows - 1 do
    local word = ""
    for column = 0, columns - 1 do
      local x, y, far = column * 10 + 4, row * 10 + 4, reach or 4
      local color = pixel(x - far, y - far)
      word = word .. (color == pixel(x + far + 1, y + far + 1) and LETTERS[color] or "?")
    end
    words[#words + 1] = word
  end
  return table.concat(words, " ")
end

test("an image hangs from its top left, and flips where it lies", function()
  check.equal(squares(paint("flag:draw(10, 0)"), 4, 3), ".rgb .k.. ....")
  check.equal(squares(paint("flag:draw(10, 0, { flip_x = true })"), 4, 2), ".bgr ...k")
  check.equal(squares(paint("flag:draw(10, 0, { flip_y = true })"), 4, 2), ".k.. .rgb")
  check.equal(squares(paint("flag:draw(-10, -10)"), 3, 2), "... ...")
end)

test("it turns and scales about its pivot", function()
  check.equal(squares(paint("flag:draw(20, 0, { angle = math.pi / 2 })"), 3, 3), "kr. .g. .b.")
  local half_turn = "flag:draw(15, 10, { angle = math.pi, pivot_x = 15, pivot_y = 10 })"
  check.equal(squares(paint(half_turn), 3, 2), "..k bgr")
  check.equal(
    squares(paint("flag:draw(0, 0, { scale = 2, scale_y = 0.5 })"), 7, 2, 2),
    "rrggbb. kk....."
  )
  check.equal(squares(paint("flag:draw(30, 0, { scale_x = -1 })"), 3, 2), "bgr ..k")
  local tilted = paint("flag:draw(40, 30, { angle = math.pi / 4, pivot_x = 15, pivot_y = 5 })")
  check.equal(tilted(33, 23) .. tilted(40, 30) .. tilted(47, 37), "#ff0000#00ff00#0000ff")
end)

test("an image enlarged a million times shows the part that is on the canvas", function()
  for _, options in ipairs { "scale = 300", "scale = 1e6", "scale = 1e6, angle = 1" } do
    local pixel = paint("flag:draw(40, 30, { pivot_x = 15.5, pivot_y = 5.5, " .. options .. " })")
    check.equal(squares(pixel, 8, 1), "gggggggg", options)
  end
end)

test("tint, alpha and blends", function()
  local function color(options, x)
    return paint("g.clear('#808080') flag:draw(0, 0, { " .. options .. " })")(x or 5, 5)
  end
  check.equal(color("color = '#40ffff'"), "#400000")
  check.near(tonumber(color("alpha = 0.5"):sub(2, 3), 16), 191, 1)
  check.equal(color("blend = 'add'"), "#ff8080")
  check.equal(color("blend = 'multiply'"), "#800000")
  local shade =
    paint("g.clear('#808080') g.blend('multiply') flag:draw(0, 0) g.circle(60, 30, 9, '#0f0')")
  check.equal(shade(15, 10) .. shade(52, 22), "#808080#808080", "what is clear changes nothing")
  check.equal(shade(60, 30), "#008000")
end)

test("regions, and sheets with margins", function()
  check.equal(squares(paint("flag:draw(0, 0, { region = { 10, 0, 20, 10 } })"), 3, 2), "gb. ...")
  local sheet = { ["s.png"] = png.of("kkkkk krkgk kkkkk kbkwk", 10) }
  local body =
    "local s = g.sheet('s.png', 10, 10, { margin = 10, spacing = 10 }) for i = 1, s.count do s:draw(i, i * 10, 0) end"
  check.equal(squares(paint(body, sheet), 6, 1), ".rgb..")
end)

test("every kind of PNG shows as netpbm reads it", function()
  local sources = {
    bits = "pbmmake -g 8 2",
    few = "pgmramp -lr 8 2 | pnmdepth 3",
    grey = "pgmramp -lr 8 2",
    deep = "pgmramp -lr 8 2 | pnmdepth 65535",
    color = "pgmramp -lr 8 2 | pgmtoppm red-blue",
    deep_color = "pgmramp -lr 8 2 | pgmtoppm red-blue | pnmdepth 65535",
  }
  local folder <close> = shell.folder {}
  local files, kinds, script = {}, {}, "cd " .. shell.quote(folder.path) .. " && exec 2>/dev/null && pbmmake -g 8 2 | pnmdepth 255 >mask"
  for name, source in pairs(sources) do
    local clear = name:find("color") and "-transparent=red" or "-transparent=black"
    local alpha = name ~= "bits" and name ~= "few" and "-force -alpha=mask" or nil -- Alpha needs eight bits.
    for _, flags in ipairs { "-interlace", "-force", clear, "-force " .. clear, alpha } do
      kinds[#kinds + 1] = name .. " " .. flags
      script = script .. (" && %s | pnmtopng %s >%d.png"):format(source, flags, #kinds)
      script = script .. (" && pngtopnm -mix -background=white %d.png | ppmtoppm | pnmdepth 255 >%d.ppm"):format(#kinds, #kinds)
    end
  end
  shell.must(script)
  for i = 1, #kinds do
    files[i .. ".png"] = shell.read(("%s/%d.png"):format(folder.path, i))
  end
  local pixel = paint(("for i = 1, %d do g.image(i .. '.png'):draw(0, i * 2 - 2) end"):format(#kinds), files)
  for i, kind in ipairs(kinds) do
    local expected = shell.read(("%s/%d.ppm"):format(folder.path, i)):sub(-8 * 2 * 3)
    for at = 0, #expected - 1 do
      local channel = tonumber(pixel(at // 3 % 8, i * 2 - 2 + at // 24):sub(2 + at % 3 * 2, 3 + at % 3 * 2), 16)
      check.near(channel, expected:byte(at + 1), 1, kind)
    end
  end
end)

test("a translucent outline is as dark at its corners as along its edges", function()
  local pixel = paint("g.polygon({ 10, 10, 70, 10, 70, 10, 70, 50, 40, 25, 10, 50 }, '#00000080', 8)")
  check.near(tonumber(pixel(40, 10):sub(2, 3), 16), 127, 1)
  for _, at in ipairs { { 10, 10 }, { 12, 12 }, { 8, 8 }, { 69, 10 }, { 40, 25 }, { 69, 49 }, { 10, 30 } } do
    check.equal(pixel(at[1], at[2]), pixel(40, 10), table.concat(at, ", "))
  end
  check.equal(pixel(20, 20) .. pixel(40, 17) .. pixel(40, 45) .. pixel(6, 6), ("#ffffff"):rep(4))
end)

test("a JPEG loads", function()
  local jpeg = shell.capture("ppmmake '#0000ff' 16 16 | pnmtojpeg -quality 100")
  local color = paint("g.image('a.jpg'):draw(0, 0)", { ["a.jpg"] = jpeg })(8, 8)
  check.near(tonumber(color:sub(2), 16), 0xff, 2)
end)

test("a clip holds everything, and clear fills only it", function()
  local body = "g.clip(10, 0, 10, 20) g.clear('#00f') flag:draw(0, 0) g.circle(0, 30, 9, '#000')"
  check.equal(squares(paint(body), 3, 3), ".g. .b. ...")
  check.equal(
    squares(paint("g.clip(5, 5, 0.1, 0.1) flag:draw(0, 0) g.clip() flag:draw(0, 20)"), 3, 3),
    "... ... rgb"
  )
end)

test("a camera moves and zooms all drawing, within its viewport", function()
  local body = [[
    local camera = g.camera{ x = 1e9 + 20, y = 15, zoom = 2 }
    camera:attach() g.rect(1e9 + 5, 5, 5, 5, '#f00') flag:draw(1e9, 0, { region = { 20, 0, 5, 5 } })
    camera:detach() g.rect(20, 0, 10, 10, '#000')]]
  check.equal(squares(paint(body), 3, 2), "b.k .r.")
  local inset = "g.camera{ x = 15, y = 5, viewport = { 10, 10, 10, 10 } }:attach() flag:draw(0, 0)"
  check.equal(squares(paint(inset), 3, 3), "... .g. ...")
end)

test("a bad image or font is refused by name and cause", function()
  local font = shell.read(shell.must("fc-match -f '%{file}' DejaVuSans"))
  local jpeg = shell.capture("pgmnoise -randomseed 1 64 64 | pnmtojpeg")
  for _, case in ipairs {
    { "image", "", "it is empty" },
    { "image", "<svg/>", "it is not a PNG, JPEG, WebP, GIF, BMP, TGA or QOI image" },
    { "image", FLAG:sub(1, -30), "it is cut short" },
    { "image", jpeg:sub(1, #jpeg // 2), "it is cut short" },
    { "image", png.claiming(100000, 100000, ""), "it is 100000 by 100000 pixels; the limit is" },
    { "image", png.claiming(10, 10, "\0"), "it is damaged" },
    { "font", FLAG, "it is not a TrueType or OpenType font" },
    { "font", font:sub(1, #font // 2), "it is cut short" },
    { "font", font:sub(1, 12) .. ("\0"):rep(2000), "it is damaged" },
  } do
    local result =
      shell.headless { ["main.lua"] = "rt.gfx." .. case[1] .. "('a/b.x')", ["a/b.x"] = case[2] }
    check.contains(result.err, "main.lua:1: rt.gfx." .. case[1] .. ": a/b.x: " .. case[3])
    check.equal(result.status, 1)
  end
  local result =
    shell.headless { ["main.lua"] = "rt.gfx.image('art/hero.png')", ["Art/Hero.PNG"] = FLAG }
  check.contains(result.err, "art/hero.png")
  check.contains(result.err, "Art/Hero.PNG")
end)

test("a saved image or font is applied, and a half-written one is not", function()
  local function font(name)
    return shell.read(shell.must("fc-match -f '%{file}' " .. name))
  end
  local game <close> = live.launch({
    ["main.lua"] = [[
      local sheet, font = rt.gfx.sheet("a.png", 10, 10), rt.gfx.font("a.ttf")
      local function is_mono() return rt.gfx.measure("i", { font = font }) == rt.gfx.measure("m", { font = font }) end
      function rt.draw() sheet:draw(1, 0, 0) print("=" .. rt.tick, sheet.count, is_mono()) end]],
    ["a.png"] = FLAG,
    ["a.ttf"] = font("DejaVuSans"),
  }, { arguments = { "--screenshot", "end.png" } })
  game:advance(2)
  game:shows("6 false")
  shell.write(game:path("a.ttf"), font("DejaVuSansMono"))
  check.contains(game:await_reload(), "a.ttf")
  shell.write(game:path("a.png"), png.of("bb", 10))
  check.contains(game:await_reload(), "a.png")
  game:shows("2 true")
  shell.write(game:path("a.png"), FLAG:sub(1, 100))
  check.contains(game:await_reload(), "a.png: it is cut short")
  game:shows("2 true")
  game:stop()
  check.equal(select(3, shell.png(game:path("end.png")))(5, 5), "#0000ff")
end)

check.done()
