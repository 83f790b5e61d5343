-- Puts the edits of a merge into words, in the source's own names for things.
local host = require "host"

local wording = {}

local LONGEST_PATH = 6
local LONGEST_STRING = 30
local REDO = "Shift+F5 plays the game again with the edit"

---@param value any
---@return string
local function show(value)
  if type(value) == "string" then
    local cut = utf8.len(value) and utf8.offset(value, LONGEST_STRING + 1) or LONGEST_STRING + 1
    local text = cut <= #value and string.sub(value, 1, cut - 1) .. "..." or value
    return '"' .. string.gsub(text, "%c", function(c) return "\\" .. string.byte(c) end) .. '"'
  end
  if value == nil or type(value) == "boolean" or type(value) == "number" then
    return tostring(value)
  end
  return "a " .. (host.physics.kind(value) or type(value))
end

---@param owner string
---@param key any
---@return string
local function join(owner, key)
  if type(key) ~= "string" or not string.find(key, "^[%a_(][%w_.)]*$") then
    return owner .. "[" .. show(key) .. "]"
  end
  return owner == "" and key or owner .. "." .. key
end

---Whether it is the environment's set of voices, which the source has no name for.
---@param node Node
---@return boolean
local function holds_voices(node)
  return node.key == "voices" and node.parent.key == "audio" and not node.parent.parent.parent
end

---Whether it is the environment's table of changed maps, which the source has no name for either.
---@param node Node
---@return boolean
local function holds_maps(node) return node.key == "maps" and not node.parent.parent end

---What the source calls an object, as nearly as can be told.
---@param node Node?
---@param depth? integer
---@return string
local function path(node, depth)
  local parent = node and node.parent
  if not node or not parent then return "" end
  if node.kind == "cell" then return node.key end
  if not parent.parent and parent.kind == "table" then
    return (node.key == "config" or node.key == "actions" or node.key == "rt") and node.key or ""
  end
  if node.kind == "body" and parent.kind == "world" then
    local name = node.fields.name and show(node.fields.name) or node.key
    return (node.fields.member or "body") .. " " .. name
  end
  if holds_voices(parent) then return "voice" end
  if holds_maps(parent) then return host.map_name(node.key) end
  if depth == LONGEST_PATH then return ".." end
  local owner = path(parent, (depth or 0) + 1)
  if node.key == "(key)" then return owner .. "[" .. show(node.object) .. "]" end
  -- What a class holds reads as a field of its instance.
  if parent.kind == "cell" or node.key == "(metatable)" then return owner end
  return join(owner, node.key)
end

---@param edit Edit
---@return string
local function subject(edit)
  if holds_voices(edit.node) then return "voice" end
  if holds_maps(edit.node) then return "the tiles of " .. host.map_name(edit.key) end
  local name = path(edit.node)
  if edit.key ~= nil and edit.node.kind ~= "cell" then return join(name, edit.key) end
  return name == "" and "the " .. edit.node.kind or name
end

---@param count integer
---@param one string
---@param many string
---@return string
function wording.counted(count, one, many) return count .. " " .. (count == 1 and one or many) end

local counted = wording.counted

---@param place Place
---@return string
local function place_name(place)
  if place.variable then return place.name end
  return join(path(place.holder), place.key)
end

---@param move Move
---@return string
local function word_move(move)
  local from, to = place_name(move.from), place_name(move.to)
  if from ~= to then return from .. " is now " .. to end
  local file = move.to.variable and string.match(move.to.variable, "^(.*):")
  if not file then return from .. " is now a global" end
  return from .. " is now a local" .. (move.from.variable and " of " .. file or "")
end

