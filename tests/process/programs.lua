-- Makes random programs, and random edits to them, from math.random.
-- A program is a tree: each node has `parts`, and a `format` that joins their text.
local programs = {}

local random = math.random
local NAMES = { "a", "b", "c", "d", "e", "f", "g", "h" }
local KEYS = { "x", "y", "name", "id", "kind", "next" }

local function pick(list)
  return list[random(#list)]
end

local function node(format, ...)
  return { format = format, parts = { ... } }
end

-- Any number of parts from `make`, which an edit may add to, delete from or reorder.
local function several(make, most, joint)
  local list = { parts = {}, make = make, joint = joint }
  for i = 1, random(0, most) do
    list.parts[i] = make()
  end
  return list
end

-- A part that an edit may replace with another from `make`.
local function slot(make)
  return { format = "%s", parts = { make() }, remake = make }
end

local function plain()
  return node(
    pick { "1", "2", "3", "2.0", "0 / 0", "'s'", "'t'", "true", "false", "math.random(9)" }
  )
end

local function number()
  return node(tostring(random(4)))
end

local function value(depth)
  local function inner()
    return slot(function() return value(depth - 1) end)
  end
  local function field() return node(pick(KEYS) .. " = %s", inner()) end
  local function record() return node("{ %s }", several(field, 3, ", ")) end
  local function keyed() return node("[key(%s)] = %s", inner(), inner()) end
  local function reference() return node(pick(NAMES)) end
  local choices = {
    plain,
    plain,
    reference,
    reference,
    function() return node("field(" .. pick(NAMES) .. ")") end,
  }
  if depth == 0 then return pick(choices)() end
  for _, more in ipairs {
    record,
    record,
    function() return node("{ %s }", several(record, 5, ", ")) end,
    function() return node("{ %s }", several(inner, 5, ", ")) end,
    function() return node("{ %s }", several(keyed, 3, ", ")) end,
    function() return node("setmetatable(%s, class(%s))", record(), inner()) end,
    function() return node("function() return %s, %s end", slot(reference), slot(number)) end,
    function() return node("hold(%s)", inner()) end,
    function()
      return node(
        pick { "world", "other" } .. ":box{ x = %s, y = %s, w = 1, h = 1, data = %s }",
        slot(number),
        slot(number),
        inner()
      )
    end,
    function()
      return node(
        "world:circle{ x = %s, y = 0, r = %s, name = 'n' .. %s }",
        slot(number),
        slot(number),
        slot(number)
      )
    end,
  } do
    choices[#choices + 1] = more
  end
  return pick(choices)()
end

local function statement()
  local name, content = pick(NAMES), slot(function() return value(3) end)
  return node(
    pick {
      "local " .. name .. " = %s",
      "local " .. name .. " = %s",
      "local " .. name .. " = %s",
      name .. " = %s",
      "put(" .. name .. ", '" .. pick(KEYS) .. "', %s)",
      "do local _ = %s end",
      "do local own = %s; " .. name .. " = function() return own end end",
    },
    content
  )
end

local function statements()
  local list = several(statement, 8, "\n")
  table.insert(list.parts, statement())
  return list
end

function programs.new()
  local shown = several(function() return node(", " .. pick(NAMES)) end, 8, "")
  return {
    ["part.lua"] = node(
      "local world = ...\nlocal other = world\n%s\nreturn { a, b, c }",
      statements()
    ),
    ["main.lua"] = node(
      [[
local show = require "show"
local world, other = rt.physics.world{ gravity = { 0, %s } }, rt.physics.world()
local part = loadfile("part.lua")(world)
%s
local function state() return { world, other, part %s } end
function rt.update() if rt.tick == 1 and rt.args[1] then show.play(state()) end end
--> show.all(state())
]],
      slot(number),
      statements(),
      shown
    ),
  }
end

local function text(tree)
  local parts = {}
  for i, part in ipairs(tree.parts) do
    parts[i] = text(part)
  end
  return tree.joint and table.concat(parts, tree.joint) or tree.format:format(table.unpack(parts))
end

function programs.files(program)
  return { ["main.lua"] = text(program["main.lua"]), ["part.lua"] = text(program["part.lua"]) }
end

local function editable(tree, found)
  if tree.make or tree.remake then found[#found + 1] = tree end
  for _, part in ipairs(tree.parts) do
    editable(part, found)
  end
  return found
end

function programs.edit(program)
  local tree = pick(editable(program["main.lua"], editable(program["part.lua"], {})))
  local parts, choice = tree.parts, random(3)
  if tree.remake then
    parts[1] = tree.remake()
  elseif choice == 1 or #parts == 0 then
    table.insert(parts, random(#parts + 1), tree.make())
  else
    local part = table.remove(parts, random(#parts))
    if choice == 2 then table.insert(parts, random(#parts + 1), part) end
  end
end

-- The module that the programs use to build, change and print their state.
programs.SHOW = [[
function key(v) return v == v and v or "other" end
function class(v) return type(v) == "table" and v or nil end
function hold(v) return function() return v end end
function put(t, k, v) if type(t) == "table" then t[k] = v end end
function field(t) return type(t) == "table" and (t[2] or t.x) end

local function is_world(v) return pcall(function() return v.bodies end) end

-- What an object holds, as keys and values in turn.
local function contents(v)
  if type(v) == "function" then return table.pack(v()) end
  if type(v) == "userdata" and is_world(v) then return { v.gravity[2], n = #v:bodies() + 1, table.unpack(v:bodies()) } end
  if type(v) == "userdata" then return table.pack(v.shape, v.x, v.y, v.r, v.name, v.data, v.removed) end
  local list = { getmetatable(v), n = 1 }
  for k, item in pairs(v) do list[list.n + 1], list[list.n + 2], list.n = k, item, list.n + 2 end
  return list
end

-- Numbers the objects as it meets them, so that the text also says which are the same.
local function all(root)
  local objects, numbers, words = { root }, { [root] = 1 }, {}
  for i, object in ipairs(objects) do
    local list = contents(object)
    words[#words + 1] = "\t#" .. i .. type(object):sub(1, 1)
    for j = 1, list.n do
      local v = list[j]
      local kind = type(v)
      if (kind == "table" or kind == "function" or kind == "userdata") and not numbers[v] then
        objects[#objects + 1], numbers[v] = v, #objects + 1
      end
      words[#words + 1] = v ~= v and "nan" or numbers[v] and "#" .. numbers[v] or tostring(v)
    end
  end
  return table.concat(words, " "), objects
end

local function play(root)
  local _, objects = all(root)
  for _ = 1, 12 do
    local object, another = objects[math.random(#objects)], objects[math.random(#objects)]
    local choice = math.random(4)
    if type(object) == "table" then
      if choice == 1 then table.remove(object, math.min(#object, 1)) end
      if choice == 2 then table.insert(object, { spawned = true }) end
      if choice > 2 then object.x = choice == 3 and another or 99 end
    elseif type(object) == "userdata" and is_world(object) then
      object:circle{ x = 50, y = 50, r = 1 }
    elseif type(object) == "userdata" and not object.removed then
      if choice == 1 then object:remove() else object.x = 77 end
    end
  end
end

return { all = function(root) return (all(root)) end, play = play }
]]

return programs
