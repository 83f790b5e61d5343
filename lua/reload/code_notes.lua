-- Words what a reload did, and could not do, for what play has made and for code that is waiting.
local definitions = require "reload.definitions"
local host = require "host"

local code_notes = {}

local REDO = "; Shift+F5 redoes the game with the new code"
local MOST_KEPT_NAMED = 3

---@param definition Definition
---@param format string Its first `%s` is the function's name.
---@param ... any
---@return string
local function note(definition, format, ...)
  local now = definitions.latest(definition) or definition
  local place = string.format("%s:%d: ", now.script.name, now.line)
  return place .. string.format(format, definitions.name_of(definition), ...) .. REDO
end

---@param count integer
---@param noun string
---@return string
local function counted(count, noun) return count .. " " .. noun .. (count == 1 and "" or "s") end

---Parts for the report's first line.
---@param tally Tally?
---@return string[]
function code_notes.changes(tally)
  local parts, kept = {}, {}
  if not tally then return parts end
  local count = select(2, host.scan(tally.updated))
  if count > 0 then parts[1] = counted(count, "object") .. " updated" end
  for name, times in pairs(tally.kept) do
    kept[#kept + 1] = #kept < MOST_KEPT_NAMED and name .. " (" .. times .. ")" or nil
  end
  if kept[1] then
    parts[#parts + 1] = "left as play has changed it: " .. table.concat(kept, ", ")
  end
  return parts
end

---@class CodeFindings
---@field changed table<Definition, true>
---@field stale table<function, Stale>
---@field frames Frame[]
---@field misses Miss[]
---@field tally? Tally
---@field seen table<any, boolean>

---@param findings CodeFindings
---@return string[]
function code_notes.write(findings)
  local notes, waiting = {}, {}
  for _, frame in ipairs(findings.frames) do
    waiting[frame.closure] = true
    if frame.problem and not (frame.new and frame.new.text == frame.old.text) then
      local format =
        "a coroutine that waits in %s (at its old line %d) keeps its old code, since %s"
      notes[#notes + 1] = note(frame.old, format, frame.line, frame.problem)
    elseif frame.is_past_edit then
      notes[#notes + 1] = note(frame.old, "a coroutine is already past the edit in %s")
    end
  end
  for closure, stale in pairs(findings.stale) do
    if findings.seen[closure] and not waiting[closure] then
      local format = stale.missing
          and "%s keeps its old code where it was already made: "
            .. "the new code needs '%s', which it never captured"
        or "%s is still in use but has no match in the new source, so it keeps its old code"
      notes[#notes + 1] = note(stale.definition, format, stale.missing)
    end
  end
  for _, miss in ipairs(findings.misses) do
    local format = "what %s has already made keeps its values, as it could not be run again (%s)"
    notes[#notes + 1] = note(miss.definition, format, miss.problem)
  end
  for object, definition in next, findings.tally and findings.tally.deleted or {} do
    if findings.seen[object] then
      notes[#notes + 1] = note(definition, "the game still holds an object that %s no longer makes")
    end
  end
  for definition in next, findings.changed do
    if definition.sites[1] and select(2, host.journal.site_facts(definition.probe, 1)) then
      local format =
        "%s runs too often to be followed, so what it has already made keeps its values"
      notes[#notes + 1] = note(definition, format)
    end
  end
  return notes
end

return code_notes
