-- Text, pixel by pixel. Most of it is in a font of coloured blocks, whose pixels can be worked out:
-- at size 10 and y = 0.5 the baseline is at 10, so a block covers rows 6 to 9.
local check = require "check"
local kit = require "paint_kit"
local png = require "png"
local shell = require "shell"
local test = kit.test_renderers

-- Paints each case, which is a text and its options, in the font of blocks at 0, 0.5.
local function blocks(...)
  local bodies = {}
  for i, case in ipairs { ... } do
    local format = "text(%s, %s, %s, { font = font('blocks.fnt'), %s })"
    bodies[i] = format:format(case[1], case.x or 0, case.y or 0.5, case[2] or "")
  end
  return kit.paint(kit.blocks(), "", table.unpack(bodies))
end

test("a BMFont's glyphs are placed, kerned, tinted and enlarged exactly", function()
  local plain, tinted, large, small = blocks(
    { "'cab w'" },
    { "'w'", "color = '#123456'" },
    { "'c'", "size = 30", y = 1.5 },
    { "'abc'", "size = 0" }
  )
  check.equal(plain:box("#0000ff"), "0 6 4 10")
  check.equal(plain:box("#ff0000"), "5 6 9 10")
  check.equal(plain:box("#00ff00"), "9 6 13 10")
  check.equal(plain:box("#ffffff"), "19 6 23 10")
  check.equal(tinted:box("#123456"), "0 6 4 10")
  check.equal(large:box("#0000ff") .. ", " .. large:box(), "0 18 12 30, 0 18 12 30")
  check.equal(small:box(), "nothing")
end)

test("right-to-left text is reversed, with its brackets mirrored and Latin kept in order", function()
  local inside, around, forced, wrapped, left = blocks(
    { "'w אבג w'" },
    { "'א (ac) ב'" },
    { "'ac א'", "direction = 'rtl'" },
    { "'אב גא'", "width = 20" },
    { "'אב'", "width = 20, align = 'left'" }
  )
  check.equal(inside:blocks(7), "w bgr w")
  check.equal(around:blocks(7), "g krbw r")
  check.equal(forced:blocks(7), "r rb")
  check.equal(wrapped:blocks(7) .. "|" .. wrapped:blocks(20), "  gr|  rb")
  check.equal(left:blocks(7), "gr")
end)

test("spans keep their colours across lines, and reveal keeps each letter in its place", function()
  local spans, revealed, reversed = blocks(
    { "{ 'w', { 'w w\\nw', color = '#f00' }, { 'w' } }", "width = 10, color = '#00f'" },
    { "'c www'", "width = 20, reveal = 3.9" },
    { "'אבג'", "reveal = 2" }
  )
  check.equal(spans:blocks(7) .. "|" .. spans:blocks(20) .. "|" .. spans:blocks(32), "br|r|rb")
  check.equal(revealed:blocks(7) .. "|" .. revealed:blocks(20), "b|w")
  check.equal(reversed:blocks(7), " gr")
end)

test("an outline reaches its width, and a shadow lies behind both", function()
  local outlined, shadowed, both, hollow, faded, close = blocks(
    { "'c'", "size = 30, outline = '#f00', outline_width = 3", x = 20, y = 1.5 },
    { "'c'", "shadow = '#0f0', shadow_x = 10, shadow_y = -2", x = 20 },
    { "'c'", "outline = '#f00', shadow = '#0f0', shadow_x = 10, shadow_y = 0", x = 20 },
    { "'c'", "outline = '#f00', color = '#00000000'", x = 20 },
    { "'c'", "outline = '#f00', alpha = 0.5", x = 20 },
    { "'cc'", "outline = '#f00', outline_width = 4", x = 20 }
  )
  check.equal(outlined:box("#0000ff"), "20 18 32 30")
  check.equal(outlined:box("#ff0000") .. ", " .. outlined:box(), "17 15 35 33, 17 15 35 33")
  check.equal(outlined.at(17, 15), kit.BACKGROUND, "its corners are round")
  check.equal(shadowed:box("#00ff00"), "30 4 34 8")
  check.equal(both:box("#00ff00"), "29 5 35 11")
  check.equal(hollow.at(19, 7) .. hollow.at(21, 7), "#ff0000" .. kit.BACKGROUND)
  check.near(tonumber(faded.at(21, 7):sub(2, 3), 16), 64, 2, "no outline shows through")
  check.near(tonumber(faded.at(19, 7):sub(2, 3), 16), 191, 2)
  check.equal(select(2, close:box("#0000ff")), 32, "no outline covers a neighbour")
end)

