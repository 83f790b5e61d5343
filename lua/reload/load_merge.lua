-- Merges each load of the program with the one before it, which is called the base.
--
-- `plan` loads the edited source and works out what it changes, without touching the game. `commit`
-- then makes those changes, and `finish` follows once the caller has made the swaps. An error in
-- any of them leaves this module half updated, and the host must restore its snapshot.
local apply = require "reload.apply"
local base = require "reload.base"
local conflicts = require "reload.conflicts"
local data_edits = require "reload.data_edits"
local definitions = require "reload.definitions"
local heap_graph = require "reload.heap_graph"
local ids = require "reload.ids"
local late_modules = require "reload.late_modules"
local match = require "reload.match"
local modules = require "modules"
local object_names = require "object_names"
local play_changes = require "reload.play_changes"
local play_tables = require "reload.play_tables"
local recording = require "reload.recording"
local refactoring = require "reload.refactoring"
local renames = require "reload.renames"
local revival = require "reload.revival"
local shadow_load = require "reload.shadow_load"
local source_text = require "reload.source_text"
local stale_data = require "reload.stale_data"

local load_merge = {}

local LONGEST_PATH = 32
local MOST_OBJECTS_SHOWN = 20000

local live ---@type Environment
local current ---@type Base
local late = {} ---@type LateModule[]
local played = {} ---@type table<string, true> Files that were compiled during play.
local loading = false

---@class Plan: ShadowLoad
---@field revision Revision
---@field edits Edit[] What `commit` is going to change in the data that play reads.
---@field package difference Difference
---@field package returned table<string, any>
---@field package changes Change[]
---@field package moves Move[]
---@field package problems Edit[]
---@field package rewritten? table<Node, table>
---@field package rewording Rewording
---@field package play PlayChanges

---Until the result is closed, modules that are required and calls of rt.build are not recorded.
---@return table guard
function load_merge.begin_loading()
  local before = loading
  loading = true
  return setmetatable({}, { __close = function() loading = before end })
end

---Whether a reload, or the first run of a late module, is under way.
---@return boolean
function load_merge.is_loading() return loading end

---Takes note of the files that have been compiled since the last load.
function load_merge.learn_played_files()
  for name in next, modules.scripts do
    played[name] = true
  end
  definitions.learn(modules.scripts)
  source_text.learn(modules.scripts)
end

