-- Plays a game in the real binary, in a window that SDL does not show, and edits it meanwhile.
--
-- Two kinds of comment in a game's source stand for code:
--   --play STATEMENTS    an rt.update that runs them in the first tick
--   --> EXPRESSIONS      an rt.draw that prints them, which is how a test sees the game's state
local check = require "check"
local shell = require "shell"

local live = {}

local function expand(text)
  text = text:gsub("%-%-play ([^\n]*)", "function rt.update() if rt.tick == 1 then %1 end end")
  return (text:gsub("%-%-> ([^\n]*)", "function rt.draw() print('=' .. rt.tick, %1) end"))
end

local Game = {}
Game.__index = Game

-- `options` may give `arguments`, `environment`, `game` (its path from the folder) and `prepare`, a
-- command to run there first. The result is to be closed.
function live.launch(files, options)
  options = options or {}
  files = type(files) == "string" and { ["main.lua"] = files } or files
  local game = setmetatable({ folder = shell.folder {}, files = {}, said = {}, tick = 0 }, Game)
  for name, text in pairs(files) do
    game:write(name, text)
  end
  game.pipe = assert(
    io.popen(
      string.format(
        "echo $$; cd %s && %s && exec env %s timeout --foreground -k 5 100 %s 2>&1",
        shell.quote(game.folder.path),
        options.prepare or "true",
        options.environment or "SDL_VIDEODRIVER=dummy",
        shell.quote(
          shell.runtime,
          options.game or "main.lua",
          table.unpack(options.arguments or {})
        )
      )
    )
  )
  game.pid = game.pipe:read("l")
  return game
end

-- As `launch`, and waits until the game has played.
function live.start(files, options)
  local game = live.launch(files, options)
  game:advance()
  return game
end

function Game:path(name)
  return self.folder.path .. "/" .. name
end

function Game:write(name, text)
  self.files[name] = text
  shell.write(self:path(name), expand(text))
end

-- The next line, and whether it is one of state.
function Game:next_line()
  local line = self.pipe:read("l")
  if not line then
    error("the game has ended, after saying:\n" .. table.concat(self.said, "\n"), 0)
  end
  local tick, state = line:match("^=(%d+)\t(.*)")
  if tick then
    self.tick, self.state = tonumber(tick), state:gsub("\t", " ")
  else
    self.said[#self.said + 1] = line
  end
  return line, tick ~= nil
end

local function is_traceback(line)
  return line:find("^  %S+:%d+: ")
end

-- Waits for `ticks` more ticks. Returns the lines that were not state.
function Game:advance(ticks)
  local goal, lines = self.tick + (ticks or 1), {}
  repeat
    local line, is_state = self:next_line()
    if not is_state then lines[#lines + 1] = line end
    if is_traceback(line) then error("the game failed:\n" .. table.concat(lines, "\n"), 0) end
  until is_state and self.tick >= goal
  return lines
end

-- Waits for a line that contains `part`, and returns it.
function Game:await(part)
  while true do
    local line = self:next_line()
    if line:find(part, 1, true) then return line end
  end
end

-- Waits for the next line of state, past any errors.
function Game:await_state()
  repeat
  until select(2, self:next_line())
end

-- Waits for a reload, and a tick of the new code. Returns the report.
function Game:await_reload()
  local line, is_state
  repeat
    line, is_state = self:next_line()
  until not is_state and (line:find("^reloaded") or line:find("^%S+:"))
  if not line:find("^reloaded") then error("the reload failed: " .. line, 2) end
  local report = { line }
  repeat
    line, is_state = self:next_line()
    report[#report + 1] = not is_state and line or nil
    if is_traceback(line) then error("the game failed:\n" .. table.concat(report, "\n"), 2) end
  until is_state
  self:advance()
  return table.concat(report, "\n")
end

-- Makes pairs of replacements in a file, main.lua unless an odd argument before them names another.
function Game:change(...)
  local words = { ... }
  local name = #words % 2 == 1 and table.remove(words, 1) or "main.lua"
  local text = self.files[name]
  for i = 1, #words, 2 do
    text = shell.replace(text, words[i], words[i + 1])
  end
  self:write(name, text)
end

function Game:edit(...)
  self:change(...)
  return self:await_reload()
end

-- Asks for a redo, as Shift+F5 does. `pid` is that of `timeout`, whose child is the game.
function Game:begin_redo()
  local children = "grep -ls '^PPid:.%s$' /proc/[0-9]*/status | cut -d/ -f3"
  shell.must("kill -USR1 $(" .. children:format(self.pid) .. ")")
end

-- Redoes the game, and waits for a frame of the result. Returns what the runtime said of it.
function Game:redo()
  self:begin_redo()
  local line = self:await("redone")
  if not line:find("^redone") then error(line .. "\n" .. self:next_line(), 2) end
  self:await_state()
  return line
end

function Game:shows(expected)
  if self.state ~= expected then
    error(
      string.format(
        "expected %q, got %q, after:\n%s",
        expected,
        self.state,
        table.concat(self.said, "\n")
      ),
      2
    )
  end
end

-- Saves with no real change, which must change nothing.
function Game:save_again()
  local before = self.state
  self:write("main.lua", self.files["main.lua"] .. "\n")
  check.equal(self:await_reload(), "reloaded: no change")
  self:shows(before)
end

-- Closes the window. Returns the exit status and the rest of the output.
function Game:stop()
  os.execute("kill " .. self.pid .. " 2>/dev/null")
  local rest = self.pipe:read("a")
  local _, how, status = self.pipe:close()
  self.pipe = nil
  assert(
    how == "exit" and status < 124 and not rest:find("Sanitizer"),
    how .. " " .. status .. "\n" .. rest
  )
  return status, rest
end

function Game:__close()
  local _ <close> = self.folder
  if self.pipe then self:stop() end
end

return live
