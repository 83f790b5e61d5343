-- Writes small Tiled maps for tests, of tiles 8 px square.
local png = require "png"

local tmx = {}

-- Four tiles: red, green, blue and black.
tmx.IMAGE = png.of("rgbk", 8)

-- `values` holds names and values in turn.
function tmx.properties(values)
  local parts = {}
  for i = 1, #values, 2 do
    local kind = ({ boolean = "bool", number = "float", string = "string" })[type(values[i + 1])]
    parts[#parts + 1] = ('<property name="%s" type="%s" value="%s"/>'):format(values[i], kind, values[i + 1])
  end
  return "<properties>" .. table.concat(parts) .. "</properties>"
end

tmx.SOLID = tmx.properties { "solid", true }

-- `art` is words, one a row, of digits that are tile ids and dots for none. `ids` gives other letters.
function tmx.layer(name, art, inside, ids)
  local cells, width, height = {}, 0, 0
  for word in art:gmatch("%S+") do
    width, height = #word, height + 1
    for letter in word:gmatch(".") do
      cells[#cells + 1] = ids and ids[letter] or tonumber(letter) or 0
    end
  end
  return ('<layer name="%s" width="%d" height="%d">%s<data encoding="csv">%s</data></layer>\n'):format(
    name, width, height, inside or "", table.concat(cells, ","))
end

function tmx.objects(name, inside)
  return ('<objectgroup name="%s">%s</objectgroup>\n'):format(name, inside)
end

-- Its tileset is cut from tiles.png, and described by `tiles`.
function tmx.map(layers, tiles)
  return ([[
<map orientation="orthogonal" width="4" height="4" tilewidth="8" tileheight="8">
<tileset firstgid="1" name="set" tilewidth="8" tileheight="8"><image source="tiles.png"/>%s</tileset>
%s</map>
]]):format(tiles or "", layers)
end

return tmx
