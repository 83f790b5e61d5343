-- Small files of each kind that a game loads, for games that do not care what is in them.
local png = require "png"
local shell = require "shell"
local wav = require "wav"

local wave = wav.holding(("\128"):rep(800), { rate = 8000, bits = 8 })

local map = [[
<map orientation="orthogonal" width="2" height="2" tilewidth="16" tileheight="16">
  <tileset firstgid="1" name="tiles" tilewidth="16" tileheight="16" tilecount="16" columns="4"><image source="tiles.png" width="64" height="64"/></tileset>
  <layer name="ground" width="2" height="2"><data encoding="csv">1,0,0,2</data></layer>
  <objectgroup name="things"><object id="1" name="start" x="8" y="8"><point/></object></objectgroup>
</map>]]

local by_extension = {
  png = png.of("rgbk gbkr bkrg krgb", 16),
  wav = wave,
  ogg = wave,
  tmx = map,
  ttf = shell.read(shell.must("fc-match -f '%{file}' DejaVuSans")),
}

-- `source` as main.lua, with a file for each name that it has in double quotes.
return function(source)
  local files = { ["main.lua"] = source, ["tiles.png"] = by_extension.png }
  for name, extension in source:gmatch('"([%w_/]+%.(%a+))"') do
    files[name] = by_extension[extension]
  end
  return files
end