test("text turns about its position", function()
  local quarter, half, slanted = blocks(
    { "'ca'", "angle = math.pi / 2", x = 49.5, y = 20 },
    { "'ca'", "angle = math.pi", x = 50, y = 49.5 },
    { "'ca'", "angle = math.atan(3, 4), size = 50", x = 60, y = 0 }
  )
  check.equal(quarter:box("#0000ff") .. ", " .. quarter:box("#ff0000"), "40 20 44 24, 40 25 44 29")
  check.equal(half:box("#0000ff") .. ", " .. half:box("#ff0000"), "46 40 50 44, 41 40 45 44")
  -- The blocks' middles are 10 and 35 along the line, and 37.5 across it.
  check.equal(slanted.at(45, 36) .. slanted.at(65, 51), "#0000ff#ff0000")
  local ink = 0
  for i = 0, 200 * 100 - 1 do
    ink = ink + (128 - tonumber(slanted.at(i % 200, i // 200):sub(4, 5), 16)) / 128
  end
  check.near(ink, 2 * 20 * 20, 8)
end)

test("under a camera, text is rendered at its zoomed size", function()
  local zoomed, large = kit.paint(
    {},
    "",
    [[local camera = g.camera{ x = 25, y = 12.5, zoom = 4, viewport = { 0, 0, 200, 100 } }
      camera:attach() text("Rg", 2, 2, { size = 12, outline = "#000" }) camera:detach()]],
    [[text("Rg", 8, 8, { size = 48, outline = "#000", outline_width = 4 })]]
  )
  assert(select(2, large:box("#ffffff")) > 200)
  check.equal(zoomed:differences(large), 0)
end)

test("Terminus is drawn pixel for pixel at its sizes and their multiples", function()
  local body = "text('|T', 0, 0, { font = font('a.otb'), %s })"
  local natural, other, doubled = kit.paint(
    { ["a.otb"] = kit.installed("terminus-normal.otb") },
    "",
    body:format(""),
    body:format("size = 32"),
    body:format("size = 64")
  )
  -- At 16 pixels a cell is 8 wide, and the T is a bar of 7 over a stem of 9.
  local box, count = natural:box()
  check.equal(box, "3 5 15 15")
  check.equal(count .. " " .. select(2, natural:box("#ffffff")), "26 26")
  check.equal(select(2, doubled:box("#ffffff")), 4 * select(2, other:box()))
  check.equal(select(2, doubled:box()), select(2, doubled:box("#ffffff")))
end)

test("emoji keep their colours, from the system or from the game's font", function()
  local body = "text('🟥', 0, 0, { size = 40, color = '#00f', %s })"
  local fallback, own, shadowed, as_text = kit.paint(
    { ["e.ttf"] = kit.installed("NotoColorEmoji.ttf"), ["a.ttf"] = kit.installed("DejaVuSans.ttf") },
    "",
    body:format("font = font('a.ttf')"),
    body:format("font = font('e.ttf')"),
    body:format("shadow = '#0f0', shadow_x = 100, shadow_y = 0"),
    "text('😀\\u{fe0e}', 0, 0, { size = 80, color = '#00f' })"
  )
  local r, g, b = fallback.at(25, 25):match("(%x%x)(%x%x)(%x%x)")
  assert(r > "d0" and g < "60" and b < "60", fallback.at(25, 25))
  local left, top, right, bottom = fallback:box():match("(%d+) (%d+) (%d+) (%d+)")
  check.near(right - left, 44, 4)
  check.near(bottom - top, 44, 4)
  check.equal(own:differences(fallback), 0)
  check.equal(shadowed.at(125, 25), "#00ff00")
  assert(select(2, as_text:box("#0000ff")) > 100)
end)

test("Hindi's short i is drawn before its consonant, and an accent on its letter", function()
  local body = "text(%q, 0, 0, { size = 60 })"
  local syllable, consonant, combined, precomposed =
    kit.paint({}, "", body:format("कि"), body:format("क"), body:format("e\u{301}"), body:format("é"))
  for x = 5, 50 do -- The vowel sign is 16 pixels wide.
    check.equal(syllable.at(x + 16, 40), consonant.at(x, 40))
  end
  assert(syllable:differences(consonant) > 100)
  check.equal(combined:differences(precomposed), 0)
end)

test("a language chooses the font's own forms for it", function()
  local body = "text('б', 0, 0, { size = 60, font = font('a.ttf'), %s })"
  local plain, russian, serbian =
    kit.paint({ ["a.ttf"] = kit.installed("DejaVuSans.ttf") }, "", body:format(""), body:format("language = 'ru'"), body:format("language = 'sr'"))
  check.equal(russian:differences(plain), 0)
  assert(serbian:differences(plain) > 50)
end)

test("text blends as shapes do", function()
  local added, multiplied, turned = kit.paint(
    kit.blocks(),
    "",
    "g.blend('add') text('a', 0, 0.5, { font = font('blocks.fnt') })",
    "g.blend('multiply') text('a', 0, 0.5, { font = font('blocks.fnt') })",
    "text('a', 20, 0, { font = font('blocks.fnt'), size = 50, angle = 0.1 })"
  )
  check.equal(added:box("#ff8080"), "0 6 4 10")
  check.equal(multiplied:box("#800000") .. ", " .. multiplied:box(), "0 6 4 10, 0 6 4 10")
  check.equal(turned.at(26, 38), "#800000")
end)

test("in pixel art a bitmap font has no smoothed pixel, at any size or angle", function()
  local picture = kit.paint(
    kit.blocks(),
    "pixel_art = true",
    "text('cc', 20, 0, { font = font('blocks.fnt'), size = 23, angle = 0.4, outline = '#00f' })"
  )
  assert(select(2, picture:box()) > 150)
  check.equal(select(2, picture:box()), select(2, picture:box("#0000ff")))
end)

test("an image that was dropped from a small cache is drawn right again", function()
  local files = {}
  for i = 1, 12 do
    local color = i % 2 == 0 and "red" or "blue"
    files[i .. ".png"] = shell.capture("ppmmake " .. color .. " 256 256 | pnmtopng")
  end
  files["key.png"] = png.of("g", 10)
  local picture = kit.paint(
    files,
    "image_cache = 1",
    [[local first = g.image("key.png")
      for i = 1, 12 do g.image(i .. ".png"):draw(i * 5 - 5, 0) end
      first:draw(60, 0) g.rect(70, 0, 200, 100, "#808080")]]
  )
  check.equal(picture:blocks(5), "brbrbrbrbrbrgg")
end)

check.done()
