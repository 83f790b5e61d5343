-- Compares what the runtime paints with what Tiled's own rasterizer did.
local batch = require "batch"
local check = require "check"
local shell = require "shell"
local test = batch.test

local MAPS = shell.project .. "/tests/lua/data/maps"
local folder <close> = shell.folder {}
folder.environment = "ASAN_OPTIONS=detect_leaks=0" -- The graphics driver does not free all that it takes.
shell.must("cp -r " .. shell.quote(MAPS .. "/.", folder.path))

local function read_picture(path, filter)
  local picture = shell.must("pngtopnm -mix -background=rgb:33/66/99 " .. shell.quote(path) .. (filter or "") .. " | pnmtoplainpnm")
  local width, height, rest = picture:match("^P3%s+(%d+)%s+(%d+)%s+255%s(.*)")
  local channels = {}
  for number in rest:gmatch("%d+") do
    channels[#channels + 1] = tonumber(number)
  end
  return { width = tonumber(width), height = tonumber(height), channels = channels }
end

-- Paints views one under another on one canvas, and gives each its `picture`.
local function paint_together(views, ticks)
  local lines, width, height = {}, 0, 0
  for i, view in ipairs(views) do
    lines[i] = ("do local map = rt.map.load(%q) rt.gfx.camera{ x = %g, y = %g, viewport = { 0, %d, %d, %d } }:attach() %s end"):format(
      view.name, (view.x or 0) + view.w / 2, (view.y or 0) + view.h / 2, height, view.w, view.h, view.draw or "map:draw()")
    view.top, width, height = height, math.max(width, view.w), height + view.h
  end
  local source = "rt.config{ width = %d, height = %d, pixel_art = true } function rt.draw() rt.gfx.clear('#369') %s end"
  shell.write(folder.path .. "/main.lua", source:format(width, height, table.concat(lines, "\n")))
  check.equal(folder:run("main.lua", "--headless", "--ticks", ticks, "--screenshot", "out.png").err, "")
  for _, view in ipairs(views) do
    view.picture = read_picture(folder.path .. "/out.png", ("| pnmcut 0 %d %d %d"):format(view.top, view.w, view.h))
  end
end

local function serve(views)
  local together = {}
  for _, view in ipairs(views) do
    if view.ticks then paint_together({ view }, view.ticks) end
    together[#together + 1] = not view.ticks and view or nil
  end
  if together[1] then paint_together(together, "0") end
  return views
end

-- Paints the part of a map that `view` gives: x, y, w, h, and optionally `draw`. With `ticks` it
-- has a run, and a canvas, of its own.
local function paint(name, view)
  view.name = name
  return batch.ask(view).picture
end

-- How many channels of `part` differ from those of `whole` at x, y by more than `slack`.
local function differences(part, whole, x, y, slack)
  local count = 0
  for i, value in ipairs(part.channels) do
    local row, rest = (i - 1) // (3 * part.width), (i - 1) % (3 * part.width)
    if math.abs(value - whole.channels[((y + row) * whole.width + x) * 3 + rest + 1]) > slack then count = count + 1 end
  end
  return count
end

local function reference(name)
  return read_picture(MAPS .. "/pictures/" .. name .. ".png")
end

-- Translucent pixels may round differently, which `view.slack` allows for.
local function matches(name, picture, view)
  local expected = reference(picture)
  view = view or {}
  view.w, view.h = expected.width, expected.height
  check.equal(differences(paint(name, view), expected, 0, 0, view.slack or 0), 0, name)
end

for name in ("xml.tmx csv.tmx csv.tmj base64.tmx base64.tmj zlib.tmx zlib.tmj gzip.tmx gzip.tmj zstd.tmx zstd.tmj"):gmatch("%S+") do
  test("the encoding of " .. name, function() matches("encodings/" .. name, "encodings") end)
end

for _, ending in ipairs { ".tmx", ".tmj" } do
  test("all eight flips, of square, tall, offset and colour-keyed tiles" .. ending, function()
    matches("flips" .. ending, "flips")
  end)

  test("groups, offsets, opacity, tints, hidden layers and image layers" .. ending, function()
    matches("layers" .. ending, "layers", { slack = 3 })
  end)

  test("the chunks of an infinite map" .. ending, function()
    matches("infinite" .. ending, "infinite", { x = -128, y = -128 })
  end)

  test("tile objects: scaled, flipped, turned, aligned, sorted and from templates" .. ending, function()
    matches("objects" .. ending, "objects", { slack = 3, draw = "map:draw('props') map:draw('listed')" })
  end)
end

for _, name in ipairs { "isometric", "staggered_x", "staggered_y", "hexagonal_x", "hexagonal_y", "oblique" } do
  test("the grid of " .. name .. ", whole, in part, and after a change", function()
    local file, picture = "grids/" .. name .. ".tmx", "grids/" .. name
    matches(file, picture, { draw = "map:draw() map:draw('props')" })
    local change = "map = map:copy() local old = map:get_tile('ground', 2, 2) map:set_tile('ground', 2, 2, nil) map:set_tile('ground', 2, 2, old)"
    local part = paint(file, { x = 21, y = 9, w = 7, h = 5, draw = change .. " map:draw() map:draw('props')" })
    check.equal(differences(part, reference(picture), 21, 9, 0), 0)
  end)
end

-- A pixel whose middle is on the edge between two of the picture's may take either.
test("tiles and objects that are turned by any angle, at fractions of a pixel", function()
  local expected = reference("turned")
  local picture = paint("turned.tmx", { w = expected.width, h = expected.height, draw = "map:draw() map:draw('props')" })
  check.near(differences(picture, expected, 0, 0, 0), 0, 6)
end)

test("every blend mode, of opaque, translucent and faded tiles", function()
  matches("blends.tmx", "blends", { slack = 3, ticks = "0", draw = "map:draw() map:draw('faint')" })
end)

test("a world of listed maps and of maps that fit a pattern", function()
  matches("grids/two.world", "grids/two")
end)

test("draw_tile paints an object as its layer does", function()
  local draw = "for _, id in ipairs { 3, 2, 7, 4, 5, 1, 8, 9, 10 } do map:draw_tile(map:object(id)) end"
  matches("objects.tmx", "objects", { slack = 3, draw = draw })
end)

test("draw_tile paints a cell as its layer does, and takes a position", function()
  local draw = [[for x = 0, 135, 8 do for y = 0, 63, 8 do
    local cell = map:tile_at(x, y)
    if cell then local at_x, at_y = cell.x, cell.y cell.x, cell.y, cell.w, cell.h = 500, 500 map:draw_tile(cell, at_x, at_y) end
  end end]]
  matches("flips.tmx", "flips", { draw = draw })
end)

test("map:draw leaves objects out", function()
  for _, value in ipairs(paint("objects.tmx", { w = 96, h = 80 }).channels) do
    assert(value == 0x33 or value == 0x66 or value == 0x99)
  end
end)

test("tiles that overlap follow the map's render order", function()
  matches("order.tmx", "order")
end)

test("animations follow rt.time, and repeat", function()
  for ticks, same in pairs { [5] = false, [6] = true, [17] = true, [18] = false, [33] = true } do
    local picture = paint("animation.tmx", { w = 16, h = 8, ticks = tostring(ticks) })
    check.equal(differences(picture, reference("animation"), 0, 0, 0) == 0, same, "tick " .. ticks)
  end
end)

for _, at in ipairs { { 8, 44 }, { 9, 16 }, { 0, 16 }, { 42, 52 }, { 60, 24 }, { 112, 54 } } do
  test("a small view shows the tiles that reach into it from outside, at " .. table.concat(at, ","), function()
    check.equal(differences(paint("flips.tmx", { x = at[1], y = at[2], w = 6, h = 4 }), reference("flips"), at[1], at[2], 0), 0)
  end)
end

test("layers drawn one by one make the whole, and a hidden one is drawn when it is named", function()
  local draw = "for _, name in ipairs { 'sky', 'poster', 'ground', 'front' } do map:draw(name) end"
  matches("layers.tmx", "layers", { slack = 3, draw = draw })
  local function first_pixel(y, name)
    return table.concat(paint("layers.tmx", { y = y, w = 2, h = 2, draw = "map:draw('" .. name .. "')" }).channels, " ", 1, 3)
  end
  check.equal(first_pixel(24, "hidden") .. ", " .. first_pixel(8, "off"), "70 90 240, 230 60 60")
end)

test("parallax moves a layer by its share of the way from the origin to the view's centre", function()
  local text = shell.replace(shell.read(MAPS .. "/encodings/csv.tmx"), 'name="ground"', 'name="ground" parallaxx="0.5" parallaxy="0"')
  shell.write(folder.path .. "/encodings/far.tmx", shell.replace(text, "<map ", '<map parallaxoriginx="16" parallaxoriginy="8" '))
  local part = paint("encodings/far.tmx", { x = 24, y = 900, w = 16, h = 16, ticks = "0" })
  check.equal(differences(part, reference("encodings"), 16, 0, 0), 0)
end)

batch.done(serve)
