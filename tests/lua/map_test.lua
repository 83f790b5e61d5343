-- What a game reads from maps that Tiled has saved.
local check = require "check"
local test, equal = check.test, check.equal

local function show(value)
  if type(value) ~= "table" then return tostring(value) end
  local parts = {}
  for key, each in pairs(value) do
    parts[#parts + 1] = (math.type(key) and "" or key .. "=") .. show(each)
  end
  return "{" .. table.concat(parts, " ") .. "}"
end

local function box(thing)
  if type(thing) == "userdata" then return ("%d %d %d %d"):format(thing.x, thing.y, thing.width, thing.height) end
  return ("%g %g %g %g"):format(thing.x, thing.y, thing.w, thing.h)
end

for _, ending in ipairs { ".tmx", ".tmj" } do
  local function load(name)
    return rt.map.load("data/maps/" .. name .. ending)
  end

  test("a map has its size and background" .. ending, function()
    local map = load "layers"
    equal(box(map), "0 0 64 48")
    equal(show { map.columns, map.rows, map.tile_width, map.tile_height, map.background }, "{8 6 8 8 #11223380}")
    equal(load("flips").background, nil)
    equal(map, load "../maps/layers")
  end)

  test("an id's four high bits are flips" .. ending, function()
    local map = load "encodings/csv"
    equal(
      show(map:tile_at(7.9, 8)),
      "{class=lava column=0 flip_diagonal=true flip_x=true flip_y=false h=8.0 index=4 layer=ground "
        .. "properties={heat=9} row=1 tile=5 tileset=a w=8.0 x=0.0 y=8.0}"
    )
    equal(map:tile_at(24, 8).tile, 6)
    for _, point in ipairs { { 8, 8 }, { -0.1, 0 }, { 32, 0 }, { 0, 16 }, { 1e12, -1e12 } } do
      equal(map:tile_at(point[1], point[2]), nil)
    end
  end)

  test("a chunk left of and above the origin is in place" .. ending, function()
    local map = load "infinite"
    equal(box(map), "-128 -128 256 256")
    equal(show { map:tile_at(-128, -128).tile, map:tile_at(-1, -1).tile, map:tile_at(0, -1).tile, map:tile_at(0, 0).tile }, "{1 2 3 4}")
    equal(map:tile_at(-1, 0), nil)
  end)

  test("layers are listed from the back, with what their groups add" .. ending, function()
    local map, names = load "layers", {}
    for i, layer in ipairs(map:layers()) do
      names[i] = layer.name .. ":" .. layer.kind
    end
    equal(show(names), "{sky:image poster:image ground:tiles front:group near:tiles inner:group tinted:tiles off:group inside:tiles hidden:tiles}")
    equal(show(map:layer("near")), "{group=front kind=tiles name=near opacity=0.4 properties={} visible=true x=5.0 y=1.0}")
    equal(map:layer("nothing"), nil)
  end)

  test("tile_at finds the frontmost tile, past each layer's offset" .. ending, function()
    local map = load "layers"
    equal(show { map:tile_at(22, 44).layer, map:tile_at(20, 44).layer, map:tile_at(22, 44, "ground").tile }, "{near ground 3}")
    equal(box(map:tile_at(53, 12, "front")), "52 11 8 8")
    equal(map:tile_at(0, 44, "front"), nil)
  end)

  test("a tile object's x, y is its top left, however Tiled anchors it" .. ending, function()
    local map = load "objects"
    equal(box(map:object("tall")), "2 32 32 32")
    equal(box(map:object("centred")), "50 51 8 16")
    equal(box(map:object("turned")), "66 26 12 20")
    equal(map:object("turned").angle, math.pi / 2)
  end)

  test("an object inherits from its template and its tile" .. ending, function()
    local map = load "objects"
    local plain, changed = map:object(7), map:object(8)
    equal(show { plain.name, plain.class, plain.tile, box(plain) }, "{pool lava 5 12 12 16 8}")
    equal(show(plain.properties), "{depth=2 heat=9 sound=data/maps/templates/hiss.wav}")
    equal(show { changed.name, changed.properties.depth, box(changed) }, "{deep 7 72 60 8 16}")
  end)

  test("properties have their types" .. ending, function()
    equal(
      show(load("objects"):object("door")),
      "{angle=0.0 class=exit h=10.0 id=11 layer=marks name=door opacity=1.0 properties={glow=#ff000080 keys=-3 lever=12 "
        .. "next=data/maps/encodings/csv.tmx open=true speed=2.0 words=门 &\né} shape=rect visible=true w=20.0 x=8.0 y=16.0}"
    )
  end)

  test("every shape of object is read" .. ending, function()
    local map, shapes = load "objects", {}
    for i, object in ipairs(map:objects("marks")) do
      shapes[i] = object.shape
    end
    equal(show(shapes), "{rect point ellipse polygon polyline text}")
    equal(#map:objects(), 16)
    equal(box(map:object("spawn")), "1.5 2.25 0 0")
    equal(box(map:object("hill")) .. show(map:object("hill").points), "5 6 0 0{0.0 0.0 0.0 10.0 4.5 10.0}")
    equal(map:object("sign").text, "Hello")
    equal(map:object("nobody"), nil)
  end)
end

test("what a map hands out is the game's to change", function()
  local map = rt.map.load("data/maps/objects.tmx")
  map:object("door").properties.keys = 5
  equal(map:object("door").properties.keys, -3)
end)

test("misuse is named", function()
  local map = rt.map.load("data/maps/layers.tmx")
  check.fails("unknown field 'widht' (did you mean 'width'?)", function() return map.widht end)
  check.fails("map: its fields can only be read", function() map.width = 1 end)
  check.fails("map:objects: data/maps/layers.tmx: unknown layer 'grund' (did you mean 'ground'?)", map.objects, map, "grund")
  check.fails("'self' must be a map, not the string 'ground'", map.objects, "ground")
  check.fails("'x' must be a number within", map.tile_at, map, 0 / 0, 0)
  check.fails("'key' must be an object's name or id", map.object, map, {})
  check.fails("drawing only works inside rt.draw", map.draw, map)
  check.fails("'world' must be a physics world, not nil", map.add_to, map)
  check.fails("'world' must be a physics world, not a table", map.add_to, map, setmetatable({}, { __name = "world" }))
  check.fails("'path' must be a string", rt.map.load)
end)

function rt.draw()
  test("misuse of draw_tile is named", function()
    local map = rt.map.load("data/maps/objects.tmx")
    check.fails("'tile' must be a tile object", map.draw_tile, map, map:object("door"))
    check.fails("data/maps/objects.tmx has no tile 13", map.draw_tile, map, { tile = 13 })
    check.fails("'w' must be a number", map.draw_tile, map, { tile = 1, w = "wide" })
  end)
  check.done()
end
