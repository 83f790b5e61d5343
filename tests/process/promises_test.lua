-- The two promises of docs/shipping.md: a program written for a release works with every later one,
-- and so does whatever was stored with it.
local check = require "check"
local shell = require "shell"
local stand_ins = require "stand_ins"
local tmx = require "tmx"

local TESTS = shell.project .. "/tests/"

-- It has each kind of layer and of object, with every optional field set somewhere.
local MAP = tmx.map(
  '<group name="all" class="c">'
    .. tmx.layer("ground", "1")
    .. '<imagelayer name="sky"><image source="tiles.png"/></imagelayer>'
    .. tmx.objects("things", [[
      <object id="1" name="a" type="c" width="8" height="8"/>
      <object id="2" width="8" height="8"><ellipse/></object>
      <object id="3" width="8" height="16"><capsule/></object>
      <object id="4"><point/></object>
      <object id="5"><polygon points="0,0 8,0 0,8"/></object>
      <object id="6"><polyline points="0,0 8,0"/></object>
      <object id="7" width="8" height="8"><text>a</text></object>
      <object id="8" gid="1" width="8" height="8"/>]])
    .. "</group>",
  '<tile id="0" type="c"/>'
):gsub("<map ", '<map class="c" backgroundcolor="#102030" ')

-- What follows each flag on the command line. A flag that is not here takes no value.
local FLAG_VALUES = {
  ["--eval"] = "1", ["--fps"] = "30", ["--history"] = "8", ["--memory"] = "64",
  ["--record"] = "out.replay", ["--replay"] = "in.replay", ["--save-dir"] = "saves",
  ["--screenshot"] = "out.png", ["--seed"] = "1", ["--ticks"] = "1", ["--watchdog"] = "60",
  ["-o"] = "out.zip",
}

-- Command lines that succeed, for each command and for each that takes flags.
local COMMANDS = {
  play = { "main.lua", "--headless" },
  pack = { "pack", "main.lua", "-o", "out.zip" },
  new = { "new", "game" },
}

local STATUS_CASES = {
  success = COMMANDS.play,
  game_error = { "main.lua", "--headless", "--", "error()" },
  missing_file = { "nothing.lua", "--headless" },
  wrong_usage = { "main.lua", "--no-such-flag" },
  no_arguments = {},
  quit_7 = { "main.lua", "--headless", "--", "rt.quit(7)" },
}

local function run(words)
  local folder <close> = shell.folder {
    ["main.lua"] = "function rt.update() load(rt.args[1] or '')() rt.quit() end",
    ["in.replay"] = "1 end",
  }
  return folder:run(table.unpack(words))
end

-- For each kind of name on the command line, a function that returns a run and its right status.
local command_line = {}

function command_line.flag(command, flag)
  local words = { table.unpack(COMMANDS[command]) }
  if words[3] ~= flag then
    words[#words + 1] = flag
    words[#words + 1] = FLAG_VALUES[flag]
  end
  return run(words), 0
end

function command_line.command(_, name)
  return run(COMMANDS[name]), 0
end

function command_line.status(_, name)
  local case, status = name:match("(.*)=(%d+)")
  return run(STATUS_CASES[case]), tonumber(status)
end

-- Tries every name in the text of a list. Returns a line for each that does not work, and how many
-- were tried.
local function broken_names(list)
  local broken, for_game, count = {}, {}, 0
  for kind, owner, names in ("\n" .. list):gmatch("\n(%a+) (%S+) ([^\n]+)") do
    for name in names:gmatch("%S+") do
      local line = kind .. " " .. owner .. " " .. name
      count = count + 1
      if command_line[kind] then
        local result, status = command_line[kind](owner, name)
        if result.status ~= status then
          broken[#broken + 1] = line .. " exits " .. result.status .. ": " .. result.err
        end
      else
        for_game[#for_game + 1] = line
      end
    end
  end
  local files = stand_ins(shell.read(TESTS .. "process/api_probe.lua"))
  files["a.tmx"], files.names = MAP, table.concat(for_game, "\n")
  local result = shell.headless(files, "--ticks", "1", "--watchdog", "100")
  check.equal(result.err .. result.status, "0")
  local answers = result.out:gmatch("[^\n]+")
  for _, line in ipairs(for_game) do
    local answer = answers()
    if answer ~= line .. " ok" then broken[#broken + 1] = answer or line .. " was not tried" end
  end
  return broken, count
end

local function data_files(pattern)
  return shell.must("cd " .. shell.quote(TESTS .. "data") .. " && ls -d " .. pattern):gmatch("[^\n]+")
end

check.test("every name of every release still works", function()
  for name in data_files("api-*.txt") do
    local broken, count = broken_names(shell.read(TESTS .. "data/" .. name))
    check.equal(table.concat(broken, "\n"), "", name)
    assert(count > 700, "only " .. count .. " names were found in " .. name)
  end
end)

check.test("a name of any kind that has gone is noticed", function()
  local broken, count = broken_names [[
function rt.gfx gone
function string gone
method rt.Body gone
field rt.Hit gone
option rt.Config gone
option rt.TilePicture gone
callback rt gone
callback rt.Scene gone
choice key gone
result layer_kind gone
flag play --gone
status runtime success=3
]]
  check.equal(count, 12)
  check.equal(#broken, count, table.concat(broken, "\n"))
end)

-- The tests of each format check what is in its samples. This checks that none is forgotten.
check.test("every sample of a stored format is opened by a test", function()
  local tests = shell.must("cat " .. shell.quote(TESTS) .. "process/*_test.lua")
  local count = 0
  for name in data_files("version*") do
    assert(tests:find("/tests/data/" .. name .. '"', 1, true), "no test opens " .. name)
    count = count + 1
  end
  assert(count >= 4, "a sample of the first release has gone")
end)

check.done()
