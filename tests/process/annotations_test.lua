-- Holds lua/meta against the real `rt`, in both directions. What a userdata has cannot be listed, so
-- every word of the runtime's source is tried on it.
local annotations = require "annotations"
local check = require "check"
local shell = require "shell"
local stand_ins = require "stand_ins"

-- It prints "CLASS NAME" for each field, method or option that really exists.
local PROBE = [[
  local g, world = rt.gfx, rt.physics.world{ gravity = { 0, 900 } }
  local image, sheet, map = g.image("a.png"), g.sheet("a.png", 8, 8), rt.map.load("a.tmx")
  local sound, timers = rt.audio.sound("a.wav"), rt.timers()
  local body = world:box{ w = 9, h = 9 }
  world:circle{ type = "dynamic", x = 4, y = -1, r = 1 }
  world:step(0.1)
  local touch = body:touching()[1]

  local objects = {
    [""] = rt, audio = rt.audio, fs = rt.fs, gfx = g, input = rt.input, map = rt.map, physics = rt.physics, save = rt.save,
    World = world, Body = body, Image = image, Font = g.font("a.ttf"), Map = map, Sound = sound, Voice = sound:play(),
    Part = body:add_circle{ r = 1 }, Joint = world:weld{ a = body }, Canvas = g.canvas(1, 1), Pixels = g.pixels(1, 1),
  }
  -- These are tables, which also hold fields of the runtime's own. Reading one that is there tells nothing.
  local helpers = {
    Sheet = sheet, Animation = sheet:animation(), Camera = g.camera(), Vec = rt.vec(1, 1), Timers = timers,
    Timer = timers:after(1, print), Scenes = rt.scenes(), Shader = g.shader("a.glsl"), Mesh = g.mesh{ vertices = {} },
    Gradient = g.gradient{ colors = { "#000", "#fff" } }, Lights = g.lights(), Light = g.lights():add(),
    Emitter = g.particles(), Group = rt.audio.group("a"), MapWorld = rt.map.load("a.world"),
  }
  local records = {
    Hit = world:raycast(-9, 4, 9, 4), Contact = world:contacts()[1], MapLayer = map:layer("ground"),
    MapTile = map:tile_at(1, 1), MapObject = map:object("start"), Touch = touch, MapWorldPart = helpers.MapWorld.maps[1],
  }
  local function new_map(tileset, layer) rt.map.new{ columns = 1, rows = 1, tile_width = 1, tileset = tileset, layers = { layer } } end
  local takers = {
    MapOptions = rt.map.new, TilesetOptions = new_map, MapLayerOptions = function(o) new_map("a.png", o) end,
    Config = rt.config, WorldOptions = rt.physics.world, CameraOptions = g.camera,
    Filter = function(o) world:query_point(0, 0, o) end,
    TextOptions = function(o) g.measure("", o) end, DrawOptions = function(o) image:draw(0, 0, o) end,
    SheetOptions = function(o) g.sheet("a.png", 8, 8, o) end, AnimationOptions = function(o) sheet:animation(o) end,
    TweenOptions = function(o) timers:tween(1, {}, {}, o) end, PlayOptions = function(o) sound:play(o) end,
    PushOptions = g.push, MaskOptions = function(o) g.mask(print, o) end, GradientOptions = g.gradient, MeshOptions = g.mesh,
    LightsOptions = g.lights, LightOptions = function(o) g.lights():add(o) end,
    NineSliceOptions = function(o) g.nine_slice(image, 0, 0, 1, 1, o) end, EmitterOptions = g.particles,
  }

  local function take_with(object, method, needed)
    return function(options)
      for key, value in pairs(needed) do options[key] = options[key] or value end
      object[method](object, options)
    end
  end
  local SIZE, POINTS = { w = 1, h = 1 }, { points = { 0, 0, 1, 0, 0, 1 } }
  for name, needed in pairs{ Box = SIZE, Capsule = SIZE, Circle = { r = 1 }, Polygon = POINTS, Chain = POINTS } do
    takers[name .. "Options"] = take_with(world, name:lower(), needed)
    if name ~= "Chain" and name ~= "Capsule" then takers[name .. "PartOptions"] = take_with(body, "add_" .. name:lower(), needed) end
  end
  for name in ("Hinge Slider Rod Spring Weld Wheel Grab Gear Pulley"):gmatch("%a+") do
    takers[name .. "Options"] = take_with(world, name:lower(), {})
  end

  local function readable(object, word) return (pcall(function() return object[word] end)) end

  function rt.draw()
    records.Finger = rt.input.touches()[1]
    for word in rt.fs.read("words"):gmatch("%S+") do
      for class, object in pairs(objects) do
        if readable(object, word) then print(class, word) end
      end
      for class, object in pairs(helpers) do
        local kept = rawget(object, word)
        rawset(object, word, nil)
        if readable(object, word) then print(class, word) end
        rawset(object, word, kept)
      end
      for class, record in pairs(records) do
        if record[word] ~= nil then print(class, word, "record") end
      end
      for class, take in pairs(takers) do
        local _, problem = pcall(take, { [word] = coroutine.running() })
        problem = tostring(problem)
        if not problem:find("unknown option") and not problem:find("has no '" .. word) then print(class, word) end
      end
    end
  end
]]

