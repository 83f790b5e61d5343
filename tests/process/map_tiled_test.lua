-- What Tiled does beyond plain tile layers: projects, worlds, text, blending, and lenience.
local check = require "check"
local kit = require "paint_kit"
local live = require "live"
local shell = require "shell"
local tmx = require "tmx"
local test = check.test

-- Returns what `code` prints, with `map` loaded from maps/a.tmx, and what went to standard error.
local function run(map, code, files)
  files = files or {}
  files["maps/a.tmx"], files["maps/tiles.png"] = map, tmx.IMAGE
  files["main.lua"] = "local map, world = rt.map.load('maps/a.tmx'), rt.physics.world()\n" .. code
  local result = shell.headless(files, "--ticks", "0")
  return (result.out:gsub("\t", " "):gsub("\n$", "")), result.err
end

local function paint(map, code)
  local folder <close> = shell.folder {
    ["a.tmx"] = map,
    ["tiles.png"] = tmx.IMAGE,
    ["main.lua"] = "rt.config{ width = 64, height = 64 } local map = rt.map.load('a.tmx') function rt.draw() " .. code .. " end",
  }
  check.equal(folder:run("main.lua", "--headless", "--ticks", "0", "--screenshot", "a.png").err, "")
  return (select(3, shell.png(folder.path .. "/a.png")))
end

test("a stale tile id is a warning, and an empty cell", function()
  local map = tmx.map(tmx.layer("ground", "15 65", tmx.SOLID) .. tmx.objects("o", '<object id="2" gid="9"/>'))
  local out, err = run(map, "print(map:tile_at(9, 1), map:get_tile('ground', 0, 0), #map:add_to(world), map:object(2).tile) function rt.draw() map:draw() end")
  check.equal(out, "nil 1 1 nil")
  check.equal(err, "warning: maps/a.tmx: layer 'ground': no tileset has tile 5, which is at column 1, row 0; such cells are left empty\n"
    .. "warning: maps/a.tmx: layer 'o': object 2: no tileset has its tile, 9; it has no picture\n")
end)

test("an image that has been widened is a warning", function()
  check.contains(select(2, run(shell.replace(tmx.map(""), 'name="set"', 'name="set" columns="3"'), "")), "now has 4 columns of tiles, not 3")
  check.equal(select(2, run(shell.replace(tmx.map(""), 'name="set"', 'name="set" columns="4"'), "")), "")
end)

test("`solid` counts on a tileset, unless the tile says otherwise", function()
  local inside = tmx.properties { "solid", true, "friction", 0.25 } .. '<tile id="1">' .. tmx.properties { "solid", false } .. "</tile>"
  check.equal(run(tmx.map(tmx.layer("ground", "12"), inside), "local all = map:add_to(world) print(#all, all[1].w, all[1].friction)"), "1 8.0 0.25")
end)

test("a URL in a file property is unchanged", function()
  local map = tmx.map('<properties><property name="a" type="file" value="https://example.org/a"/></properties>')
  check.equal(run(map, "print(map.properties.a)"), "https://example.org/a")
end)

local PROJECT = [[{"propertyTypes": [
  {"type": "enum", "name": "Mood", "values": ["calm"]},
  {"type": "class", "name": "Stats", "members": [{"name": "hp", "type": "int", "value": 1}, {"name": "mp", "type": "int", "value": 2},
    {"name": "xp", "type": "int", "value": 3}]},
  {"type": "class", "name": "bat", "members": [{"name": "speed", "type": "float", "value": 4}, {"name": "cry", "type": "file", "value": "cry.wav"},
    {"name": "stats", "type": "class", "propertyType": "Stats", "value": {"mp": 20}}]}]}]]

test("a class's defaults come from the project, and are overridden by the tile and the object", function()
  local own = [[<properties><property name="stats" type="class" propertytype="Stats"><properties>
    <property name="hp" type="int" value="10"/></properties></property></properties>]]
  local map = tmx.map(tmx.objects("o", '<object id="1" class="bat"/><object id="2" class="bat" gid="1">' .. own .. "</object>"),
    '<tile id="0">' .. tmx.properties { "speed", 9 } .. "</tile>")
  local code = "for _, o in ipairs(map:objects()) do local p = o.properties print(p.speed, p.cry, p.stats.hp, p.stats.mp, p.stats.xp) end"
  check.equal(run(map, code, { ["game.tiled-project"] = PROJECT }), "4.0 cry.wav 1 20 3\n9.0 cry.wav 10 20 3")
end)

