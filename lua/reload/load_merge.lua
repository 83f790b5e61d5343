-- Merges each load of the program with the one before it, which is called the base.
--
-- `plan` loads the edited source and works out what it changes, without touching the game. `commit`
-- then makes those changes, and `finish` follows once the caller has made the swaps. An error in
-- any of them leaves this module half updated, and the host must restore its snapshot.
local apply = require "reload.apply"
local base = require "reload.base"
local definitions = require "reload.definitions"
local heap_graph = require "reload.heap_graph"
local late_modules = require "reload.late_modules"
local match = require "reload.match"
local modules = require "modules"
local recording = require "reload.recording"
local shadow_load = require "reload.shadow_load"

local load_merge = {}

local LONGEST_PATH = 32

local live ---@type Environment
local current ---@type Base
local late = {} ---@type LateModule[]
local played = {} ---@type table<string, true> Files that were compiled during play.
local loading = false

---@class Plan: ShadowLoad
---@field revision Revision
---@field edits Edit[] The fields that `commit` is going to edit.
---@field package difference Difference
---@field package returned table<string, any>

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
  live, current = environment, base.first(environment)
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

---Tells the base of closures that are being replaced by others with new code, without a load.
---@param swaps table<function, function>
function load_merge.replace_functions(swaps)
  local loaded = current.loaded
  for old, new in next, swaps do
    local number = loaded.function_numbers[old]
    if number then
      loaded.objects[number], loaded.function_numbers[old] = new, nil
      loaded.function_numbers[new] = number
    end
  end
end

---The way from the environment to an edited field, or the last part of a very long one.
---@param edit Edit
---@return any[] keys The variable and the keys on the way, ending with the edited one.
---@return any[] objects The game's objects on the way, ending with the holder.
function load_merge.path(edit)
  local keys, objects, node = {}, {}, edit.node ---@type any[], any[], Node?
  if edit.node.kind ~= "cell" then keys[1] = edit.key end
  while node and node.parent and #objects < LONGEST_PATH do
    if node.parent.kind ~= "cell" then table.insert(keys, 1, node.key) end
    table.insert(objects, 1, node.match and node.match.object or node.object)
    -- The function through which a variable was found is not part of the variable's name.
    node = node.kind ~= "cell" and node.parent or nil
  end
  return keys, objects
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
  local joining, touched = {}, {}
  for _, module in ipairs(late) do
    if module.made and not plan.left_out[module] then
      joining[#joining + 1] = module
      for _, effect in ipairs(module.effects) do
        touched[#touched + 1] = effect.object
      end
    end
  end
  plan.difference = base.compare(current, recording.make(plan.environment), touched)
  local old, new = plan.difference.old, plan.difference.new
  for _, module in ipairs(joining) do
    late_modules.join(module, old)
  end
  plan.returned = base.track_globals(old, new)
  match.run(old, new, plan.difference.known)
  plan.edits = apply.preview(old, new)
  return plan
end

---Makes the planned edits in the game, and takes the new load as the base. The caller must then
---make the swaps, with host.walk, in the game and in `load_merge.records()`.
---@param plan Plan
---@return Edit[] edits
---@return table swaps Each key is an object to be replaced by its value.
function load_merge.commit(plan)
  local difference, edits = plan.difference, {}
  local swaps = base.settled_swaps(difference)
  for name, value in pairs(plan.returned) do
    rawset(live.globals, name, value)
  end
  apply.run(difference.old, difference.new, edits, swaps)
  current = base.succeed(difference)
  return edits, swaps
end

---What this module holds of the game outside the base. Swaps must be made in it as in the game.
---@return table
function load_merge.records() return { current.remembered.list, late } end

---Brings the base up to date with the swaps and the current revision. It ends every reload.
function load_merge.finish()
  base.refresh(current)
  for _, graph in ipairs(known_graphs()) do
    heap_graph.refresh(graph.functions)
  end
end

return load_merge
