-- Shaping and line breaking, as rt.gfx.measure shows them.
local check = require "check"
local kit = require "paint_kit"
local test = check.test

test("a final newline starts a line, and size 0 takes no room", function()
  kit.run [[
    local heights = { [""] = 0, log = 1, ["log\n"] = 2, ["log\n\n"] = 3, ["\n"] = 2, ["a\n\nb"] = 3,
      ["a\r\nb"] = 2, ["a\r"] = 1, ["a\u{2028}b"] = 2 }
    for text, lines in pairs(heights) do
      check.equal(select(2, g.measure(text, { size = 20, width = 300 })), lines * 25.0, text)
    end
    check.equal(select(2, g.measure("a\nb", { size = 20, line_height = 2 })), 80.0)
    for _, size in ipairs { 0, -0.01, -20 } do
      local w, h = g.measure("a", { size = size, width = 10 })
      check.equal(w + h, 0.0)
    end
    check.equal(width("a\tb"), width("a    b"))
    check.equal(width("\u{feff}a\0\u{200b}\u{200e}\u{ad}b\r"), width("ab"))
    check.equal(width("\xff"), width("\u{fffd}"))
    check.equal(width({ "one ", { 2, color = "#f00" } }), width("one 2"))]]
end)

test("a font that kerns only through GPOS is kerned", function()
  local roboto = kit.installed("Roboto-Regular.ttf")
  check.lacks(roboto:sub(1, 300), "kern", "its tables")
  kit.run(
    [[
    local options = { font = font("a.ttf"), size = 1000 }
    check.near(width("A", options) + width("V", options) - width("AV", options), 87 / 2.048, 0.01)
    check.near(width("HH", options), 2 * width("H", options), 0.01)]],
    { ["a.ttf"] = roboto }
  )
end)

test("Arabic letters take their joined forms, and marks take no room", function()
  kit.run(
    [[
    local options = { font = font("a.ttf"), size = 100 }
    -- Unicode also encodes each form by itself: here beh's initial, medial and final ones.
    local forms = width("\u{fe91}", options) + width("\u{fe92}", options) + width("\u{fe90}", options)
    check.near(width("ببب", options), forms, 0.01)
    assert(forms < 2 * width("ب", options))
    check.near(width("لا", options), width("\u{fefb}", options), 0.01, "lam and alef are one glyph")
    check.near(width("بَبِبُ", options), forms, 0.01)
    check.near(width({ "ب", { "ب", color = "#f00" }, "ب" }, options), forms, 0.01)]],
    { ["a.ttf"] = kit.installed("DejaVuSans.ttf") }
  )
end)

test("Hindi consonants form conjuncts, and an emoji sequence is one picture", function()
  kit.run [[
    local options = { size = 100 }
    assert(width("क्ष", options) < 0.75 * (width("क", options) + width("ष", options)))
    for _, emoji in ipairs { "👋🏽", "👩‍🚀", "🇧🇷", "❤\u{fe0f}", "1\u{fe0f}\u{20e3}" } do
      check.equal(width(emoji, options), width("🐉", options), emoji)
    end]]
end)

test("a flag or a joiner stays with its letters where the direction changes", function()
  kit.run [[
    local scotland = "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}"
    local ltr, rtl = { size = 100 }, { size = 100, direction = "rtl" }
    check.near(width(scotland .. "a", rtl), width("🐉a", ltr), 0.01)
    assert(width("क्\u{200d}", ltr) ~= width("क्", ltr))
    check.near(width("क्\u{200d}", rtl), width("क्\u{200d}", ltr), 0.01)]]
end)

test("each character takes the first of a list of fonts that has it", function()
  local files = kit.blocks()
  files["r.ttf"], files["d.ttf"] = kit.installed("Roboto-Regular.ttf"), kit.installed("DejaVuSans.ttf")
  files["e.ttf"] = kit.installed("NotoColorEmoji.ttf")
  kit.run(
    [[
    local blocks, roboto, dejavu, emoji = font("blocks.fnt"), font("r.ttf"), font("d.ttf"), font("e.ttf")
    local function wide(text, ...) return width(text, { font = { ... }, size = 10 }) end
    check.near(wide("aZ", blocks, roboto), 5 + wide("Z", roboto), 1e-5)
    check.near(wide("aZ", blocks, dejavu), 5 + wide("Z", dejavu), 1e-5)
    assert(wide("Z", roboto) ~= wide("Z", dejavu) and wide("😀", dejavu) ~= wide("😀", emoji))
    check.near(wide("1😀", dejavu, emoji), wide("1", dejavu) + wide("😀", emoji), 1e-5)
    check.fails("'font' must be a font from rt.gfx.font, not the string", wide, "a", roboto, "d.ttf")
    check.fails("a list of 1 to 8", wide, "a")]],
    files
  )
end)