-- Games make these, or they are only part of another class; and a font has no fields.
local UNPROBED = {
  ["rt.Scene"] = true, ["rt.TilePicture"] = true, ["rt.BodyOptions"] = true, ["rt.PartOptions"] = true,
  ["rt.JointOptions"] = true, ["rt.Font"] = true,
}

local function annotated()
  local classes, parents =
    setmetatable({}, {
      __index = function(t, k)
        t[k] = {}
        return t[k]
      end,
    }), {}
  for _, file in ipairs(annotations.read(shell.project)) do
    for _, block in ipairs(file.blocks) do
      if block.kind == "function" then classes[block.class][block.name] = {} end
      if block.kind == "class" then
        parents[block.name] = block.parent ~= "" and block.parent or nil
        if block.name:find("^rt%.%l") then classes.rt[block.name:sub(4)] = {} end
        for _, field in ipairs(block.fields) do
          classes[block.name][field.name] = field
        end
      end
    end
  end
  for class, parent in pairs(parents) do
    for name, field in pairs(classes[parent]) do
      classes[class][name] = classes[class][name] or field
    end
  end
  return classes
end

check.test("all that is annotated exists, and all that exists is annotated", function()
  local files = stand_ins(PROBE)
  files["a.glsl"] = "vec4 effect(vec4 c, sampler2D image, vec2 uv, vec2 at) { return c; }"
  files["a.world"] = '{"maps": [{"fileName": "a.tmx"}]}'
  files.words = shell.must(
    "cd "
      .. shell.quote(shell.project)
      .. " && cat src/bindings/*.c src/bindings/*/*.c lua/*.lua lua/helpers/* lua/meta/* | grep -oE '\\b[a-z][a-z_0-9]*\\b' | sort -u"
  )
  files.keys = "1 touch 1 0 0"
  local result = shell.headless(files, "--replay", "keys", "--watchdog", "100")
  check.equal(result.err, "")
  local expected, real, is_record, wrong = annotated(), {}, {}, {}
  for short, name, note in result.out:gmatch("(%w*)\t([%w_]+)([^\n]*)") do
    local class = short == "" and "rt" or "rt." .. short
    real[class .. "." .. name], is_record[class] = true, note ~= ""
    if not expected[class][name] then
      wrong[#wrong + 1] = class .. "." .. name .. " is not annotated"
    end
  end
  for class, members in pairs(expected) do
    for name, member in pairs(UNPROBED[class] and {} or members) do
      if not real[class .. "." .. name] and not (is_record[class] and member.optional) then
        wrong[#wrong + 1] = class .. "." .. name .. " does not exist"
      end
    end
  end
  table.sort(wrong)
  check.equal(table.concat(wrong, "\n"), "")
  assert(real["rt.Body.move"] and real["rt.DrawOptions.angle"], "the probe found nothing")
end)

check.done()