---What the base remembers, and the graphs of the late modules that have yet to join it.
---@return HeapGraph[]
local function known_graphs()
  local graphs = { current.remembered }
  for _, module in ipairs(late) do
    graphs[#graphs + 1] = module.made
  end
  return graphs
end

---Runs a module that the game requires during play.
---@param name string
---@param run fun()
local function supervise(name, run)
  -- If the game unloads a module and requires it again, that is play, like calling a function.
  local again = select(2, load_merge.loaded_value(live.loaded, name)) ~= nil
  for _, module in ipairs(late) do
    again = again or module.name == name
  end
  if loading or again then return run() end
  local _ <close> = load_merge.begin_loading()
  late[#late + 1] =
    late_modules.observe(name, run, current.loaded, known_graphs(), load_merge.learn_played_files)
end

---Takes the first load as the base.
---@param environment Environment
function load_merge.remember(environment)
  definitions.learn(modules.scripts)
  source_text.learn(modules.scripts)
  live, current = environment, base.first(environment)
  object_names.accept(current.loaded.objects)
  modules.scripts, modules.supervisor = {}, supervise
end

---The worlds that the load made.
---@return rt.World[]
function load_merge.worlds()
  local worlds = {}
  for i, number in ipairs(current.loaded.worlds) do
    worlds[i] = current.loaded.objects[number]
  end
  return worlds
end

---The game's cell for a top-level local.
---@param variable string As "file:name".
---@return Cell?
function load_merge.find_variable(variable)
  local number = current.loaded.variables[variable]
  if number then return current.loaded.objects[number] end
  for _, graph in ipairs(known_graphs()) do
    if graph.variables[variable] then return graph.variables[variable].object end
  end
end

---What the last load put in a field of one of the game's objects.
---@param holder any A table, body or world, or a cell from `find_variable` with the key "value".
---@param key any
---@return boolean known False if no load made the holder.
---@return any value
function load_merge.loaded_value(holder, key)
  local node = recording.find(current.loaded, holder)
  if not node then return false end
  return true, node.fields[key]
end

---The definition of a function that the last load made, or nil for any other function.
---@param closure function
---@return Definition?
function load_merge.loaded_definition(closure)
  return current.loaded.definitions[current.loaded.function_numbers[closure]]
end

---The functions that the last load made.
---@return function[]
function load_merge.loaded_functions()
  local functions = {}
  for closure in pairs(current.loaded.function_numbers) do
    functions[#functions + 1] = closure
  end
  return functions
end

---The way from the environment to an edited field, or the last part of a very long one.
---@param edit Edit
---@return any[] keys The variable and the keys on the way, ending with the edited one.
---@return any[] objects The game's objects on the way, ending with the holder.
function load_merge.path(edit)
  local nodes, node = {}, edit.node ---@type Node[], Node?
  while node and node.parent and #nodes < LONGEST_PATH do
    nodes[#nodes + 1] = node
    -- The function through which a variable was found is not part of the variable's name.
    node = node.kind ~= "cell" and node.parent or nil
  end
  local keys, objects = {}, {}
  for i = #nodes, 1, -1 do
    local each = nodes[i]
    if each.parent.kind ~= "cell" then keys[#keys + 1] = each.key end
    objects[#objects + 1] = each.match and each.match.object or each.object
  end
  if edit.node.kind ~= "cell" then keys[#keys + 1] = edit.key end
  return keys, objects
end

---Compares a new load with the base, and matches the two.
---@param loaded Recording
---@param joining LateModule[]
---@param play PlayChanges
---@param for_ids boolean Ids may have shifted, so that equal objects may not be the same.
---@return Difference
---@return Matcher
---@return table<string, any> returned The globals that the source has again.
local function compare(loaded, joining, play, for_ids)
  local touched = {}
  for _, module in ipairs(joining) do
    for _, effect in ipairs(module.effects) do
      touched[#touched + 1] = effect.object
    end
  end
  local shows_all = for_ids and #loaded.objects <= MOST_OBJECTS_SHOWN
  local in_bulk = not for_ids and not ids.are_renumbered()
  local difference = base.compare(current, loaded, shows_all and "all" or touched, in_bulk)
  for _, module in ipairs(joining) do
    late_modules.join(module, difference.old)
  end
  local returned = base.recall_globals(difference.old, difference.new)
  return difference, match.run(difference.old, difference.new, difference.known, play), returned
end

---Works out what a new load changes.
---@param plan Plan
---@param joining LateModule[]
local function find_changes(plan, joining)
  local loaded, play = recording.make(plan.environment), play_changes.new(live, current.loaded)
  local difference, matcher, returned = compare(loaded, joining, play, false)
  if ids.are_affected(difference.old, difference.new) then
    difference, matcher, returned = compare(loaded, joining, play, true)
  end
  local old, new = difference.old, difference.new
  plan.difference, plan.returned, plan.play, plan.problems = difference, returned, play, {}
  plan.rewritten = ids.translate(old, new, play, plan.problems)
  if plan.rewritten then
    match.clear(old)
    match.clear(new)
    matcher = match.run(old, new, difference.known, play)
  end
  plan.moves = refactoring.find(old, new, matcher, plan.rewording, load_merge.loaded_value)
  revival.match(old, new, matcher, current.deleted)
  play_tables.match(old, new, matcher, play)
  base.remember_globals(old, new)
  plan.changes = apply.find_changes(new)
  stale_data.find(new, plan.changes, play, plan.problems)
end

---Loads the edited source, makes it the current revision, and matches what it built with the base.
---Raises an error if the source does not load. Leaves the collector stopped, so that no finalizer
---sees the game half merged.
---@return Plan
function load_merge.plan()
  load_merge.learn_played_files()
  local _ <close> = load_merge.begin_loading()
  local plan = shadow_load.run(late, played) --[[@as Plan]]
  collectgarbage("stop")
  plan.revision = definitions.revise(plan.sources)
  source_text.revise(plan.sources)
  plan.rewording = renames.read()
  local joining = {}
  for _, module in ipairs(late) do
    if module.made and not plan.left_out[module] then joining[#joining + 1] = module end
  end
  find_changes(plan, joining)
  for _, module in ipairs(joining) do
    module.made, module.effects = nil, nil
  end
  plan.edits = data_edits.list(plan.changes, plan.play)
  return plan
end

---Makes the planned edits in the game, and takes the new load as the base. The caller must then
---make the swaps, with host.walk, in the game and in `load_merge.records()`.
---@param plan Plan
---@return Edit[] edits
---@return table swaps Each key is an object to be replaced by its value.
function load_merge.commit(plan)
  local difference, edits = plan.difference, plan.problems
  local swaps = base.settled_swaps(difference)
  local deleted = revival.find_deleted(difference.old, current.deleted)
  local name_survivors = object_names.accept(difference.loaded.objects)
  for name, value in pairs(plan.returned) do
    rawset(live.globals, name, value)
  end
  ids.apply(plan.rewritten or {})
  refactoring.apply(plan.moves, edits)
  local options = { changes = plan.changes, play = plan.play, written_out = plan.rewording.new }
  apply.run(difference.old, difference.new, edits, swaps, options)
  local retuned
  current, retuned = base.succeed(difference, deleted)
  if retuned > 0 then
    edits[#edits + 1] = { node = difference.new.root, holder = live.globals, stands_for = retuned }
  end
  name_survivors()
  object_names.follow(swaps)
  renames.apply(plan.rewording, live, load_merge.loaded_value, edits)
  return edits, swaps
end

---For a save that needs no merge of loads: renames the fields and globals that it has renamed.
---@param sources table<string, Source> The files that have changed.
---@return Edit[]
function load_merge.rename_fields(sources)
  local edits = {}
  source_text.update(sources)
  renames.apply(renames.read(), live, load_merge.loaded_value, edits)
  return edits
end

---For such a save: makes the base hold each new closure in place of the old one.
---@param swaps table<function, function>
function load_merge.replace_functions(swaps)
  recording.replace_functions(current.loaded, swaps)
  object_names.follow(swaps)
end

---What this module holds of the game outside the base. Swaps must be made in it as in the game.
---@return table
function load_merge.records() return { current.remembered.list, late, conflicts.remembered } end

---Brings the base up to date with the swaps and the current revision. It ends every reload.
function load_merge.finish()
  base.refresh(current)
  for _, graph in ipairs(known_graphs()) do
    heap_graph.refresh(graph.functions)
  end
end

return load_merge