test("Japanese lines never start with closing marks or small kana", function()
  kit.run [[
    -- Three characters fit. If the fourth may not start a line, the third goes down with it.
    local function first_line(text) return math.floor(width(text, { size = 10, width = 31 }) / 10 + 0.5) end
    check.equal(first_line("あいうえ"), 3)
    for _, code in utf8.codes("。、」）！？ーっゃゎゝゞヽヾヵヶ々〜〕〗") do
      check.equal(first_line("あいう" .. utf8.char(code)), 2, utf8.char(code))
    end
    check.equal(first_line("あい「う"), 2, "nor does one end with an opening mark")]]
end)

test("lines break at spaces and hyphens, and inside a word only when they must", function()
  kit.run(
    [[
    local function shape(text, room)
      local w, h = g.measure(text, { font = font("blocks.fnt"), width = room })
      return ("%.0f by %.0f"):format(w / 5, h / 12.5)
    end
    check.equal(shape("ww ww www", 25), "5 by 2")
    check.equal(shape("ww ww www", 24), "3 by 3")
    check.equal(shape("ww-www", 25), "3 by 2")
    check.equal(shape("wwwwwww", 15), "3 by 3")
    check.equal(shape("www", 1), "1 by 3")
    check.equal(shape("w ww\u{a0}w", 20), "4 by 2")
    check.equal(shape("ww\u{200b}www", 20), "3 by 2")
    check.equal(shape("www\u{ad}ww", 20), "4 by 2", "a soft hyphen shows at a break")
    check.equal(shape("w\u{ad}ww\u{ad}w", 15), "3 by 2", "and needs room")
    check.equal(shape("ww  ", 25), "4 by 1", "a caret can follow spaces")
    check.equal(shape("ww        ", 25), "2 by 1")
    check.equal(select(2, g.measure("e\u{301}\u{323}👩‍🚀", { size = 20, width = 1 })), 50.0)]],
    (function()
      local files = kit.blocks()
      files["blocks.fnt"] = files["blocks.fnt"]
        .. "char id=160 x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance=5"
      return files
    end)()
  )
end)

test("lines break at the same places with any version of libunibreak", function()
  kit.run [[
    -- Each text just fails to fit, and so its first line ends at its last chance: the "|".
    for _, case in ipairs {
      "mmmmmm |HP+5", "mmmmmm |a%", "mmmmmm |What?…", "mmmmmm |5₽", "mmmm ab-\u{301}|c", "mmmm אב-|ג",
      "語語語 |a（語", "語語語語ｱ|ｲ", "mmmmmm |\u{200e}a",
    } do
      local text, first = case:gsub("|", ""), case:match("(.-) ?|")
      check.near(width(text, { width = width(text) - 1 }), width(first), 0.001, case)
    end]]
end)

test("any text fits the width that was measured for it, and wraps within a smaller one", function()
  kit.run [[
    math.randomseed(7)
    local pieces = { "a", "AV", "fi", " ", " ", "-", "(", ")", "12", "سلام", "שלום", "हिन्दी", "語", "。",
      "🐉", "\u{301}", "\u{200d}", "\u{202e}", "\u{2067}", "\u{2069}", "\u{ad}", "\t", "\xff" }
    for _ = 1, 400 do
      local text = ""
      for _ = 1, math.random(30) do text = text .. pieces[math.random(#pieces)] end
      local whole = width(text, { size = 20 })
      check.equal(select(2, g.measure(text, { size = 20, width = whole })), 25.0, text)
      -- Kerning and joining change a little at a line's end.
      assert(width(text, { size = 20, width = 100 }) < 104, text)
    end]]
end)

test("more text than the layout cache holds is measured the same", function()
  kit.run [[
    local first, long = width("first"), ("w"):rep(50000)
    for i = 1, 20 do width(i .. long) end
    check.equal(width("first"), first)]]
end)

test("misuse is named", function()
  kit.run [[
    local fails = check.fails
    fails("unknown option 'outlien' (did you mean 'outline'?)", g.measure, "a", { outlien = "#000" })
    fails("'shadow' must be a colour", g.measure, "a", { shadow = true })
    fails("'direction' must be 'auto', 'ltr' or 'rtl'", g.measure, "a", { direction = "up" })
    fails("'language' must be a tag such as", g.measure, "a", { language = "Brazilian Portuguese" })
    fails("span 2 must be a string", g.measure, { "a", true })
    fails("span 1 must look like", g.measure, { { 1, 0, 0 }, "as in LÖVE" })
    fails("(did you mean 'color'?)", g.measure, { { "a", colour = "#f00" } })
    fails("'text' must be a list of spans", g.measure, { "a", color = "#f00" })
    fails("more than a million bytes", g.measure, { ("a"):rep(1000000), "a" })]]
end)

check.done()
