-- Each format of image file, as people's programs save it, and what happens to bad ones.
local check = require "check"
local png = require "png"
local shell = require "shell"
local test = check.test

local function sample(name)
  return shell.read(shell.project .. "/tests/data/images/" .. name)
end

-- Draws the files on white, each 100 pixels below the last. Returns a function that gives the size
-- of one, and another that gives its pixels.
local function show(files)
  local names, tops, all = {}, {}, {}
  for name, bytes in pairs(files) do
    tops[name], all[name] = #names * 100, bytes
    names[#names + 1] = ("%q"):format(name)
  end
  all["main.lua"] = ([[
    local names = { %s }
    rt.config{ width = 100, height = #names * 100 }
    for _, name in ipairs(names) do
      local image = rt.gfx.image(name)
      print(name .. " is " .. image.width .. "x" .. image.height)
    end
    function rt.draw()
      rt.gfx.clear("#fff")
      for i, name in ipairs(names) do rt.gfx.image(name):draw(0, i * 100 - 100) end
    end]]):format(table.concat(names, ","))
  local folder <close> = shell.folder(all)
  local result = folder:run("main.lua", "--headless", "--ticks", "1", "--screenshot", "shot.png")
  check.equal(result.err, "")
  local pixel = select(3, shell.png(folder.path .. "/shot.png"))
  return function(name) return result.out:match("%f[%w]" .. name:gsub("%p", "%%%0") .. " is (%S+)") end,
    function(name, x, y) return pixel(x, tops[name] + y) end
end

-- The nearest of red, green, blue, black and white, as a letter.
local function letter(color)
  local letters = { ["100"] = "r", ["010"] = "g", ["001"] = "b", ["000"] = "k", ["111"] = "." }
  local bits = color:sub(2):gsub("..", function(channel)
    local value = tonumber(channel, 16)
    return value < 40 and "0" or value > 215 and "1" or "?"
  end)
  return letters[bits] or color
end

-- The squares of 10 pixels of a file that is shown, as letters.
local function squares(size, pixel, name)
  local width, height = size(name):match("(%d+)x(%d+)")
  local rows = {}
  for y = 5, tonumber(height), 10 do
    local row = ""
    for x = 5, tonumber(width), 10 do
      row = row .. letter(pixel(name, x, y))
    end
    rows[#rows + 1] = row
  end
  return table.concat(rows, " ")
end

-- The flag "rgb k..", through a netpbm pipeline.
local function flag(pipeline)
  local plain = "P3 3 2 255 255 0 0 0 255 0 0 0 255 0 0 0 255 255 255 255 255 255 "
  return (shell.capture(("exec 2>/dev/null; echo '%s' | pnmenlarge 10 | %s"):format(plain, pipeline)))
end

local function qoi(width, height, colors)
  local chunks = {}
  for i, color in ipairs(colors) do
    chunks[i] = string.pack(">BI4", 0xff, color) .. "\xc8" -- A colour, and a run of nine more.
  end
  local body = table.concat(chunks, "", 1, 3):rep(10) .. table.concat(chunks, "", 4, 6):rep(10)
  return "qoif" .. string.pack(">I4I4BB", width, height, 4, 0) .. body .. "\0\0\0\0\0\0\0\1"
end

local function bmp(width, height, bits, compression, palette, body)
  local start = 54 + #palette
  return string.pack("<c2I4I4I4", "BM", start + #body, 0, start)
    .. string.pack("<I4i4i4I2I2I4I4", 40, width, height, 1, bits, compression, #body)
    .. string.pack("<I4I4I4I4", 0, 0, #palette // 4, 0)
    .. palette
    .. body
end

local PALETTE = "\0\0\255\0\0\255\0\0\255\0\0\0\0\0\0\0\255\255\255\0"
local function each_ten(indices)
  return (indices:gsub(".", function(index) return index:rep(10) end) .. "\0\0"):rep(10)
end

local FLAGS = {
  ["plain.png"] = png.of("rgb k__", 10),
  ["baseline.jpg"] = flag("pnmtojpeg -quality 100 -sample 1x1"),
  ["progressive.jpeg"] = flag("pnmtojpeg -quality 100 -sample 1x1 -progressive"),
  ["plain.gif"] = flag("pamtogif"),
  ["clear.gif"] = flag("pamtogif -interlace -transparent=white"),
  ["palette.bmp"] = flag("ppmtobmp -bpp 4"),
  ["true.bmp"] = flag("ppmtobmp -bpp 24"),
  ["old.bmp"] = flag("ppmtobmp -os2 -bpp 24"),
  ["down.bmp"] = bmp(30, -20, 8, 0, PALETTE, each_ten("\0\1\2") .. each_ten("\3\4\4")),
  ["runs.bmp"] = bmp(30, 20, 8, 1, PALETTE, ("\10\3\20\4\0\0"):rep(10) .. ("\10\0\10\1\10\2\0\0"):rep(10) .. "\0\1"),
  ["runs.tga"] = flag("pamtotga -rgb"),
  ["raw.TGA"] = flag("pamtotga -rgb -norle"),
  ["palette.tga"] = flag("pamtotga -cmap"),
  ["plain.qoi"] = qoi(30, 20, { 0xff0000ff, 0x00ff00ff, 0x0000ffff, 0xff, 0, 0 }),
  ["lossless.webp"] = sample("lossless.webp"),
  ["lossy.webp"] = sample("lossy.webp"),
  ["animated.webp"] = sample("animated.webp"),
  ["misnamed.jpg"] = sample("lossless.webp"),
}

test("every format shows the same picture", function()
  local size, pixel = show(FLAGS)
  for name in pairs(FLAGS) do
    check.equal(squares(size, pixel, name), "rgb k..", name)
  end
end)

test("a JPEG is turned as its Exif orientation says, in either byte order", function()
  local expected =
    { "rgb k..", "bgr ..k", "..k bgr", "k.. rgb", "rk g. b.", "kr .g .b", ".b .g kr", "b. g. rk" }
  local files = {}
  for orientation = 1, 8 do
    local order, mark = table.unpack(orientation % 2 == 0 and { "<", "II" } or { ">", "MM" })
    local exif = "Exif\0\0"
      .. string.pack(order .. "c2I2I4I2", mark, 42, 8, 2)
      .. string.pack(order .. "I2I2I4I4", 0x100, 4, 1, 30)
      .. string.pack(order .. "I2I2I4I2I2I4", 0x112, 3, 1, orientation, 0, 0)
    files[orientation .. ".jpg"] = "\xff\xd8\xff\xe1"
      .. string.pack(">I2", #exif + 2)
      .. exif
      .. FLAGS["baseline.jpg"]:sub(3)
  end
  local size, pixel = show(files)
  for orientation, picture in ipairs(expected) do
    check.equal(squares(size, pixel, orientation .. ".jpg"), picture, "orientation " .. orientation)
  end
end)

test("CMYK, a turned photograph and a 16-bit colour key show as in an image viewer", function()
  local size, pixel = show {
    ["cmyk.jpg"] = sample("cmyk.jpg"),
    ["turned.jpg"] = sample("exif_rotated.jpg"),
    ["key.png"] = sample("color_key_16_bit.png"),
  }
  local function corners(name, right, bottom)
    return letter(pixel(name, 5, 5)) .. letter(pixel(name, right, 5)) .. letter(pixel(name, 5, bottom))
  end
  check.equal(size("cmyk.jpg") .. corners("cmyk.jpg", 59, 43), "64x48grb")
  check.equal(size("turned.jpg") .. corners("turned.jpg", 43, 59), "48x64bgb")
  check.equal(pixel("key.png", 5, 5) .. pixel("key.png", 59, 5), "#ffffff#108020")
end)

test("a PNG with a bad chunk after its pixels, or with bytes after its end, loads", function()
  local good = FLAGS["plain.png"]
  local size, pixel = show {
    ["chunk.png"] = good:sub(1, -13) .. "\0\0\0\1ABCD?1234" .. good:sub(-12),
    ["tail.png"] = good .. "\r\n",
  }
  check.equal(squares(size, pixel, "chunk.png") .. squares(size, pixel, "tail.png"), "rgb k..rgb k..")
end)

-- What loading each of `files` raises, by name.
local function errors(files)
  files["main.lua"] = [[
    for _, name in ipairs(rt.fs.list()) do
      if name ~= "main.lua" then print(name, select(2, pcall(rt.gfx.image, name))) end
    end]]
  local found = {}
  for name, message in shell.headless(files, "--ticks", "0").out:gmatch("(%S+)\t([^\n]*)") do
    found[name] = message
  end
  return found
end

test("a half-written file of any format is refused", function()
  local files = {}
  for name, bytes in pairs(FLAGS) do
    files[name] = bytes:sub(1, #bytes * 3 // 4)
  end
  local found = errors(files)
  for name in pairs(FLAGS) do
    check.contains(found[name], name .. ": it is cut short")
  end
end)

test("an oversized file of any format is refused from its header", function()
  local function patch(bytes, at, new) return bytes:sub(1, at) .. new .. bytes:sub(at + #new + 1) end
  local jpeg, little, big = FLAGS["baseline.jpg"], ("<I2"):pack(20000), (">I2"):pack(20000)
  local found = errors {
    ["a.png"] = png.claiming(20000, 20000, ""),
    ["a.jpg"] = patch(jpeg, jpeg:find("\xff\xc0", 1, true) + 4, big:rep(2)),
    ["a.gif"] = patch(FLAGS["plain.gif"], 6, little:rep(2)),
    ["a.tga"] = patch(FLAGS["runs.tga"], 12, little:rep(2)),
    ["a.bmp"] = bmp(20000, -20000, 24, 0, "", ""),
    ["a.qoi"] = qoi(20000, 20000, { 0, 0, 0, 0, 0, 0 }),
    ["a.webp"] = patch(FLAGS["animated.webp"], 24, ("<I3"):pack(19999):rep(2)),
  }
  for name in ("a.png a.jpg a.gif a.tga a.bmp a.qoi a.webp"):gmatch("%S+") do
    check.contains(found[name], "it is 20000 by 20000 pixels; the limit is", name)
  end
end)

test("damaged files load or are refused, and never crash", function()
  math.randomseed(1)
  local files, names = {}, {}
  for name in pairs(FLAGS) do
    names[#names + 1] = name
  end
  table.sort(names)
  for i = 1, 360 do
    local name = names[i % #names + 1]
    files[i .. name] = shell.mutate(FLAGS[name])
  end
  local count = 0
  for _ in pairs(errors(files)) do
    count = count + 1
  end
  check.equal(count, 360)
end)

check.done()
