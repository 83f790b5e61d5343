-- Knows which definition each closure was made from, and what that definition has since become.
local code_diff = require "reload.code_diff"
local host = require "host"
local script = require "reload.script"

local definitions = {}

local scripts = {} ---@type table<string, Script> The current version of each file.
local retired = {} ---@type Script[] Earlier versions, of which some code is still in use.
local replaced = {} ---@type Script[] The versions that were current when this reload began.

---Code that cannot be reloaded has no probes to tell its definition by. Only --eval asks for it.
---@type table<string, Definition>
local by_dump = {}

---Nil for a function that no file of the game defines.
---@param closure function A Lua function.
---@return Definition?
function definitions.of(closure)
  if host.reloadable then return host.journal.definition_of(closure) end
  return by_dump[string.dump(closure)]
end

---The definition as the source has it now, or nil if it is gone.
---@param definition Definition?
---@return Definition?
function definitions.latest(definition)
  while definition and not definition.script.current do
    definition = definition.next
  end
  return definition
end

---What a message calls a function.
---@param definition Definition
---@return string
function definitions.name_of(definition)
  local outer = definition.parent and definition.parent.name
  return definition.name or outer and "a function in " .. outer or "a function"
end

---The current version of each file, by name.
---@return table<string, Script>
function definitions.scripts() return scripts end

---Describes a file that has just been compiled, unless that is its current version.
---@param name string
---@param source Source
---@return Script
function definitions.describe(name, source)
  local current = scripts[name]
  source.script = source.script
    or current and current.text == source.text and current
    or script.read(name, source)
  return source.script
end

---Takes in files that have been compiled for the first time.
---@param sources table<string, Source>
function definitions.learn(sources)
  for name, source in pairs(sources) do
    if not scripts[name] then
      scripts[name] = definitions.describe(name, source)
      scripts[name].current = true
      for _, definition in ipairs(host.reloadable and {} or scripts[name].definitions) do
        by_dump[script.dump(definition)] = by_dump[script.dump(definition)] or definition
      end
    end
  end
end

---@param list Definition[]
---@param field string
---@param taken "next"|"previous"
---@return table<string, Definition[]>
local function group_by(list, field, taken)
  local groups = {}
  for _, definition in ipairs(list) do
    local key = definition[field]
    if key and not definition[taken] then
      groups[key] = groups[key] or {}
      table.insert(groups[key], definition)
    end
  end
  return groups
end

---Links definitions that agree in `field`, where there are as many old ones as new.
---@param olds Definition[]
---@param news Definition[]
---@param field string
---@param most number The largest group to link.
local function link_by(olds, news, field, most)
  local new_groups = group_by(news, field, "previous")
  for key, old_group in pairs(group_by(olds, field, "next")) do
    local new_group = new_groups[key] or {}
    local enough = #old_group == #new_group or field == "text"
    for i = 1, enough and #old_group <= most and math.min(#old_group, #new_group) or 0 do
      definitions.link(old_group[i], new_group[i])
    end
  end
end

---Whether two functions use mostly the same names. It tells a function that was renamed and edited
---from one that was deleted where another was added.
---@param old Definition
---@param new Definition
---@return boolean
local function related(old, new)
  local uses, shared, total = {}, 0, 0
  for _, definition in ipairs { old, new } do
    local words = {}
    for word in next, definition.strings do
      words[word] = true
    end
    for _, upvalue in ipairs(definition.upvalues) do
      words[upvalue.name] = true
    end
    for word in next, words do
      if uses[word] then
        shared = shared + 1
      else
        total = total + 1
      end
      uses[word] = true
    end
  end
  return shared * 2 >= total
end

---Links what is left between the same two linked neighbours, if there is as much on each side.
---@param olds Definition[]
---@param news Definition[]
local function link_by_order(olds, news)
  local function anchor_of(definition, is_old)
    if is_old and definition.next or not is_old and definition.previous then
      return definition.next or definition
    end
  end
  code_diff.pair_in_gaps(olds, news, anchor_of, function(old, new)
    if old.name == new.name or related(old, new) then definitions.link(old, new) end
  end)
end

---Records that `old` has become `new`, and matches the functions nested in them.
---@param old Definition
---@param new Definition
function definitions.link(old, new)
  if not new.script.current then return end -- Two closures of old code have been matched.
  old.next, new.previous, new.id = new, true, old.id
  code_diff.match_sites(old, new)
  host.journal.configure(new.probe, new.id, new.sites, old.probe)
  -- A unique name goes before equal text: copying a function and editing the original in one
  -- save must not send its callers to the copy.
  link_by(old.children, new.children, "name", 1)
  link_by(old.children, new.children, "text", math.huge)
  link_by(old.children, new.children, "name", math.huge)
  link_by_order(old.children, new.children)
end

---A function that was deleted, and is back, takes up the closures that it left behind.
---@param version Script
local function adopt_orphans(version)
  for _, old in ipairs(version.definitions) do
    if not definitions.latest(old) then
      local home, file = definitions.latest(old.parent), scripts[version.name]
      if not old.parent and file then definitions.link(old, file.definitions[1]) end
      for _, new in ipairs(home and home.children or {}) do
        if not new.previous and (old.name and old.name == new.name or old.text == new.text) then
          definitions.link(old, new)
          break
        end
      end
    end
  end
end

---@class Revision
---@field replaced Script[] The versions that were current when this reload began.

---Makes `sources` the current version of those files, and leaves the others alone.
---@param sources table<string, Source>
function definitions.update(sources)
  for name, source in pairs(sources) do
    local old, new = scripts[name], definitions.describe(name, source)
    scripts[name], new.current = new, true
    if old and old ~= new then
      old.current = false
      replaced[#replaced + 1] = old
      definitions.link(old.definitions[1], new.definitions[1])
    end
  end
  for _, version in ipairs(retired) do
    adopt_orphans(version)
  end
end

---Makes `sources` the current version of the whole program.
---@param sources table<string, Source>
---@return Revision
function definitions.revise(sources)
  for name, old in pairs(scripts) do
    if not sources[name] then
      scripts[name], old.current = nil, false
      replaced[#replaced + 1] = old
    end
  end
  definitions.update(sources)
  return { replaced = replaced }
end

---Each function of the versions that this reload has replaced, and what it has become, if anything.
---@return fun(): Definition?, Definition?
function definitions.revised()
  local version, position = 1, 0
  return function()
    while replaced[version] do
      position = position + 1
      local old = replaced[version].definitions[position]
      if old then return old, definitions.latest(old) end
      version, position = version + 1, 0
    end
  end
end

---Ends a reload. Of the earlier versions, only those in `in_use` are remembered.
---@param in_use table<Script, true>
function definitions.retire(in_use)
  retired, replaced = {}, {}
  for version in pairs(in_use) do
    retired[#retired + 1] = version
    -- Skipping the versions in between lets them be collected.
    for _, definition in ipairs(version.definitions) do
      definition.next = definitions.latest(definition)
    end
  end
end

return definitions
