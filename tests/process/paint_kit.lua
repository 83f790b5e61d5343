-- What the tests of text and particles share: fonts, measuring, and looking at painted pixels.
local check = require "check"
local png = require "png"
local shell = require "shell"

local kit = {}

-- The bytes of an installed font, by the name of its file.
function kit.installed(name)
  local path = shell.must("find /usr/share/fonts* -name " .. shell.quote(name) .. " | head -n 1")
  assert(path ~= "", name .. " is not installed")
  return shell.read(path)
end

-- A BMFont of size 10 whose glyphs are blocks of 4 by 4 pixels that stand on the baseline. Each
-- advances by 5. "a" is red, "b" green, "c" blue and "w" white; so are the Hebrew alef, bet and
-- gimel red, green and blue. "(" is black and ")" white. The pair "ab" is kerned by -1.
kit.BLOCKS = {
  [0x61] = 0, [0x62] = 4, [0x63] = 8, [0x77] = 12, [0x5d0] = 0, [0x5d1] = 4, [0x5d2] = 8,
  [0x28] = 16, [0x29] = 12, [0x2d] = 16,
}
kit.PAGE = png.of("rgbwk", 4)

function kit.blocks()
  local lines = {
    'info face="Five Blocks" size=-10 bold=0 charset="" padding=0,0,0,0',
    "common lineHeight=12 base=9 scaleW=20 scaleH=4 pages=1 packed=0",
    'page id=0 file="blocks page.png"',
    "char id=32 x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance=5 page=0 chnl=15",
  }
  for code, x in pairs(kit.BLOCKS) do
    local format = 'char id=%-5d x=%d y=0 width=4 height=4 xoffset=0 yoffset=5 xadvance=5 letter="""'
    lines[#lines + 1] = format:format(code, x)
  end
  lines[#lines + 1] = "kerning first=97 second=98 amount=-1\n"
  return { ["blocks.fnt"] = table.concat(lines, "\n"), ["blocks page.png"] = kit.PAGE }
end

local PRELUDE = [[
  local g = rt.gfx
  local function font(name) return g.font(name) end
  local function width(text, options) return (g.measure(text, options)) end
]]

-- Runs `body` as a game, with `check` at hand, and expects it to pass.
function kit.run(body, files)
  files = files or {}
  files["check.lua"] = shell.read(shell.project .. "/tests/lua/check.lua")
  files["main.lua"] = PRELUDE:gsub("\n", " ") .. "local check = require 'check' " .. body
  local result = shell.headless(files, "--ticks", "1", "--watchdog", "100")
  check.equal(result.err .. result.status, "0")
end

local Picture = {}
Picture.__index = Picture

kit.BACKGROUND = "#808080"

local environment = ""

-- As check.test, once with each renderer.
function kit.test_renderers(name, body)
  for _, driver in ipairs { "software", "opengl" } do
    -- The graphics driver does not free all that it takes.
    environment = (driver == "opengl" and "ASAN_OPTIONS=detect_leaks=0 " or "") .. "SDL_RENDER_DRIVER=" .. driver
    check.test(name .. ", with " .. driver, body)
  end
  environment = ""
end

-- Paints each of `bodies` on a grey picture of 200 by 100, and returns the pictures.
function kit.paint(files, config, ...)
  local cells = {}
  for i, body in ipairs { ... } do
    local format = "g.clip(0, %d, 200, 100) top = %d do %s end"
    cells[i] = format:format(i * 100 - 100, i * 100 - 100, body)
  end
  files["main.lua"] = PRELUDE
    .. ([[
    rt.config{ width = 200, height = %d, %s }
    local top
    local function text(s, x, y, options) g.text(s, x, y + top, options) end
    function rt.draw() g.clear("%s") %s end]]):format(#cells * 100, config, kit.BACKGROUND, table.concat(cells, "\n"))
  local folder <close> = shell.folder(files)
  folder.environment = environment
  local result = folder:run("main.lua", "--headless", "--ticks", "1", "--screenshot", "shot.png")
  check.equal(result.err, "")
  local pixel, pictures = select(3, shell.png(folder.path .. "/shot.png")), {}
  for i = 1, #cells do
    pictures[i] = setmetatable({ at = function(x, y) return pixel(x, y + i * 100 - 100) end }, Picture)
  end
  return table.unpack(pictures)
end

-- The box around the pixels of one colour, or of any but the background, as "left top right bottom";
-- and how many there are.
function Picture:box(color)
  local left, top, right, bottom, count = math.huge, math.huge, 0, 0, 0
  for y = 0, 99 do
    for x = 0, 199 do
      local found = self.at(x, y)
      if found == color or not color and found ~= kit.BACKGROUND then
        left, top, count = math.min(left, x), math.min(top, y), count + 1
        right, bottom = math.max(right, x + 1), math.max(bottom, y + 1)
      end
    end
  end
  return count > 0 and table.concat({ left, top, right, bottom }, " ") or "nothing", count
end

-- The blocks along row `y`, as letters, without the blanks at its end.
function Picture:blocks(y)
  local letters = { ["#ff0000"] = "r", ["#00ff00"] = "g", ["#0000ff"] = "b", ["#000000"] = "k", ["#ffffff"] = "w" }
  local row = ""
  for x = 1, 199, 5 do
    row = row .. (letters[self.at(x, y)] or " ")
  end
  return (row:gsub(" +$", ""))
end

-- How many pixels differ from those of `other`.
function Picture:differences(other)
  local count = 0
  for y = 0, 99 do
    for x = 0, 199 do
      if self.at(x, y) ~= other.at(x, y) then count = count + 1 end
    end
  end
  return count
end

return kit
