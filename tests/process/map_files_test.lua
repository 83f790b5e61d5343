-- Map files that are unusual, wrong, damaged or too large.
local check = require "check"
local png = require "png"
local shell = require "shell"
local tmx = require "tmx"
local test = check.test

local MAPS = shell.project .. "/tests/lua/data/maps/"
local GOOD = tmx.map(tmx.layer("ground", "12 34"))
local JSON = [[{"type": "map", "orientation": "orthogonal", "width": 2, "height": 2, "tilewidth": 8, "tileheight": 8,
"tilesets": [{"firstgid": 1, "name": "set", "tilewidth": 8, "tileheight": 8, "image": "tiles.png"}],
"layers": [{"type": "tilelayer", "name": "ground", "width": 2, "height": 2, "data": [1, 2, 3, 4]}]}]]
local CSV = '<data encoding="csv">1,2,3,4</data>'

local function xml(old, new)
  return shell.replace(GOOD, old, new)
end

local function json(old, new)
  return shell.replace(JSON, old, new)
end

local function packed(compression, text)
  return xml(CSV, ('<data encoding="base64" compression="%s">%s</data>'):format(compression, text))
end

-- `cases` holds maps and what each must give, in turn: the value of `code`, or else its error.
local function try(cases, code, files)
  files = files or {}
  files["tiles.png"] = tmx.IMAGE
  files["main.lua"] = ([[
    for i = 1, %d, 2 do
      local _, result = pcall(function() local map = rt.map.load(i .. ".map") return %s end)
      print((tostring(result):gsub("\n", " "):gsub("^main.lua:2: ", ""):gsub("^rt.map.load: " .. i .. ".map: ", "")))
    end
  ]]):format(#cases, code or "'loaded'")
  for i = 1, #cases, 2 do
    files[i .. ".map"] = cases[i]
  end
  local result = shell.headless(files, "--ticks", "0")
  check.equal(result.err, "")
  local lines = result.out:gmatch("[^\n]+")
  for i = 2, #cases, 2 do
    check.equal(lines(), cases[i])
  end
end

test("a file of the wrong kind is named for what it is", function()
  try {
    "", "it is empty",
    tmx.IMAGE, "it is not XML or JSON from Tiled",
    "<html></html>", "it is not a Tiled map",
    '{"name": "package"}', "it is not a Tiled map",
    shell.read(MAPS .. "tiles/a.tsx"), "it is a tileset, not a map",
    shell.read(MAPS .. "tiles/a.tsj"), "it is a tileset, not a map",
    xml('orthogonal"', 'oblique" skewx="8" skewy="8"'), "its skew flattens the cells to lines",
    json("orthogonal", "round"), "unknown orientation 'round'",
    xml("</layer>", "</layers>"), "line 3 is not valid XML: mismatched tag",
    json('"layers":', '"layers"'), "line 3 is not valid JSON",
    xml("ground", "\xb5\xd8"), "line 3 is not UTF-8",
    json("ground", "\xb5\xd8"), "line 3 is not UTF-8",
  }
end)

test("JSON is held to its limits exactly, and only blanks may follow it", function()
  local function nested(depth)
    return json('"layers":', '"a":' .. ("["):rep(depth - 1) .. ("]"):rep(depth - 1) .. ',"layers":')
  end
  try {
    nested(100), "loaded",
    nested(101), "it nests deeper than the limit of 100",
    json('"layers":', '"a":"' .. ("["):rep(200) .. '","layers":'), "loaded",
    JSON .. "\r\n\26\0\0", "loaded",
    "{}\n\nmore", "line 3 is not valid JSON",
  }
end)

test("a map cut at any byte is said to be cut short", function()
  local cases = {}
  for _, text in ipairs { GOOD:sub(1, -2), JSON } do
    for length = 1, #text - 1 do
      table.move({ text:sub(1, length), "it is cut short" }, 1, 2, #cases + 1, cases)
    end
  end
  try(cases)
end)

test("a fault in a file that the map names is traced to that file", function()
  local function external(source)
    return (GOOD:gsub("<tileset.-</tileset>", '<tileset firstgid="1" source="' .. source .. '"/>'))
  end
  local function templated(name)
    return tmx.map(tmx.objects("things", '<object id="3" template="' .. name .. '"/>'))
  end
  try({
    external("none.tsx"), "none.tsx: No such file or directory",
    external("Sets/cut.tsx"), "Sets/cut.tsx: there is no such file, but there is 'sets/cut.tsx': letter case matters",
    external("sets/cut.tsx"), "sets/cut.tsx: it is cut short",
    external("sets/lost.tsx"), "sets/lost.tsx: sets/tiles.png: No such file or directory",
    external("1.map"), "1.map: it is a map, not a tileset",
    external("../a.tsx"), "../a.tsx: it is outside the game's folder",
    external("/a.tsx"), "/a.tsx: it is outside the game's folder",
    external("C:/art/a.tsx"), "C:/art/a.tsx: it is outside the game's folder",
    xml("tiles.png", "cut.png"), "tileset 'set': cut.png: it is cut short",
    xml('<image source="tiles.png"/>', '<image format="png"><data encoding="base64">AAAA</data></image>'),
    "tileset 'set': its image is embedded; save that as a PNG file, and use the file",
    templated("none.tx"), "layer 'things': object 3: none.tx: No such file or directory",
    templated("bare.tx"), "bare.tx: it has a tile, but names no tileset file",
  }, nil, {
    ["sets/cut.tsx"] = "<tileset name=",
    ["sets/lost.tsx"] = '<tileset tilewidth="8" tileheight="8"><image source="tiles.png"/></tileset>',
    ["cut.png"] = tmx.IMAGE:sub(1, 60),
    ["bare.tx"] = '<template><object gid="1"/></template>',
  })
end)

test("a wrong value is named with its place", function()
  try {
    xml("1,2,3,4", "1,2,3"), "layer 'ground': it has 3 tiles, too few for its size of 2 by 2",
    json("3, 4]", "3, 4, 1]"), "layer 'ground': it has more tiles than fit its size of 2 by 2",
    json("[1, 2, 3, 4]", "[]"), "layer 'ground': it has 0 tiles, too few for its size of 2 by 2",
    xml("1,2,3,4", "1,2,-3,4"), "layer 'ground': '-3' is not a tile id followed by a comma",
    xml("1,2,3,4", "1,2,4294967297,4"), "layer 'ground': '4294967297' is not a tile id followed by a comma",
    xml("1,2,3,4", "1,2.5,3,4"), "layer 'ground': '2.5' is not a tile id followed by a comma",
    packed("lzma", "AAAA"), "layer 'ground': unknown compression 'lzma'",
    packed("zlib", "AA*A"), "layer 'ground': its data is not valid base64",
    packed("zlib", "AAAAAAAA"), "layer 'ground': its compressed data is damaged",
    packed("zlib", "eJxjZGBgYAJi"), "layer 'ground': its compressed data is cut short",
    packed("zstd", "KLUv/SAgAQEAAQAA"), "layer 'ground': its compressed data is damaged",
    xml('name="ground"', 'name="ground" opacity="0,5"'), "layer 'ground': 'opacity' must be a number, not '0,5'",
    xml('name="ground"', 'name="ground" offsetx="nan"'), "layer 'ground': 'offsetx' must be a number, not 'nan'",
    xml('name="ground"', 'name="ground" tintcolor="red"'), "layer 'ground': 'tintcolor' must be a colour, not 'red'",
    xml('height="4" tilewidth="8"', 'height="4"'), "'tilewidth' is missing",
    xml(CSV, '<properties><property name="n" type="int" value="1.5"/></properties>' .. CSV),
    "layer 'ground': property 'n': 'value' must be a whole number, not '1.5'",
    tmx.map(tmx.objects("o", '<object id="2"><polygon points="0,0 1"/></object>')), "layer 'o': object 2: 'points' must be like '0,0 8,0', not ' 1'",
    tmx.map("", '<tile id="1"><animation><frame tileid="4" duration="1"/></animation></tile>'),
    "tile 1 of 'set': its animation shows tile 4, which the tileset does not have",
    xml(CSV, '<data encoding="csv"><chunk x="0" y="0" width="2" height="1">1,1</chunk><chunk x="1" y="0" width="1" height="1">1</chunk></data>'),
    "layer 'ground': two chunks overlap at column 1, row 0",
  }
end)

test("a map past a limit is refused before it is unpacked", function()
  try({
    xml('width="4"', 'width="2000000000"'), "'width' must be from 0 to 65536, not '2000000000'",
    xml('width="2" height="2"', 'width="60000" height="60000"'), "layer 'ground': the layers hold 3600000000 tiles; the limit is 8192 by 8192 in all",
    packed("zlib", "eJxjZGBgYAJiZiBmAWJWBoYFQIqBHYjZGBgEAAngAM0="), "layer 'ground': it has more tiles than fit its size of 2 by 2",
    packed("zstd", "KLUv/SAgAQEAAQAAAAIAAAADAAAABAAAAAUAAKAAAAAABwAAAAYAABA="), "layer 'ground': it has more tiles than fit its size of 2 by 2",
    tmx.map(("<group>"):rep(32) .. ("</group>"):rep(32)), "loaded",
    tmx.map(("<group>"):rep(33) .. ("</group>"):rep(33)), "layer '': groups nest deeper than the limit of 32",
    tmx.map(("<a>"):rep(100000)), "it nests deeper than the limit of 100",
    '{"a":' .. ("["):rep(100000), "it nests deeper than the limit of 100",
    '{"a":[' .. ("0,"):rep(4000000), "it holds more than the limit of 4000000 values",
    xml("tiles.png", "huge.png"), "tileset 'set': huge.png: it is 90000 by 90000 pixels; the limit is 16384 on a side, and 8192 by 8192 in all",
  }, nil, { ["huge.png"] = png.claiming(90000, 90000, "") })
end)

test("a map reads the same however an editor has saved it", function()
  local function utf16(text)
    return "\xff\xfe" .. text:gsub(".", "%0\0")
  end
  local declared = '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE map SYSTEM "map.dtd">\n' .. GOOD
  local cases = {}
  for i, text in ipairs {
    "\xef\xbb\xbf" .. declared:gsub("\n", "\r\n"),
    "\xef\xbb\xbf" .. JSON:gsub("\n", "\r\n"),
    utf16(declared),
    utf16(JSON),
    "\n  " .. declared,
    xml("1,2,3,4", "\r\n\t1, 2,\r\n\t3, 4,\r\n"),
    xml("1,2,3,4", "1,2,<!-- a note --><![CDATA[3,4]]>"),
    xml("tiles.png", ".\\tiles.png"),
    json("[1, 2, 3, 4]", "[\n\t1,\n\t2,\n\t3,\n\t4\n]"),
    json("[1, 2, 3, 4]", "[1.0, 2.0, 3.0, 4.00]"),
    json('"type": "map"', '"future": [{"data": "\\"]"}], "class": null'),
  } do
    cases[2 * i - 1], cases[2 * i] = text, "4"
  end
  try(cases, "map:tile_at(8, 8, 'ground').tile")
end)

test("classes and lists are tables, and `class` is read as `type` is", function()
  local code = "('%s %s %s %s %s %s'):format(map.class, map:object(1).class, map.properties.stats.hp, "
    .. "map.properties.stats.inner.on, map.properties.list[1], map.properties.list[2][1])"
  local nested = [[<properties><property name="stats" type="class"><properties><property name="hp" type="int" value="3"/>
    <property name="inner" type="class"><properties><property name="on" type="bool" value="true"/></properties></property></properties></property>
    <property name="list" type="list"><item type="float" value="1"/><item type="list"><item value="deep"/></item></property></properties>]]
  local in_json = [[{"class": "cave", "properties": [{"name": "stats", "type": "class", "value": {"hp": 3, "inner": {"on": true}}},
    {"name": "list", "type": "list", "value": [{"type": "float", "value": 1}, {"type": "list", "value": [{"type": "string", "value": "deep"}]}]}],]]
  try({
    shell.replace(tmx.map(nested .. tmx.objects("o", '<object id="1" class="bat"/>')), "<map", '<map class="cave"'),
    "cave bat 3 true 1.0 deep",
    in_json .. json('"layers": [', '"layers": [{"type": "objectgroup", "objects": [{"id": 1, "class": "bat"}]}, '):sub(2),
    "cave bat 3 true 1.0 deep",
  }, code)
end)

test("a colour, file or object that is left empty is nil, and hides its tile's", function()
  local own = '<properties><property name="a" type="color" value=""/><property name="b" type="file" value=""/></properties>'
  local map = tmx.map(tmx.objects("o", '<object id="1" gid="1">' .. own .. "</object>"), '<tile id="0">' .. tmx.properties { "a", "#fff" } .. "</tile>")
  try({ map, "true" }, "next(map:object(1).properties) == nil")
end)

test("either notation may name the other's tilesets and templates, even ones that the map lacks", function()
  local object = '"layers": [{"type": "objectgroup", "objects": [{"id": 1, "template": "%s", "x": 0, "y": 8}]}, '
  try({
    json('"layers": [', object:format("templates/pool.tx")), "a 4 lava",
    tmx.map(tmx.objects("o", '<object id="1" template="b.tj"/>')), "a 4 lava",
  }, "('%s %d %s'):format(map:object(1).tileset, map:object(1).index, map:object(1).class)", {
    ["templates/pool.tx"] = shell.read(MAPS .. "templates/pool.tx"),
    ["b.tj"] = '{"type": "template", "tileset": {"firstgid": 3, "source": "tiles/a.tsj"}, "object": {"gid": 7}}',
    ["tiles/a.tsx"] = shell.read(MAPS .. "tiles/a.tsx"),
    ["tiles/a.tsj"] = shell.read(MAPS .. "tiles/a.tsj"),
    ["tiles/a.png"] = shell.read(MAPS .. "tiles/a.png"),
  })
end)

test("a tile may be part of an image, and be fitted to the grid", function()
  local function collection(options)
    return (tmx.map(tmx.layer("ground", "1", tmx.SOLID)):gsub("<tileset.-</tileset>",
      '<tileset firstgid="1" ' .. options .. '><tile id="0" x="8" width="16" height="4"><image source="tiles.png"/></tile></tileset>'))
  end
  try({
    collection(""), "0 4 16 4",
    collection('tilerendersize="grid"'), "0 0 8 8",
    collection('tilerendersize="grid" fillmode="preserve-aspect-fit"'), "0 3 8 2",
  }, "(function(b) return ('%g %g %g %g'):format(b.x, b.y, b.w, b.h) end)(map:add_to(rt.physics.world())[1])")
end)

check.done()