---@param edit Edit
---@return string
local function word_items(edit)
  local one, parts = edit.noun or "item", {}
  local many = one == "body" and "bodies" or one .. "s"
  for _, verb in ipairs { "added", "deleted", "replaced" } do
    if (edit[verb] or 0) > 0 then
      parts[#parts + 1] = counted(edit[verb], one, many)
        .. (verb == "deleted" and " removed" or " " .. verb)
    end
  end
  if edit.reordered then parts[1] = many .. " reordered" end
  return (one == "item" and subject(edit) .. ": " or "") .. table.concat(parts, ", ")
end

---What an edit changed in the game, or nil if it changed nothing.
---@param edit Edit
---@return string?
function wording.change(edit)
  if edit.renamed then return edit.renamed end
  if edit.moved then return word_move(edit.moved) end
  if edit.added then return word_items(edit) end
  if edit.index then
    return string.format("%s %d -> %d", edit.index.name, edit.index.from, edit.index.to)
  end
  if edit.slot then return join(path(edit.node), edit.slot) .. " added" end
  if edit.problem and edit.problem ~= "overwritten" then return nil end
  if edit.restored then return subject(edit) .. " is back to " .. show(edit.new) end
  if host.identical(edit.base, edit.new) then return nil end
  if edit.base == nil then return subject(edit) .. " added" end
  if edit.new == nil then return subject(edit) .. " removed" end
  if host.stamp(edit.new) > 0 then return subject(edit) .. " replaced" end
  return subject(edit) .. " " .. show(edit.base) .. " -> " .. show(edit.new)
end

---@type table<Problem, fun(edit: Edit): string>
local NOTES = {}

function NOTES.overwritten(edit)
  local omitted = (edit.node.kind == "body" or edit.node.kind == "world") and "the default" or "nil"
  local function shown(value) return value == nil and omitted or show(value) end
  local text = "%s: the source changed it from %s to %s, and the game to %s; the source wins"
  return string.format(text, subject(edit), shown(edit.base), shown(edit.new), shown(edit.live))
end

function NOTES.kept(edit)
  local text = "%s: the game has put %s there, which stays; %s"
  return string.format(text, subject(edit), show(edit.live), REDO)
end

function NOTES.rewritten(edit)
  local text = "%s: the game has turned %s into %s, so %s was not applied; %s"
  return string.format(text, subject(edit), show(edit.base), show(edit.live), show(edit.new), REDO)
end

function NOTES.slot_taken(edit)
  local text = "%s: the game has filled that slot, so the new item is in slot %d; %s"
  return string.format(text, subject(edit), edit.slot, REDO)
end

function NOTES.index_lost(edit)
  local text = "%s was the index of an item that is now deleted from %s; %s"
  return string.format(text, edit.index.name, subject(edit), REDO)
end

function NOTES.leaves_hole(edit)
  local text = "%s: the deleted item stays, since removing it would change other items' ids; %s"
  return string.format(text, subject(edit), REDO)
end

function NOTES.in_coroutine(edit)
  local wrapper = edit.node.parent
  local name = path(wrapper and wrapper.kind == "native" and wrapper or edit.node)
  local text = "%s: a coroutine started with %s = %s keeps it, and does not get %s; %s"
  return string.format(text, name, edit.key, show(edit.base), show(edit.new), REDO)
end

function NOTES.not_filled(edit)
  return string.format("%s is new, and has nothing that play added; %s", subject(edit), REDO)
end

function NOTES.not_seen(edit)
  local text = "%s: the game had already put %s in its lists, and those have not changed; %s"
  return string.format(text, join(subject(edit), edit.field), subject(edit), REDO)
end

---@param edit Edit
---@param seen Seen
---@return boolean
local function went_to_dropped(edit, seen)
  local node = edit.node
  if edit.moved or edit.renamed or edit.restored then return false end
  if node.kind == "body" and host.physics.fields(edit.holder).removed then return true end
  if node.kind ~= "cell" then return not seen[edit.holder] end
  return node.references == 1 and not node.variable and not seen[node.parent.object]
end

---What the author needs to know of an edit that did not apply cleanly, or nil if it did.
---@param edit Edit
---@param seen Seen What the game holds after the merge.
---@param reached_play boolean The save has updated objects that play made. An edit to one that the
---game has dropped has then probably arrived that way.
---@return string?
function wording.note(edit, seen, reached_play)
  if edit.problem ~= "in_coroutine" and went_to_dropped(edit, seen) then
    if reached_play then return nil end
    return subject(edit) .. ": the edit went to something that the game has dropped; " .. REDO
  end
  for _, item in ipairs(edit.missed or {}) do
    if seen[item] then
      return subject(edit) .. ": the game had moved the deleted item, and still has it; " .. REDO
    end
  end
  return edit.problem and NOTES[edit.problem](edit)
end

return wording