test("a map follows its project, and a world its file", function()
  local game <close> = live.start {
    ["main.lua"] = [[local maps, world = rt.map.load("a.world"), rt.physics.world() maps:add_to(world)
      --> maps.maps[1].map:object(1).properties.speed, world:bodies()[1].x, maps.x, maps.width, maps:map_at(101, 1) ~= nil]],
    ["a.world"] = '{"maps": [{"fileName": "a.tmx", "x": 100, "y": 0}]}',
    ["a.tmx"] = tmx.map(tmx.layer("walls", ".1", tmx.SOLID) .. tmx.objects("o", '<object id="1" class="bat"/>')),
    ["a.tiled-project"] = PROJECT,
    ["tiles.png"] = tmx.IMAGE,
  }
  game:shows("4.0 108.0 100.0 32.0 true")
  game:edit("a.tiled-project", '"value": 4', '"value": 5')
  game:edit("a.world", "100", "200")
  game:shows("5.0 208.0 200.0 32.0 false")
end)

test("a world's ending may be in capitals", function()
  check.equal(run(tmx.map(""), "print(#rt.map.load('A.WORLD').maps)", { ["A.WORLD"] = '{"maps": [{"fileName": "maps/a.tmx"}]}' }), "1")
end)

test("a world's mistakes are named", function()
  for world, message in pairs {
    ["{}"] = "it is not a Tiled world",
    ['{"maps": [{"fileName": "none.tmx"}]}'] = "none.tmx: No such file or directory",
    ['{"maps": [{"fileName": "a.world"}]}'] = "a.world is a world, not a map",
    ['{"patterns": [{"regexp": "(a|b)(c)"}]}'] = "must have two groups",
  } do
    check.contains(select(2, run(tmx.map(""), "rt.map.load('a.world')", { ["a.world"] = world })), message)
  end
end)

test("the objects of an isometric map lie on its ground", function()
  local map = tmx.map(tmx.objects("o", '<object id="1" x="8" y="0" width="8" height="16"/>'))
  map = shell.replace(shell.replace(map, "orthogonal", "isometric"), 'height="4" tilewidth="8"', 'height="4" tilewidth="16"')
  check.equal(run(map, "local o = map:object(1) print(map.width, map.height, o.shape, o.x, o.y, table.unpack(o.points))"),
    "64 32 polygon 40.0 4.0 0.0 0.0 8.0 4.0 -8.0 12.0 -16.0 8.0")
end)

test("the objects of an oblique map are skewed with it", function()
  local map = tmx.map(tmx.objects("o", '<object id="1" x="8" y="8" width="8" height="16"/>'))
  map = shell.replace(map, 'orthogonal"', 'oblique" skewx="-2" skewy="1"')
  check.equal(run(map, "local o = map:object(1) print(map.x, map.width, map.height, o.shape, o.x, o.y, table.unpack(o.points))"),
    "-8 40 36 polygon 6.0 9.0 0.0 0.0 8.0 1.0 4.0 17.0 -4.0 16.0")
end)

test("cell_at gives the cell whose body holds the point, on every grid", function()
  check.equal(run(tmx.map(""), [[
    local wrong, inside = 0, 0
    for _, orientation in ipairs { "isometric", "staggered", "hexagonal", "oblique" } do
      for i = 0, 3 do
        map, world = rt.map.new{ columns = 4, rows = 4, tile_width = 16, tile_height = 12, orientation = orientation,
          tileset = { image = "maps/tiles.png", tile_width = 8, tile_height = 8 },
          stagger_axis = i < 2 and "x" or "y", stagger_index = i % 2 == 0 and "odd" or "even", skew_x = 7 * i - 9, skew_y = 3 - i,
          layers = { { name = "a", solid = true, tiles = 1 } } }, rt.physics.world()
        map:add_to(world)
        for _ = 1, 300 do
          local x, y = math.random() * map.width, math.random() * map.height
          local body, middle = world:query_point(x, y)[1], world:query_point(map:cell_center(map:cell_at(x, y)))[1]
          if body ~= middle then wrong = wrong + 1 end
          if body then inside = inside + 1 end
        end
      end
    end
    print(wrong, inside > 1800)
  ]]), "0 true")
end)

