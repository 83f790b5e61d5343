-- Works out which functions an edit could make behave differently: those whose code has changed,
-- and those that name a value that has.
local activities = require "reload.activities"
local code_diff = require "reload.code_diff"
local definitions = require "reload.definitions"
local host = require "host"
local load_merge = require "reload.load_merge"

local impact = {}

local MOST_EDITS_TRACED = 2000

-- Keys that lie on the way to most values, and so say nothing about who reads one.
local EVERYWHERE = { globals = true, loaded = true, package = true, _ENV = true }

---@class Impact
---@field sources SourceChanges
---@field changed table<Definition, true> The functions whose own code is new.
---@field certain_ids table<integer, true> Those, and the functions that name an edited field.
---@field possible_ids table<integer, true> Those, and any that name a table on the way to one.
---@field objects table<any, true> The tables on those ways.
---@field keeps_order boolean Only operands and numbers change, so things are made in the old order.

---@param a { name: string }[]
---@param b { name: string }[]
---@return boolean
local function have_same_names(a, b)
  for i = 1, math.max(#a, #b) do
    if not (a[i] and b[i] and a[i].name == b[i].name) then return false end
  end
  return true
end

---Whether a function does just what it did, and makes the same closures as it did.
---@param old Definition
---@param new Definition?
---@return boolean
local function is_unchanged(old, new)
  if not new or new.own_text ~= old.own_text or not have_same_names(old.locals, new.locals) then
    return false
  end
  for i, child in ipairs(old.children) do
    if definitions.latest(child) ~= new.children[i] then return false end
  end
  return true
end

---Whether the function has begun to capture a variable that its closures cannot be given from the
---top level of a file. Only running its maker again can supply that.
---@param old Definition
---@param new Definition
---@return boolean
local function needs_its_maker(old, new)
  local had = {}
  for _, upvalue in ipairs(old.upvalues) do
    had[upvalue.name] = true
  end
  for _, upvalue in ipairs(new.upvalues) do
    local is_at_hand = had[upvalue.name]
      or upvalue.name == "_ENV"
      or upvalue.variable and load_merge.find_variable(upvalue.variable)
    if not is_at_hand then return true end
  end
  return false
end

---Whether the edit touches code that has run during a load, or inside rt.build.
---@param kind integer Which of the two, as in `activities`.
---@return boolean
function impact.reaches(kind)
  for old, new in definitions.revised() do
    local is_file = not old.parent
    if is_file and kind ~= activities.LOAD then new = old end
    if activities.has_run_in(old, kind) and new ~= old and not is_unchanged(old, new) then
      return true
    end
    if kind == activities.LOAD and new and needs_its_maker(old, new) then return true end
  end
  return false
end

---@param edits Edit[]
---@param objects table<any, true> Filled in.
---@return table<string, true> fields The names of the edited fields and variables.
---@return table<string, true> ways The names on the way to them.
local function edited_names(edits, objects)
  local fields, ways = {}, {}
  for i, edit in ipairs(edits) do
    local keys, path = { edit.key }, {}
    if i <= MOST_EDITS_TRACED then
      keys, path = load_merge.path(edit)
    end
    local last
    for _, key in ipairs(keys) do
      if type(key) == "string" and not EVERYWHERE[key] then last = key end
      if last and type(edit.new) ~= "function" then ways[last] = true end
    end
    if last then fields[last] = true end
    for _, object in ipairs(type(edit.new) ~= "function" and path or {}) do
      objects[object] = true
    end
  end
  return fields, ways
end

---@param definition Definition
---@param names table<string, true>
---@return boolean
local function mentions(definition, names)
  for _, upvalue in ipairs(definition.upvalues) do
    if names[upvalue.name] then return true end
  end
  for text in next, definition.strings do
    if names[text] then return true end
  end
  return false
end

---@param sources SourceChanges
---@param edits Edit[] Those that the load has planned.
---@return Impact
function impact.measure(sources, edits)
  local result = { sources = sources, changed = {}, certain_ids = {}, objects = {} }
  result.keeps_order = not sources.data
  for old, new in definitions.revised() do
    if new and old.parent and new.own_text ~= old.own_text then
      result.changed[new], result.certain_ids[new.id] = true, true
      result.keeps_order = result.keeps_order and code_diff.keeps_order(old, new)
      if needs_its_maker(old, new) then result.certain_ids[new.parent.id] = true end
    end
  end
  for _, edit in ipairs(edits) do
    local is_tuning = type(edit.new) == "number" and type(edit.key) == "string"
    result.keeps_order = result.keeps_order and is_tuning
  end
  result.possible_ids = host.copy(result.certain_ids)
  local fields, ways = edited_names(edits, result.objects)
  for _, version in next, edits[1] and definitions.scripts() or {} do
    for _, definition in ipairs(version.definitions) do
      local id = definition.id
      result.certain_ids[id] = result.certain_ids[id] or mentions(definition, fields) or nil
      result.possible_ids[id] = result.certain_ids[id] or mentions(definition, ways) or nil
    end
  end
  return result
end

---Whether an rt.build could now make something else.
---@param self Impact
---@param in_use Build[]
---@return boolean
function impact.reaches_builds(self, in_use)
  if self.sources.data or impact.reaches(activities.BUILD) then return true end
  for _, version in next, definitions.scripts() do
    for i = 2, #version.definitions do
      local definition = version.definitions[i]
      local is_concerned = self.possible_ids[definition.id]
      if is_concerned and activities.has_run_in(definition, activities.BUILD) then return true end
    end
  end
  for _, build in ipairs(in_use) do
    for i = 1, build.call.n do
      if self.objects[build.call[i] or self] then return true end
    end
  end
  return false
end

return impact
