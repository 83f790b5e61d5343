-- Puts a reload into words: one line for what changed, and a note for each thing that the author
-- would otherwise have to find out by playing.
local definitions = require "reload.definitions"
local host = require "host"
local heap_graph = require "reload.heap_graph"

local report = {}

local MOST_CHANGES = 8
local MOST_NOTES = 8
local MOST_EDITS_WORDED = 500
local LONGEST_PATH = 6
local LONGEST_STRING = 30

---@class Findings
---@field edits Edit[]
---@field changed table<Definition, true>
---@field left_out? table<LateModule, string>
---@field reached_outside? boolean
---@field seen table<any, boolean> True for the objects that the game holds.
---@field changes? string[] Further parts of the first line.
---@field notes? string[] Further notes.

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
    return node.fields.name and "body " .. show(node.fields.name) or "body " .. node.key
  end
  if holds_voices(parent) then return "voice" end
  if depth == LONGEST_PATH then return ".." end
  local owner = path(parent, (depth or 0) + 1)
  return parent.kind == "cell" and owner or join(owner, node.key)
end

---@param edit Edit
---@return string
local function subject(edit)
  if holds_voices(edit.node) then return "voice" end
  local name = path(edit.node)
  if edit.key ~= nil and edit.node.kind ~= "cell" then return join(name, edit.key) end
  return name == "" and "the " .. edit.node.kind or name
end

---@param count integer
---@param one string
---@param many string
---@return string
local function counted(count, one, many)
  return count .. " " .. (count == 1 and one or many)
end

---@param edit Edit
---@return string
local function word_change(edit)
  if not edit.added then
    if edit.base == nil then return subject(edit) .. " added" end
    if edit.new == nil then return subject(edit) .. " removed" end
    if host.stamp(edit.new) > 0 then return subject(edit) .. " replaced" end
    return subject(edit) .. " " .. show(edit.base) .. " -> " .. show(edit.new)
  end
  local one, many, parts = "item", "items", {}
  if edit.node.kind == "world" then
    one, many = "body", "bodies"
  end
  if edit.added > 0 then parts[#parts + 1] = counted(edit.added, one, many) .. " added" end
  if edit.deleted > 0 then parts[#parts + 1] = counted(edit.deleted, one, many) .. " removed" end
  if edit.reordered then parts[1] = many .. " reordered" end
  return (one == "item" and subject(edit) .. ": " or "") .. table.concat(parts, ", ")
end

---@param edit Edit
---@param seen table<any, boolean>
---@return boolean
local function went_to_dropped(edit, seen)
  local node = edit.node
  if node.kind == "body" and heap_graph.get(node, "removed") then return true end
  if node.kind ~= "cell" then return not seen[edit.holder] and not edit.copied end
  return node.references == 1 and not node.variable and not seen[node.parent.object]
end

---@param edit Edit
---@param seen table<any, boolean>
---@return string?
local function word_edit_note(edit, seen)
  if edit.refused then
    local wrapper = edit.node.parent
    return string.format(
      "%s: a coroutine started with %s = %s keeps it, and does not get %s; F5 restarts it",
      path(wrapper and wrapper.kind == "native" and wrapper or edit.node),
      edit.key,
      show(edit.base),
      show(edit.new)
    )
  end
  if went_to_dropped(edit, seen) then
    return subject(edit) .. ": the edit went to something that the game has dropped"
  end
  if edit.added or host.identical(edit.live, edit.base) or host.identical(edit.live, edit.new) then
    return nil
  end
  local omitted = (edit.node.kind == "body" or edit.node.kind == "world") and "the default" or "nil"
  local function shown(value) return value == nil and omitted or show(value) end
  return string.format(
    "%s: the source changed it from %s to %s, and the game to %s; the source wins",
    subject(edit),
    shown(edit.base),
    shown(edit.new),
    shown(edit.live)
  )
end

---Sorted, without repeats, and cut to `most` with a count of the rest.
---@param lines string[]
---@param most integer
---@param unworded? integer How many more there are.
---@return string[]
local function tidy(lines, most, unworded)
  table.sort(lines)
  local result, more = {}, unworded or 0
  for i, line in ipairs(lines) do
    if line ~= lines[i - 1] then
      if #result < most then
        result[#result + 1] = line
      else
        more = more + 1
      end
    end
  end
  if more > 0 then result[#result + 1] = "and " .. more .. " more" end
  return result
end

---@param findings Findings
---@return string
local function word_changes(findings)
  local values, bodies, unworded = {}, { moved = {}, changed = {} }, 0
  for _, edit in ipairs(findings.edits) do
    if edit.node.kind == "body" then
      bodies[(edit.key == "x" or edit.key == "y") and "moved" or "changed"][edit.holder] = true
    elseif #values < MOST_EDITS_WORDED then
      values[#values + 1] = not edit.refused and word_change(edit) or nil
    else
      unworded = unworded + 1
    end
  end
  local changes, code = tidy(values, MOST_CHANGES, unworded), {}
  for verb, set in pairs(bodies) do
    local count = select(2, host.scan(set))
    if count > 0 then changes[#changes + 1] = counted(count, "body", "bodies") .. " " .. verb end
  end
  for _, change in ipairs(findings.changes or {}) do
    changes[#changes + 1] = change
  end
  for definition in next, findings.changed do
    code[#code + 1] = definitions.name_of(definition)
  end
  if code[1] then
    changes[#changes + 1] = "new code in " .. table.concat(tidy(code, MOST_CHANGES), ", ")
  end
  local assets = tidy((host.asset_news()), MOST_CHANGES)
  if assets[1] then changes[#changes + 1] = table.concat(assets, ", ") end
  return "reloaded: " .. (changes[1] and table.concat(changes, "; ") or "no change")
end

---@param findings Findings
---@return string[]
local function word_notes(findings)
  local about_edits, about_code, unworded = {}, host.copy(findings.notes or {}), 0
  for _, edit in ipairs(findings.edits) do
    about_edits[#about_edits + 1] = word_edit_note(edit, findings.seen)
    if #about_edits > MOST_EDITS_WORDED then
      about_edits[#about_edits], unworded = nil, unworded + 1
    end
  end
  for module, problem in next, findings.left_out or {} do
    about_code[#about_code + 1] = string.format(
      "%s; module '%s' loads only during play, so edits reach its functions but not its values",
      string.match(problem, "[^\n]*"),
      module.name
    )
  end
  for _, problem in ipairs((select(2, host.asset_news()))) do
    about_code[#about_code + 1] = problem .. "; the last good version is still in use"
  end
  if findings.reached_outside then
    about_code[#about_code + 1] = "rt.build: the function also changes things outside its result, "
      .. "and those changes were not made again"
  end
  local notes = tidy(about_code, MOST_NOTES)
  about_edits = tidy(about_edits, MOST_NOTES, unworded)
  return table.move(about_edits, 1, #about_edits, #notes + 1, notes)
end

---@param findings Findings
---@return string
function report.write(findings)
  return table.concat({ word_changes(findings), table.unpack(word_notes(findings)) }, "\n")
end

return report
