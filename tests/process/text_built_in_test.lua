-- The built-in font, on a machine with no font installed.
local check = require "check"
local kit = require "paint_kit"
local shell = require "shell"
local test = check.test

local SAMPLES = [[{
  "AVATAR Today: fine, 1234567890!", "Łódź, Şişli, Việt Nam, ə, e\u{301}", "Καλημέρα", "Привет, ґанок, Қазақ",
  "שָׁלוֹם", "مرحبًا أيها المسافر! لا ٢٥ پژگ", "“€5” – … ™ № ½ ← ⬆ ≤ ∞ ⌘ ┌─┐ ▶ ♥ ★ ✓ ⚡", "\xff",
}]]

-- Runs `body`, and gives what it printed and the bytes of its screenshot.
local function run(body, installed)
  local folder <close> = shell.folder {
    ["main.lua"] = "local g, samples = rt.gfx, " .. SAMPLES .. body,
    ["whole.ttf"] = kit.installed("DejaVuSans.ttf"),
    ["fonts.conf"] = "<fontconfig><cachedir>.</cachedir></fontconfig>",
  }
  if not installed then folder.environment = "FONTCONFIG_FILE=" .. shell.quote(folder.path .. "/fonts.conf") end
  local result = folder:run("main.lua", "--headless", "--ticks", "1", "--screenshot", "shot.png")
  check.equal(result.err .. result.status, "0")
  return result.out, shell.read(folder.path .. "/shot.png")
end

local SHOW = [[
  local options = { size = 20, font = %s }
  for _, text in ipairs(samples) do print(g.measure(text, options)) end
  function rt.draw() g.text(table.concat(samples, "\n"), 10, 10, options) end]]

test("it measures and paints as the whole of DejaVu Sans does, whatever is installed", function()
  local measures, picture = run(SHOW:format("g.font('whole.ttf')"))
  for _, installed in ipairs { false, true } do
    local own_measures, own_picture = run(SHOW:format("nil"), installed)
    check.equal(own_measures, measures)
    assert(own_picture == picture, "the pictures differ")
  end
  assert(picture ~= select(2, run("function rt.draw() end")))
end)

test("its measures, on which replays depend, are fixed", function()
  local widths = run "for _, text in ipairs(samples) do print(math.floor(g.measure(text, { size = 2048 }) + 0.5)) end"
  check.equal((widths:gsub("\n", " ")), "34465 26002 10263 22885 4532 25356 45381 2100 ")
end)

test("a character that it lacks comes from the system, or else is a box", function()
  local body = [[
    print(g.measure("語", { size = 2048 }) // 1)
    function rt.draw() g.text("語", 10, 10) end]]
  local box, picture = run(body)
  check.equal(box, "1229.0\n")
  assert(picture ~= select(2, run("function rt.draw() end")))
  check.equal(run(body, true), "2048.0\n")
end)

-- Packs for a stand-in for the Linux player, and gives what was said and the exit status.
local function pack(files)
  local folder <close> = shell.folder(files)
  shell.must(
    ("cd %s && mkdir -p bin/players/linux && cp %s bin/runtime && ln -s ../../runtime bin/players/linux/ && "):format(
      shell.quote(folder.path), shell.quote(shell.runtime)
    ) .. "bin/runtime --notices >bin/players/linux/NOTICES.txt"
  )
  return shell.capture("cd " .. shell.quote(folder.path) .. " && bin/runtime pack game --for linux -o out 2>&1")
end

-- Each warning's place and character.
local function warnings(files)
  local said, status = pack(files)
  check.equal(status, 0, said)
  local found = {}
  for place, code in said:gmatch("(%S+): warning: no font of the game has the character (%S+),") do
    found[#found + 1] = place .. " " .. code
  end
  return table.concat(found, ", ")
end

test("pack --for warns of characters that neither it nor a font of the game has", function()
  local files = {
    ["game/main.lua"] = "-- 語\n--[==[ ]] 語\n]==] return " .. SAMPLES .. ", '\\\\u{8a9e}\\t\u{200d}' -- '語",
    ["game/a.lua"] = "return 'it\\'s',\r\n'-- क', '語'",
    ["game/b.lua"] = "return [[ ' \n--\n語]]",
    ["game/c.lua"] = 'return "\\u{1f409}"',
    ["game/d.lua"] = 'return "♥\\u{fe0f}"',
    ["game/e.csv"] = "hello,-- नमस्ते",
  }
  check.equal(warnings(files), "a.lua:2 U+0915, b.lua:3 U+8A9E, c.lua:1 U+1F409, d.lua:1 U+2665, e.csv:1 U+0928")
  files["game/fonts/hindi.ttf"] = kit.installed("Lohit-Devanagari.ttf")
  check.equal(warnings(files), "a.lua:2 U+8A9E, b.lua:3 U+8A9E, c.lua:1 U+1F409, d.lua:1 U+2665")
end)

test("pack --for refuses a font that the players cannot read, or warns if it may go unused", function()
  local files = { ["game/main.lua"] = "", ["game/a.woff2"] = kit.installed("fontawesome-webfont.woff2") }
  local said, status = pack(files)
  check.contains(said, "a.woff2: warning: the players cannot read this kind of font")
  check.equal(status, 0)
  files["game/main.lua"] = "rt.gfx.font('a.woff2')"
  said, status = pack(files)
  check.contains(said, "a.woff2: the players cannot read this kind of font; convert it")
  check.equal(status, 1)
end)

check.done()
