-- Puts a reload into words: one line for what changed, and a note for each thing that the author
-- would otherwise have to find out by playing.
local definitions = require "reload.definitions"
local host = require "host"
local maps = require "reload.maps"
local wording = require "reload.wording"

local report = {}

local MOST_CHANGES = 8
local MOST_NOTES = 8
local MOST_EDITS_WORDED = 500
local BODY_MARKS = { map = true, _kind = true, _x = true, _y = true }

---@class Findings
---@field edits Edit[]
---@field changed table<Definition, true>
---@field left_out? table<LateModule, string>
---@field reached_outside? boolean
---@field seen Seen True for the objects that the game holds.
---@field tally? Tally
---@field changes? string[] Further parts of the first line.
---@field notes? string[] Further notes.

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

---A map keeps its tiles in fields that mean nothing to the author (helpers/map_changes.lua), so all
---changes to those are worded as one. Those that only mark its bodies are left out.
---@param line? string
---@return string?
local function without_map_internals(line)
  local map, field = string.match(line or "", "^(%S-)%._(%l+)[%.%[ :]")
  if field == "filled" or field == "changed" then return "the tiles of " .. map end
  local mark = string.match(line or "", "%.data%.(%S+) ")
  return not BODY_MARKS[mark] and line or nil
end

---@param findings Findings
---@return string
local function word_changes(findings)
  local values, unworded = {}, 0
  local bodies = { moved = {}, changed = {} }
  local members = { part = {}, joint = {} }
  for _, edit in ipairs(findings.edits) do
    if edit.stands_for then
      unworded = unworded + edit.stands_for
    elseif edit.node.kind == "body" and edit.node.fields.member then
      members[edit.node.fields.member][edit.holder] = true
    elseif edit.node.kind == "body" then
      bodies[(edit.key == "x" or edit.key == "y") and "moved" or "changed"][edit.holder] = true
    elseif #values < MOST_EDITS_WORDED then
      values[#values + 1] = without_map_internals(wording.change(edit))
    else
      unworded = unworded + 1
    end
  end
  local changes, code = tidy(values, MOST_CHANGES, unworded), {}
  for noun, set in pairs(members) do
    local count = select(2, host.scan(set))
    if count > 0 then
      changes[#changes + 1] = wording.counted(count, noun, noun .. "s") .. " changed"
    end
  end
  for verb, set in pairs(bodies) do
    local count = select(2, host.scan(set))
    if count > 0 then
      changes[#changes + 1] = wording.counted(count, "body", "bodies") .. " " .. verb
    end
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
  local replaced, refused = host.asset_news()
  local assets = tidy(replaced, MOST_CHANGES)
  if assets[1] then changes[#changes + 1] = table.concat(assets, ", ") end
  local nothing = (findings.edits[1] or refused[1]) and "nothing applied" or "no change"
  return "reloaded: " .. (changes[1] and table.concat(changes, "; ") or nothing)
end

---@param findings Findings
---@return string[]
local function word_notes(findings)
  local about_edits, about_code, unworded = {}, host.copy(findings.notes or {}), 0
  local reached_play = findings.tally ~= nil and next(findings.tally.updated) ~= nil
  for _, edit in ipairs(findings.edits) do
    if not maps.has_repaired(edit.holder) then
      about_edits[#about_edits + 1] = wording.note(edit, findings.seen, reached_play)
    end
    if #about_edits > MOST_EDITS_WORDED then
      about_edits[#about_edits], unworded = nil, unworded + 1
    end
  end
  for module, problem in next, findings.left_out or {} do
    about_code[#about_code + 1] = string.format(
      "%s; module '%s' loads only during play, so edits reach its functions but not its values; "
        .. "Shift+F5 applies those",
      string.match(problem, "[^\n]*"),
      module.name
    )
  end
  for _, problem in ipairs((select(2, host.asset_news()))) do
    about_code[#about_code + 1] = problem .. "; the last good version is still in use"
  end
  if findings.reached_outside then
    about_code[#about_code + 1] = "rt.build: the function also changes things outside its result, "
      .. "and those changes were not made again; Shift+F5 makes them"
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