test("layers add and multiply", function()
  local function layer(mode, art) return (tmx.layer(mode, art):gsub("<layer", '%0 mode="' .. mode .. '"')) end
  local pixel = paint(tmx.map(layer("normal", "111") .. layer("add", "3..") .. layer("multiply", ".3.")), "map:draw() rt.gfx.rect(16, 0, 8, 8, '#00f')")
  check.equal(pixel(4, 4) .. pixel(12, 4) .. pixel(20, 4), "#ff00ff#000000#0000ff")
  check.contains(select(2, run(tmx.map(layer("hue", "1")), "")), "its blend mode, hue, is unknown, and is drawn as normal")
end)

test("text does not take its layer's blend mode", function()
  local object = '<object id="1" width="64" height="64"><text color="#ff0000" pixelsize="60">█</text></object>'
  local pixel = paint(shell.replace(tmx.map(tmx.objects("o", object)), 'name="o"', 'name="o" mode="multiply"'), "map:draw('o')")
  check.equal(pixel(15, 35), "#ff0000")
end)

test("text is painted in its colour, and aligned in its box", function()
  local function inked_quarters(alignment)
    local object = '<object id="1" width="64" height="64"><text color="#ff0000" pixelsize="20" ' .. alignment .. ">H</text></object>"
    local pixel, inked = paint(tmx.map(tmx.objects("o", object)), "map:draw('o')"), { 0, 0, 0, 0 }
    for i = 0, 64 * 64 - 1 do
      if pixel(i % 64, i // 64):find("^#[c-f].0000") then inked[1 + i % 64 // 32 + i // 2048 * 2] = 1 end
    end
    return table.concat(inked)
  end
  check.equal(inked_quarters(""), "1000")
  check.equal(inked_quarters('halign="right" valign="bottom"'), "0001")
  check.equal(inked_quarters('halign="right" wrap="1"'), "0100")
end)

test("text is in the nearest of the game's fonts of its family", function()
  local files, loads = kit.blocks(), "font('blocks.fnt')"
  for _, style in ipairs { "Light", "Regular", "Bold", "Italic" } do
    files[style] = kit.installed("Roboto-" .. style .. ".ttf")
    loads = loads .. (" font(%q)"):format(style)
  end
  for attributes, expected in pairs {
    ['fontfamily="Roboto"'] = "font('Regular')",
    ['fontfamily="Roboto" bold="1"'] = "font('Bold')",
    ['fontfamily="Roboto" bold="1" italic="1"'] = "font('Italic')",
    ['fontfamily="Roboto Light"'] = "font('Light')",
    ['fontfamily="five blocks"'] = "font('blocks.fnt')",
    ['fontfamily="Papyrus"'] = "nil",
  } do
    local object = '<object id="1" width="64" height="64"><text color="#ffffff" pixelsize="20" %s>cab</text></object>'
    files["a.tmx"], files["tiles.png"] = tmx.map(tmx.objects("o", object:format(attributes))), tmx.IMAGE
    local from_map, direct =
      kit.paint(files, "", loads .. " rt.map.load('a.tmx'):draw('o')", "text('cab', 0, 0, { size = 20, font = " .. expected .. " })")
    check.equal(from_map:differences(direct), 0, attributes)
  end
end)

test("the parallax origin has the sign of the Tiled that saved the map", function()
  for version, x in pairs { ["1.10.2"] = 24, ["1.11.0"] = 40 } do
    local map = tmx.map((tmx.layer("far", "1"):gsub("<layer", '%0 parallaxx="0"')))
    local pixel = paint(shell.replace(map, "<map", '<map parallaxoriginx="8" tiledversion="' .. version .. '"'), "map:draw()")
    check.equal(pixel(x + 4, 4), "#ff0000", version)
  end
end)

check.done()
