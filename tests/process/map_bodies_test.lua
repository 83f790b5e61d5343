-- The bodies that map:add_to makes.
local batch = require "batch"
local check = require "check"
local shell = require "shell"
local tmx = require "tmx"
local test, equal = batch.test, check.equal

local GAME = [[
  local world = rt.physics.world()
  local function add() return rt.map.load(name):add_to(world) end
  local function describe(body)
    local size = body.w and ("%g %g"):format(body.w, body.h) or body.r and ("r%g"):format(body.r) or #body.points // 2 .. "-gon"
    if body.shape == "chain" then size = "chain of " .. #body.points // 2 end
    if body.shape == "capsule" then size = ("%s capsule at %g"):format(size, math.deg(body.angle)) end
    return ("%g %g %s%s%s"):format(body.x, body.y, size, body.one_way and " one_way" or "", body.sensor and " sensor" or "")
  end
  local function list()
    local bodies = add()
    for i, body in ipairs(bodies) do bodies[i] = describe(body) end
    return table.concat(bodies, ", ")
  end
  -- A picture of how many bodies cover each point of a grid.
  local function cover(columns, rows, step)
    add()
    local art = {}
    for y = 0.5, rows do
      for x = 0.5, columns do art[#art + 1] = #world:query_point(x * step + 0.013, y * step + 0.007) end
      art[#art + 1] = y + 1 < rows and " " or nil
    end
    return (table.concat(art):gsub("0", "."))
  end
]]

-- What `code` gives, with the map as a.tmx.
local function run(map, code)
  return batch.ask { map = map, code = code or "list()" }
end

local function serve(requests)
  local files, lines, answers = { ["tiles.png"] = tmx.IMAGE }, {}, {}
  for i, request in ipairs(requests) do
    files[i .. ".tmx"] = request.map
    lines[i] = ("do local name = '%d.tmx' %s print(select(2, pcall(function() return %s end))) end"):format(i, GAME, request.code)
  end
  files["main.lua"] = table.concat(lines, "\n")
  local result = shell.headless(files, "--ticks", "0", "--watchdog", "60")
  equal(result.err, "")
  for line in result.out:gmatch("(.-)\n") do
    answers[#answers + 1] = line:gsub("\t", " "):gsub("%d+%.tmx", "a.tmx")
  end
  return answers
end

local function tile(id, inside, class)
  return ('<tile id="%d" type="%s">%s</tile>'):format(id - 1, class or "", inside)
end

local function shapes(objects)
  return "<objectgroup>" .. objects .. "</objectgroup>"
end

local function solid_objects(objects)
  return tmx.map(tmx.objects("things", tmx.SOLID .. objects))
end

test("runs of solid tiles become few boxes", function()
  equal(run(tmx.map(tmx.layer("walls", "1234 4321 1..1 1..1 .22.", tmx.SOLID))), "0 0 32 16, 0 16 8 16, 24 16 8 16, 8 32 16 8")
  equal(run(tmx.map(tmx.layer("decor", "1234"))), "")
end)

test("random grids are covered exactly once", function()
  math.randomseed(1)
  for density = 0.3, 0.95, 0.3 do
    local art = (("x"):rep(40) .. " "):rep(30):gsub("x", function() return math.random() < density and math.random(2) or "." end):sub(1, -2)
    local map = tmx.map(tmx.layer("walls", art, tmx.SOLID), tile(2, "", "other"))
    equal(run(map, "cover(40, 30, 8)"), (art:gsub("2", "1")))
  end
end)

test("a tile, a layer or a group may be marked, and `solid = false` wins", function()
  local soft = tmx.properties { "solid", false }
  equal(run(tmx.map(tmx.layer("a", "1121"), tile(1, tmx.SOLID))), "0 0 16 8, 24 0 8 8")
  equal(run(tmx.map(tmx.layer("a", "1121", tmx.SOLID), tile(1, soft))), "16 0 8 8")
  equal(run(tmx.map(tmx.layer("a", "12", soft), tile(1, tmx.SOLID) .. tile(2, shapes('<object width="4" height="4"/>')))), "")
  equal(run(tmx.map('<group offsetx="0.5" offsety="3" visible="0">' .. tmx.SOLID .. tmx.layer("a", "11") .. "</group>")), "0.5 3 16 8")
  equal(run(tmx.map(tmx.layer("a", "1", tmx.properties { "solid", "true" }))), "0 0 8 8")
end)

test("one-way tiles join sideways only, and sensors need no other mark", function()
  local tiles = tile(1, tmx.properties { "one_way", true }) .. tile(2, tmx.properties { "sensor", true, "solid", false })
  equal(run(tmx.map(tmx.layer("a", "1122 1122"), tiles)), "0 0 16 8 one_way, 16 0 16 16 sensor, 0 8 16 8 one_way")
end)

test("tiles that differ in class or properties stay apart, and their bodies say what they are", function()
  local tiles = tile(1, tmx.properties { "friction", 0.25, "layer", "ice", "sound", "ting" }, "floor") .. tile(2, "", "floor")
  local map = tmx.map(tmx.layer("a", "1123", tmx.properties { "solid", true, "friction", 2, "restitution", 0.5 }), tiles)
  equal(run(map), "0 0 16 8, 16 0 8 8, 24 0 8 8")
  local code = "(function(b) return b.friction, b.restitution, b.layer, b.color, b.data.layer, b.data.class, b.data.properties.sound end)(add()[%d])"
  equal(run(map, code:format(1)), "0.25 0.5 ice false a floor ting")
  equal(run(map, code:format(3)), "2.0 0.5 default false a nil nil")
end)

test("collision shapes replace the tile's square, and join like it", function()
  local ledge = shapes('<object width="8" height="2">' .. tmx.properties { "one_way", true } .. '</object><object y="6" width="8" height="2"/>')
  local ball = shapes('<object x="1" y="2" width="4" height="4"><ellipse/></object>')
  equal(run(tmx.map(tmx.layer("a", "1112", tmx.SOLID), tile(1, ledge) .. tile(2, ball))), "0 0 24 2 one_way, 0 6 24 2, 27 4 r2")
end)

test("collision shapes follow all eight flips", function()
  local ids = {}
  for flips = 0, 7 do
    ids[string.char(97 + flips)] = flips << 29 | 1
  end
  local corner = shapes('<object><polygon points="0,0 8,0 0,4.2"/></object>')
  equal(
    run(tmx.map(tmx.layer("a", "abcdefgh", "", ids), tile(1, corner)), "cover(32, 4, 2)"),
    "111.11...........111..11........ 1...1.......1......1...1.......1 ....1...1...1..........1...1...1 ........111.11...........111..11"
  )
end)

test("objects keep their names and shapes, and points and text make nothing", function()
  local map = solid_objects [[
    <object id="1" name="door" type="exit" x="1" y="2" width="3" height="4"/><object x="10" y="10" width="6" height="6"><ellipse/></object>
    <object x="20" width="10" height="4" rotation="90"/><object x="40" y="5" width="10" height="10" rotation="45"/>
    <object gid="1" x="50" y="16" width="16" height="16"/><object x="5"><point/></object><object width="9" height="9"><text>a</text></object><object x="3"/>]]
  equal(run(map), "1 2 3 4, 13 13 r3, 16 0 4 10, 32.9289 5 4-gon, 50 0 16 16")
  equal(run(map, "add() and world:find('door').data.class, world:find('door').data.id"), "exit 1")
end)

test("a tile object's shapes are scaled, flipped and turned with it", function()
  local tiles = tile(1, shapes('<object width="2" height="4"/>'))
  local objects = '<object gid="2147483649" y="16" width="16" height="16"/><object gid="1" x="30" rotation="90"/>'
  equal(run(tmx.map(tmx.objects("things", objects), tiles)), "12 0 4 8, 34 0 4 2")
end)

test("an ellipse is one polygon, and a capsule a capsule", function()
  local ellipse = solid_objects('<object width="70" height="50"><ellipse/></object>')
  equal(run(ellipse), "0 0 16-gon")
  equal(run(ellipse, "cover(7, 5, 10)"), "..111.. 1111111 1111111 1111111 ..111..")
  equal(run(solid_objects('<object width="100" height="40"><capsule/></object>'), "cover(10, 4, 10)"), ".11111111. 1111111111 1111111111 .11111111.")
  equal(run(solid_objects('<object width="40" height="70"><capsule/></object>'), "cover(4, 7, 10)"), ".11. 1111 1111 1111 1111 1111 .11.")
  local function capsule(attributes) return '<object x="50" width="40" height="10" ' .. attributes .. "><capsule/></object>" end
  equal(run(solid_objects(capsule "" .. capsule 'rotation="90"' .. capsule 'rotation="30"')),
    "50 0 40 10 capsule at 0, 40 0 10 40 capsule at 0, 44.8205 9.33013 40 10 capsule at 30")
  local tiles = tile(1, shapes('<object width="8" height="4"><capsule/></object>'))
  local objects = '<object gid="1" y="16" width="16" height="16"/><object gid="1" x="30" y="8" width="24" height="8"/>'
  equal(run(tmx.map(tmx.objects("things", objects), tiles)), "0 0 16 8 capsule at 0, 30.1504 0 16-gon")
end)

test("a polyline is a chain", function()
  local map = solid_objects('<object y="20"><polyline points="0,0 10,0 10,0 30,-10 30,-20"/></object>')
  equal(run(map), "0 0 chain of 5")
  equal(run(solid_objects('<object><polyline points="0,0 9,0"/></object><object><polyline points="1,1 1,1"/></object>')), "0 0 chain of 2")
  equal(run(map, "add() and world:raycast(20, 0, 20, 50).y"), "15.0")
end)

local function inside(points, x, y)
  local odd = false
  for i, a in ipairs(points) do
    local b = points[i % #points + 1]
    if (a[2] > y) ~= (b[2] > y) and x < a[1] + (y - a[2]) / (b[2] - a[2]) * (b[1] - a[1]) then odd = not odd end
  end
  return odd
end

math.randomseed(2)
for round = 1, 16 do
  local points, words, count = {}, {}, math.random(4, 60)
  for i = 1, count do
    local angle, reach = (round % 2 * 2 - 1) * i * 2 * math.pi / count, round == 1 and 38 or math.random(8, 39)
    -- Half are skylines on a grid, with corners in line and repeated.
    points[i] = round > 8 and { i // 2 * 2, (i + 1) // 2 * round % 5 * 8 } or { 40 + reach * math.cos(angle), 40 + reach * math.sin(angle) }
  end
  if round > 8 then points[count + 1], points[count + 2] = { count // 2 * 2, 60 }, { 0, 60 } end
  for i, point in ipairs(points) do
    words[i] = point[1] .. "," .. point[2]
  end
  local expected = (("x"):rep(40) .. " "):rep(40):sub(1, -2):gsub("()x", function(at)
    return inside(points, (at - 1) % 41 * 2 + 1.013, (at - 1) // 41 * 2 + 1.007) and "1" or "."
  end)
  test("concave polygon " .. round .. " is covered exactly once", function()
    equal(run(solid_objects('<object><polygon points="' .. table.concat(words, " ") .. '"/></object>'), "cover(40, 40, 2)"), expected)
  end)
end

test("a concave polygon is one body, unless it has too many corners for one", function()
  local function saw(teeth)
    local points = { "0,9" }
    for i = 0, 2 * teeth do points[i + 2] = i .. "," .. i % 2 end
    return solid_objects('<object><polygon points="' .. table.concat(points, " ") .. " " .. 2 * teeth .. ',9"/></object>')
  end
  equal(run(saw(510)), "0 0 1023-gon")
  equal(run(saw(900), "#add() > 1, #world:query_point(1700.3, 5.1), #world:query_point(1701, 0.9)"), "true 1 0")
end)

test("what cannot be a body is named, and the world is left as it was", function()
  local function refused(object, message)
    local map = solid_objects('<object width="1" height="1"/><object id="7" width="1" height="1">' .. object .. "</object>")
    local result = run(map, "select(2, pcall(add)), #world:bodies()")
    check.contains(result, "map:add_to: a.tmx: layer 'things': object 7: " .. message .. " 0")
  end
  refused('<polygon points="0,0 9,9 9,0 0,9"/>', "its outline crosses itself; move a corner, or make it two polygons")
  refused('<polyline points="' .. ("0,0 "):rep(2001) .. '"/>', "it has more than the limit of 2000 points")
  refused(tmx.properties { "sensor", "door" }, "the property 'sensor' must be a bool")
  refused(tmx.properties { "restitution", 5 }, "world:box: 'restitution' must be from 0 to 1, not 5")
end)

test("the manual's game walks up to a wall", function()
  local map = tmx.map(tmx.layer("walls", "...1 ...1", tmx.SOLID) .. tmx.objects("marks", '<object name="start" x="4" y="4"><point/></object>'))
  local source = shell.read(shell.project .. "/docs/maps.md"):match("```lua\n(.-)```")
  local files = { ["main.lua"] = source, ["cave.tmx"] = map, ["tiles.png"] = tmx.IMAGE, keys = "1 press d" }
  local result = shell.headless(files, "--replay", "keys", "--ticks", "60", "--eval", "hero.x, hero.y")
  equal(result.err, "")
  check.near(tonumber(result.out:match("%S+")), 21, 1e-3)
end)

batch.done(serve)
