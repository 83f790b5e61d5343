-- Finds edits that cannot show yet, because they are to a function that has already built part of
-- the game, or to the data that it built from. Nothing records which function made which table,
-- so this goes by what the function's code is able to make. It only ever adds to the report.
local bytecode = require "reload.bytecode"
local definitions = require "reload.definitions"
local host = require "host"
local sandbox = require "sandbox"

local makers = {}

local BODY_MAKERS = { "box", "circle", "polygon" }

---What play has made that no rt.build looks after.
---@param seen Seen
---@param builds Build[]
---@param base table The module reload.load_merge.
---@return { keys: table<string, true>, body?: true, list?: true }
local function survey(seen, builds, base)
  -- A voice has the keys of the options that played it, but is not something that was built.
  local covered, made = host.copy(sandbox.current.audio.voices), { keys = {} }
  for _, build in ipairs(builds) do
    for object in next, build.graph.nodes do
      covered[object] = true
    end
  end
  for _, object in ipairs(seen:objects()) do
    if
      host.stamp(object) >= host.STAMP_PLAY
      and not covered[object]
      and not base.loaded_value(object)
    then
      if host.physics.kind(object) then made.body = true end
      for key in next, type(object) == "table" and object or {} do
        if type(key) ~= "string" then
          made.list = true
          break
        end
        made.keys[key] = true
      end
    end
  end
  return made
end

---Whether every table that it makes has fields that nothing made has, as options for a call do.
---@param definition Definition
---@param keys table<string, true>
---@return boolean
local function makes_only_passing_tables(definition, keys)
  local kept = {}
  for word, place in next, definition.strings do
    kept[place] = keys[word]
  end
  for _, fields in ipairs(bytecode.constructors(definition)) do
    if not next(fields) then return false end
    for place in next, fields do
      if kept[place] then return false end
    end
  end
  return true
end

---@param definition Definition
---@param made { keys: table<string, true>, body?: true, list?: true }
---@return boolean
local function could_have_made(definition, made)
  for _, word in ipairs(BODY_MAKERS) do
    if made.body and definition.strings[word] then return true end
  end
  if made.list and bytecode.hands_out_table(definition) then return true end
  if not bytecode.find(definition, bytecode.SET_FIELD)[1] then return false end
  if makes_only_passing_tables(definition, made.keys) then return false end
  for word in next, definition.strings do
    if made.keys[word] then return true end
  end
  return false
end

---For each variable or table under which plain data was edited, the fields that were.
---@param edits Edit[]
---@return table<any, table<string|true, true>>
local function edited_data(edits)
  local edited = {}
  for _, edit in ipairs(edits) do
    local node = edit.node ---@type Node?
    local field = node and node.kind == "table" and type(edit.key) == "string" and edit.key or true
    while node and (node.kind == "table" or node.kind == "cell") do
      local handle = node.variable or node.object
      edited[handle] = edited[handle] or {}
      edited[handle][field] = true
      node = node.kind == "table" and node.parent or nil
    end
  end
  return edited
end

---@param closure function
---@param definition Definition
---@param edited table<any, table<string|true, true>>
---@return boolean
local function reads_edited_data(closure, definition, edited)
  local function reads(fields)
    for field in next, fields or {} do
      if field == true or definition.strings[field] then return true end
    end
    return false
  end
  for index, upvalue in ipairs(definition.upvalues) do
    local _, value = debug.getupvalue(closure, index)
    if upvalue.name ~= "_ENV" then
      if reads(edited[upvalue.variable]) or reads(edited[value]) then return true end
    elseif type(value) == "table" then
      for word in next, definition.strings do
        if edited[value] and edited[value][word] or reads(edited[rawget(value, word)]) then
          return true
        end
      end
    end
  end
  return false
end

---The functions that rt.build calls, and those that they hold.
---@param builds Build[]
---@return table<function, true>
local function kept_live(builds)
  local set, queue = {}, {}
  for i, build in ipairs(builds) do
    queue[i] = build.call[2]
  end
  for _, closure in ipairs(queue) do
    for index = 1, set[closure] and 0 or debug.getinfo(closure, "u").nups do
      local _, value = debug.getupvalue(closure, index)
      if type(value) == "function" then queue[#queue + 1] = value end
    end
    set[closure] = true
  end
  return set
end

---@param changed table<Definition, true> The definitions whose own code is new.
---@param edits Edit[]
---@param base table The module reload.load_merge.
---@param seen Seen
---@param builds Build[]
---@return Definition[]
function makers.find(changed, edits, base, seen, builds)
  local edited, live, found, made = edited_data(edits), kept_live(builds), {}, nil
  for _, closure in ipairs(base.loaded_functions()) do
    local definition = definitions.latest(base.loaded_definition(closure))
    if
      definition
      and not found[definition]
      and seen[closure]
      and not live[closure]
      and not definition.strings.gfx
      and not string.find(definition.name or "", "^rt%.")
      and (changed[definition] or reads_edited_data(closure, definition, edited))
      and bytecode.find(definition, bytecode.NEW_TABLE)[1]
    then
      made = made or survey(seen, builds, base)
      found[definition] = true
      if could_have_made(definition, made) then found[#found + 1] = definition end
    end
  end
  return table.move(found, 1, #found, 1, {})
end

return makers
