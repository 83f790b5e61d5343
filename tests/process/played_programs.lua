-- Generates small games in which play makes everything, and edits to them that do not change the
-- course of play. So after any such edit the game must be as a fresh run of the new source is.
local played_programs = {}

local function pick(list) return list[math.random(#list)] end

-- Ways to write a constructor. FIELDS are statements that fill in `self` from `a`.
local STYLES = {
  "function NAME.new(a) local self = setmetatable({}, NAME) FIELDS return self end",
  "function NAME:init(a) FIELDS end function NAME.new(...) return create(NAME, ...) end",
  "function NAME.new(a) return NAME.fill({ a = a }) end function NAME.fill(o) local self, a = {}, o.a FIELDS return self end",
  "function NAME:init(a) Base.init(self, a) FIELDS end function NAME.new(a) return create(NAME, a) end",
}

-- Ways to come to spawn one. They stand in the scene's `enter`, `update` or script.
local TRIGGERS = {
  { "enter", "add(NAME.new(7))" },
  { "enter", "self.timers:every(0.05, function() add(NAME.new(rt.tick)) end)" },
  { "update", "if rt.input.pressed('space') then add(NAME.new(math.random(9))) end" },
  { "update", "if rt.tick % 5 == 0 then for i = 1, 2 do add(NAME.new(i + wave)) end end" },
  { "script", "add(NAME.new(lap))" },
}

local function expression()
  local n = math.random(9)
  return pick {
    n,
    "a + " .. n,
    "SIZE * " .. n,
    "DATA.k" .. math.random(2),
    "scaled(a)",
    "'s' .. a .. " .. n,
    "wave * " .. n,
    "rt.tick + " .. n,
    "{ " .. n .. ", a }",
    "{ inner = { a * " .. n .. " } }",
    "function() return a + " .. n .. " end",
    "function() return " .. n .. " end",
  }
end

function played_programs.new()
  local program = { size = 1, factor = 2, data = { 3, 4 }, classes = {}, serial = 0, width = 1 }
  program.base, program.scene, program.line = { b = expression() }, { s = 1 }, "lap"
  for i = 1, 3 do
    program.classes[i] = { style = pick(STYLES), trigger = pick(TRIGGERS), fields = { f = expression() } }
  end
  return program
end

local function edit_fields(program, fields, value)
  local names = {}
  for name in pairs(fields) do
    names[#names + 1] = name
  end
  table.sort(names)
  program.serial = program.serial + 1
  local name = math.random(3) > 1 and names[1] and pick(names) or "n" .. program.serial
  fields[name] = (not fields[name] or math.random(4) > 1) and value or nil
end

local EDITS = {
  function(program) edit_fields(program, pick(program.classes).fields, expression()) end,
  function(program) edit_fields(program, pick(program.classes).fields, expression()) end,
  function(program) edit_fields(program, program.base, expression()) end,
  function(program) edit_fields(program, program.scene, pick { math.random(9), "SIZE", "{ scaled(1) }" }) end,
  function(program) program.size = program.size + 1 end,
  function(program) program.factor = program.factor + 1 end,
  function(program) program.data[math.random(2)] = math.random(99) end,
  function(program) program.width = program.width + 1 end,
  function(program) program.line = pick { "lap + 1", "lap .. title", "title:rep(2)", "SIZE + lap" } end,
}

function played_programs.edit(program) pick(EDITS)(program) end

-- Every constructor reads `wave` from the start, since the journal knows only what the code read.
local function statements(fields)
  local lines = { "self.born = wave" }
  for name, value in pairs(fields) do
    lines[#lines + 1] = "self." .. name .. " = " .. value
  end
  table.sort(lines)
  return "\n" .. table.concat(lines, "\n") .. "\n"
end

local GAME = [[
local SIZE, DATA = @size, { k1 = @k1, k2 = @k2 }
local world, scenes, all, wave, said = rt.physics.world(), rt.scenes(), {}, 1, nil
local title, play, Base = {}, {}, {}
local function scaled(n) return n * @factor end
local function create(class, ...) local self = setmetatable({}, class) self:init(...) return self end
function Base:init(a) @base end
@classes
local function add(self)
  self.hp, self.body = 2, world:box{ type = "kinematic", x = math.random(999), w = @width, h = 1 }
  all[#all + 1] = self
end
local function script()
  @title
  for lap = 1, 1e9 do
    if lap < 9 then @script end
    said = @line
    coroutine.yield()
  end
end
function title:update() if rt.input.pressed("space") then scenes:switch(play) end end
function play:enter()
  self.timers, self.script = rt.timers(), coroutine.wrap(script) @scene @enter
end
function play:update(dt)
  self.script()
  if rt.tick > @last then return end
  self.timers:update(dt)
  @update
  if rt.tick % 7 == 0 then wave = wave + 1 end
  local hit = all[math.random(#all + 1)]
  if hit then hit.hp, hit.body.x = hit.hp - 1, hit.body.x + 1 end
  for i = #all, 1, -1 do
    if all[i].hp == 0 then table.remove(all, i).body:remove() end
  end
end
scenes:switch(title)
function rt.update(dt) scenes:update(dt) end
local function show(value)
  if type(value) == "function" then return "f" .. value() end
  if type(value) == "userdata" then return value.x .. "x" .. value.w end
  if type(value) ~= "table" then return tostring(value) end
  local parts = {}
  for key, each in pairs(value) do
    local is_shown = value ~= play or key:find("^[ns]%d*$")
    parts[#parts + 1] = is_shown and key .. "=" .. show(each) or nil
  end
  return "{" .. table.concat(parts, ",") .. "}"
end
function rt.draw() print("=" .. rt.tick, show { all, play, said, #world:bodies() }) end
]]

-- Nothing is spawned after this tick.
played_programs.LAST_TICK = 24
played_programs.INPUT = "2 press space\n3 release space\n9 press space\n10 release space\n16 press space\n"

function played_programs.source(program)
  local parts = { classes = "", enter = "", update = "", script = "", last = played_programs.LAST_TICK }
  for i, class in ipairs(program.classes) do
    local name = "Class" .. i
    local constructor = class.style:gsub("%u%u+", { NAME = name, FIELDS = statements(class.fields) })
    parts.classes = parts.classes .. ("local %s = {} %s.__index = %s\n%s\n"):format(name, name, name, constructor)
    parts[class.trigger[1]] = parts[class.trigger[1]] .. class.trigger[2]:gsub("NAME", name) .. "\n"
  end
  parts.size, parts.factor, parts.width, parts.line = program.size, program.factor, program.width, program.line
  parts.k1, parts.k2, parts.base, parts.scene = program.data[1], program.data[2], statements(program.base), statements(program.scene)
  parts.title = program.line:find("title") and "local title = ('t'):upper()" or ""
  return (GAME:gsub("@(%w+)", parts))
end

return played_programs
