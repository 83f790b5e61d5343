-- Plays cases of live editing that are written as text, as those in tests/data/edits are.
--
-- A case is "=== its name", the game's source, and then steps, each under a line that starts "--- ":
--
--   file NAME        another file of the game; these come first
--   first prints     P has been pressed once, and the game must come to print this line
--   wait TICKS       the game plays on
--   replace [NAME]   text of main.lua, or of that file, that occurs once...
--   with             ...and what takes its place
--   then prints      the replacements are saved, and the game must come to print this line
--   then fails       likewise, for a part of an error message
--   says             a part of that reload's report. Without it, the report must have no notes.
--
-- "then prints, at the latest after a redo" allows a note that offers the redo, and then takes it.
local check = require "check"
local live = require "live"
local shell = require "shell"

local edit_cases = {}

local MOST_LINES = 150

local function parse(text)
  local cases = {}
  for line in text:gmatch("([^\n]*)\n") do
    local case, name = cases[#cases], line:match("^=== (.*)")
    local kind, argument = line:match("^%-%-%- (%l+) ?(.*)")
    if name then
      cases[#cases + 1] = { name = name, { kind = "file", argument = "main.lua", text = "" } }
    elseif kind then
      case[#case + 1] = { kind = kind, argument = argument, text = "" }
    elseif case then
      case[#case].text = case[#case].text .. line .. "\n"
    end
  end
  return cases
end

local function line_of(step) return (step.text:gsub("\n+$", "")) end

local function is_note(line) return line:find("Shift+F5", 1, true) or line:find("^%S+:%d+: ") end

-- Reads until the game prints `wanted`, or fails. Returns whether it did, and the notes on the way.
local function comes_to_print(game, wanted, notes)
  for _ = 1, MOST_LINES do
    local line = game:next_line()
    if line == wanted then return true end
    if line:find("^    %d+ | ") then return false end
    if is_note(line) then notes[#notes + 1] = line end
  end
  return false
end

local function transcript(game)
  local lines = {}
  for i, line in ipairs(game.said) do
    lines[#lines + 1] = line ~= game.said[i - 1] and line or nil
  end
  return table.concat(lines, "\n", math.max(#lines - 20, 1))
end

local function await_result(game, step, says)
  if step.argument == "fails" then
    game:await(line_of(step))
    return game:await(" | ")
  end
  local line
  repeat
    line = game:next_line()
  until line:find("^reloaded") or line:find("^    %d+ | ")
  assert(line:find("^reloaded"), "the reload failed:\n" .. transcript(game))
  local notes = {}
  local printed = comes_to_print(game, line_of(step), notes)
  local report = line .. "\n" .. table.concat(notes, "\n")
  if step.argument:find("redo") and not printed then
    check.contains(report, "Shift+F5", "the edit did not apply, so the report must offer the redo")
    game:begin_redo()
    game:await("redone")
    printed = comes_to_print(game, line_of(step), {})
  elseif says then
    check.contains(report, line_of(says))
  elseif notes[1] and not step.argument:find("redo") then
    error("no note was due, but:\n" .. transcript(game), 0)
  end
  assert(printed, "expected " .. step.text .. "after:\n" .. transcript(game))
end

local function play(case, prepare)
  local files, edited = { ["p.replay"] = "3 press p\n4 release p\n" }, {}
  for _, step in ipairs(case) do
    if step.kind == "file" then files[step.argument] = step.text end
  end
  local game <close> =
    live.launch(files, { arguments = { "--replay", "p.replay" }, prepare = prepare })
  for i, step in ipairs(case) do
    if step.kind == "first" then
      assert(comes_to_print(game, line_of(step), {}), "expected " .. step.text .. transcript(game))
    elseif step.kind == "wait" then
      for _ = 1, tonumber(step.argument) do
        game:next_line()
      end
    elseif step.kind == "replace" then
      local name = step.argument ~= "" and step.argument or "main.lua"
      edited[name] =
        shell.replace(edited[name] or game.files[name], line_of(step), line_of(case[i + 1]))
    elseif step.kind == "then" then
      -- A file that is open for writing holds the reload back until all are saved.
      local holder <close> = assert(io.open(game:path("main.lua"), "w"))
      edited["main.lua"] = edited["main.lua"] or game.files["main.lua"]
      for name, text in pairs(edited) do
        if name ~= "main.lua" then game:write(name, text) end
      end
      game.files["main.lua"] = edited["main.lua"]
      holder:write(edited["main.lua"])
      holder:flush()
      edited = {}
    end
    if step.kind == "then" then
      await_result(game, step, case[i + 1] and case[i + 1].kind == "says" and case[i + 1])
    end
  end
end

-- Makes a test of each case in a file. CASE=TEXT in the environment picks those with it in the name.
-- `prepare` is a command to run first in each game's folder.
function edit_cases.test(path, prepare)
  for _, case in ipairs(parse(shell.read(path))) do
    if case.name:find(os.getenv("CASE") or "", 1, true) then
      check.test(case.name, function() play(case, prepare) end)
    end
  end
end

return edit_cases
