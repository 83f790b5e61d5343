-- Holds a player's fonts, images and sounds against the ordinary build's. The player's libraries are
-- compiled with other options, some are of other versions, and its MP3 decoder is another one.
local check = require "check"
local kit = require "paint_kit"
local shell = require "shell"

local formats = {}

local GAME = [[
  local g = rt.gfx
  local TEXT = "AVATAR office cab, HP+5 What?… e\u{301} Привет שָׁלוֹם مرحبًا (25) ♥ ⚡"
  local FONTS = { "none", "blocks.fnt", "Roboto-Regular.ttf", "terminus-normal.otb", "fontawesome-webfont.woff",
    "FontAwesome.otf", "Lohit-Devanagari.ttf", "wqy-microhei.ttc", "NotoColorEmoji.ttf" }
  local MORE = { " ב a", " ב a", " ǅ", " ╬", " \u{f004}", " \u{f004}", " क्षत्रिय", " 語、ｱｲ a（っ）", " 👩‍🚀👋🏽🇧🇷" }
  for i, name in ipairs(FONTS) do
    local options = { font = i > 1 and g.font(name) or nil, size = 20 }
    for width = 10, 900, 13 do
      options.width = width
      print(name, ("%a %a"):format(g.measure(TEXT .. MORE[i], options)))
    end
  end
  for _, name in ipairs(rt.fs.list("sounds")) do
    print(name, rt.audio.sound("sounds/" .. name).duration, rt.audio.music("sounds/" .. name).duration)
  end
  rt.config{ width = 400, height = 120 }
  function rt.draw()
    for i, name in ipairs(rt.fs.list("images")) do g.image("images/" .. name):draw(i * 40 - 40, 0) end
    g.text("Text Привет مرحبًا ♥ cab", 0, 50, { size = 20, outline = "#f00" })
    g.text("cab \u{f004} 🐉", 0, 80, { size = 20, font = { g.font(FONTS[2]), g.font(FONTS[6]), g.font(FONTS[9]) } })
  end]]

local function game_files()
  local files = kit.blocks()
  files["main.lua"] = GAME
  for name in GAME:gmatch('"([%w-]+%.[otw]%l+)"') do
    files[name] = kit.installed(name)
  end
  for kind, from in pairs { images = "/tests/data/images/", sounds = "/tests/lua/data/sounds/" } do
    for name in shell.must("ls " .. shell.quote(shell.project .. from)):gmatch("%S+") do
      files[kind .. "/" .. name] = shell.read(shell.project .. from .. name)
    end
  end
  files["sounds/joined.mp3"] = files["sounds/tone.mp3"]:rep(2)
  return files
end

-- `run` is as Folder:run, but with the player.
function formats.compare(run)
  local folder <close> = shell.folder(game_files())
  local results = {}
  for i, each in ipairs { folder.run, run } do
    results[i] = each(folder, "main.lua", "--headless", "--ticks", "1", "--watchdog", "100", "--screenshot", i .. ".png")
    check.equal(results[i].err .. results[i].status, "0")
  end
  check.contains(results[1].out, "tone.opus\t0.5\t0.5")
  local next_line = results[2].out:gmatch("[^\r\n]+")
  for line in results[1].out:gmatch("[^\n]+") do
    check.equal(next_line(), line)
  end
  local width, height, expected = shell.png(folder.path .. "/1.png")
  local found = select(3, shell.png(folder.path .. "/2.png"))
  for y = 0, height - 1 do
    for x = 0, width - 1 do
      if found(x, y) ~= expected(x, y) then check.equal(found(x, y), expected(x, y), ("at %d, %d"):format(x, y)) end
    end
  end
end

return formats
