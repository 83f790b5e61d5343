-- Bitmap fonts' files, as the programs that make them save them.
local check = require "check"
local kit = require "paint_kit"
local live = require "live"
local png = require "png"
local shell = require "shell"
local test = check.test

local TEXT = kit.blocks()["blocks.fnt"]

local function as_xml()
  local elements = TEXT:gsub(' letter="""', ""):gsub("=([^\"%s]+)", '="%1"'):gsub("[^\n]+", "<%0/>")
  return '<?xml version="1.0"?>\r\n<font>' .. elements .. "</font>"
end

local function as_binary()
  local chars = string.pack("<I4i2i2i2i2i2i2i2BB", 32, 0, 0, 0, 0, 0, 0, 5, 0, 15)
  for code, x in pairs(kit.BLOCKS) do
    chars = chars .. string.pack("<I4i2i2i2i2i2i2i2BB", code, x, 0, 4, 4, 0, 5, 5, 0, 15)
  end
  return "BMF\3"
    .. string.pack("<Bs4", 1, string.pack("<i2", -10) .. ("\0"):rep(12) .. "Blocks\0")
    .. string.pack("<Bs4", 2, string.pack("<I2I2I2I2I2BI4", 12, 9, 20, 4, 1, 0, 0))
    .. string.pack("<Bs4", 3, "blocks page.png\0")
    .. string.pack("<Bs4", 4, chars)
    .. string.pack("<Bs4", 5, string.pack("<I4I4i2", 97, 98, -1))
end

-- Paints `text` in each of the fonts that are named.
local function paint(files, text, ...)
  local bodies = {}
  for i, name in ipairs { ... } do
    bodies[i] = ("text(%q, 0, 0.5, { font = font(%q) })"):format(text, name)
  end
  return kit.paint(files, "", table.unpack(bodies))
end

test("BMFont's text, XML and binary forms give the same font", function()
  local files = kit.blocks()
  files["xml.fnt"], files["binary.fnt"] = as_xml(), as_binary()
  files["windows.fnt"] = "\u{feff}" .. TEXT:gsub("\n", "\r\n")
  files["deep/er.fnt"] = shell.replace(TEXT, "blocks page", "..\\blocks page")
  files["utf16.fnt"] = "\xff\xfe" .. TEXT:gsub(".", "%0\0")
  files["gbk.fnt"] = shell.replace(as_xml(), "Five", "\xcb\xce\xcc\xe5")
  local pictures =
    { paint(files, "cab w", "blocks.fnt", "xml.fnt", "gbk.fnt", "binary.fnt", "windows.fnt", "deep/er.fnt", "utf16.fnt") }
  check.equal(pictures[1]:box(), "0 6 23 10")
  for i = 2, #pictures do
    check.equal(pictures[i]:differences(pictures[1]), 0, "form " .. i)
  end
end)

test("of a character or a kerning pair that is given more than once, the last counts", function()
  local files, again = kit.blocks(), ""
  for i = 1, 20 do
    again = again .. ("char id=97 x=0 y=0 width=4 height=4 xoffset=0 yoffset=5 xadvance=%d\n"):format(i * 100)
    again = again .. ("kerning first=97 second=98 amount=%d\n"):format(i)
  end
  files["blocks.fnt"] = TEXT .. again
  kit.run([[check.near(width("ab", { font = font("blocks.fnt") }), 2000 + 20 + 5, 0.01)]], files)
end)

test("a page may be white on black, or have a glyph in each channel", function()
  local grey, packed = paint({
    ["grey/a.fnt"] = TEXT,
    ["grey/blocks page.png"] = png.of("wkwkk", 4),
    ["packed/a.fnt"] = TEXT:gsub("packed=0", "packed=1"):gsub("letter", "chnl=2 letter"),
    ["packed/blocks page.png"] = kit.PAGE,
  }, "acbw", "grey/a.fnt", "packed/a.fnt")
  check.equal(grey:blocks(7), "ww")
  check.equal(packed:blocks(7), "  ww")
end)

test("a BDF font is drawn at its own size", function()
  local bdf = [[
STARTFONT 2.1
FONT corner
SIZE 10 72 72
FONTBOUNDINGBOX 4 3 0 0
STARTPROPERTIES 5
PIXEL_SIZE 10
FONT_ASCENT 8
FONT_DESCENT 2
CHARSET_REGISTRY "ISO10646"
CHARSET_ENCODING "1"
ENDPROPERTIES
CHARS 1
STARTCHAR L
ENCODING 76
SWIDTH 600 0
DWIDTH 6 0
BBX 4 3 0 0
BITMAP
80
80
F0
ENDCHAR
ENDFONT
]]
  local box, count = paint({ ["a.bdf"] = bdf }, "LL", "a.bdf"):box("#ffffff")
  check.equal(box .. ", " .. count, "0 7 10 10, 12")
end)

test("a bad BMFont is refused by name and cause", function()
  local cases = {
    { "", "it is empty" },
    { "hello", "it is not a BMFont description" },
    { TEXT:match("^.-\n.-\n"), "it has no characters" },
    { TEXT:match("^.-xoffset=0"), "line 4: 'yoffset' is missing" },
    { TEXT:gsub("base=9", "base=nine"), "line 2: 'base' must be a number" },
    { TEXT:gsub("blocks page", "gone"), "its page gone.png: No such file" },
    { TEXT:gsub("x=8", "x=18"), "lies outside blocks page.png, which is 20 by 4 pixels" },
    { TEXT:gsub("letter", "page=3 letter"), "is on page 3, which has no file" },
    { as_xml():sub(1, -20), "line 16: unclosed token" },
    { as_binary():sub(1, -20), "it is cut short" },
  }
  local files, script = kit.blocks(), ""
  for i, case in ipairs(cases) do
    files[i .. ".fnt"] = case[1]
    script = script .. ("check.fails(%q, font, '%d.fnt')"):format(case[2], i)
    script = script .. ("check.fails('rt.gfx.font: %d.fnt: ', font, '%d.fnt')"):format(i, i)
  end
  kit.run(script, files)
end)

test("damaged fonts are drawn or refused, and never crash", function()
  math.randomseed(3)
  local files, forms = kit.blocks(), { TEXT, as_xml(), as_binary() }
  for i = 1, 300 do
    files[i .. ".fnt"] = shell.mutate(forms[i % 3 + 1])
  end
  local picture = kit.paint(
    files,
    "",
    [[for i = 1, 300 do
        local loaded, each = pcall(font, i .. ".fnt")
        if loaded then text("cab w?", 0, 0, { font = each, size = 15, outline = "#000" }) end
      end]]
  )
  assert(picture:box() ~= "nothing")
end)

test("saving a BMFont's description or its page changes the running game", function()
  local files = kit.blocks()
  files["main.lua"] = [[
    local options = { font = rt.gfx.font("blocks.fnt") }
    function rt.draw() rt.gfx.text("a", 0, 0.5, options) print("=" .. rt.tick, (rt.gfx.measure("a", options))) end]]
  local game <close> = live.start(files, { arguments = { "--screenshot", "end.png" } })
  game:shows("5.0")
  game:write("blocks.fnt", (TEXT:gsub("xadvance=5", "xadvance=10")))
  check.contains(game:await_reload(), "blocks.fnt")
  game:shows("10.0")
  shell.write(game:path("blocks page.png"), png.of("bbbbb", 4))
  check.contains(game:await_reload(), "blocks.fnt")
  game:stop()
  check.equal(select(3, shell.png(game:path("end.png")))(1, 7), "#0000ff")
end)

check.done()
