-- How `runtime pack --for` finds its players. A copy of the runtime stands in for the Linux player;
-- tests/ports has the tests of the real ones.
local check = require "check"
local shell = require "shell"
local test = check.test

local NOTICES = shell.must(shell.quote(shell.runtime, "--notices"))

-- A folder with a game and the runtime, at `place`. Returns it, and a function that packs the game.
local function installed(place)
  local folder = shell.folder { ["game/main.lua"] = "print('hello')" }
  local program = folder.path .. "/" .. place
  shell.must(shell.quote("install", "-D", shell.runtime, program))
  return folder,
    function(...)
      local command = shell.quote(program, "pack", "game", ...)
      return shell.capture("cd " .. shell.quote(folder.path) .. " && " .. command .. " 2>&1")
    end
end

local function add_player(folder, place, notices)
  shell.write(folder.path .. "/" .. place .. "/NOTICES.txt", notices)
  shell.write(folder.path .. "/" .. place .. "/runtime", shell.read(shell.runtime) .. place)
end

test("a missing player names the command that builds it, and nothing is written", function()
  local folder <close>, pack = installed("bin/runtime")
  for system, output in pairs { web = "a.zip", windows = "a.exe", linux = "a" } do
    local said, status = pack("--for", system, "-o", output)
    check.contains(said, "`./dev players " .. system .. "`")
    check.equal(status, 1)
  end
  check.equal(shell.must("ls -A " .. shell.quote(folder.path)), "bin\ngame")
end)

test("the player is found in a build folder and in an installed tree", function()
  for _, place in ipairs { "bin/players/linux", "lib/runtime/players/linux" } do
    local folder <close>, pack = installed("bin/runtime")
    add_player(folder, place, NOTICES)
    check.equal(select(2, pack("--for", "linux", "-o", "a")), 0)
    assert(shell.read(folder.path .. "/a"):find(place .. "PK\3\4", 1, true), "not that player")
    check.equal(shell.must(shell.quote(folder.path .. "/a", "--headless", "--ticks", "0")), "hello")
  end
end)

test("a player of another version is refused", function()
  local folder <close>, pack = installed("bin/runtime")
  add_player(folder, "bin/players/linux", (NOTICES:gsub("%d+", "%01", 1)))
  local said, status = pack("--for", "linux", "-o", "a")
  check.contains(said, "is of another version")
  check.equal(status, 1)
end)

test("a wrong system or a misleading name is refused", function()
  local _ <close>, pack = installed("bin/runtime")
  for message, case in pairs {
    ["--for needs web, windows, linux or linux-arm64, not 'mac'"] = { "mac", "a", 2 },
    ["a: the name of a pack for web must end in .zip"] = { "web", "a", 1 },
    ["a.zip: the name of a pack for windows must end in .exe"] = { "windows", "a.zip", 1 },
    ["a.exe: a pack for linux is a program"] = { "linux", "a.exe", 1 },
  } do
    local said, status = pack("--for", case[1], "-o", case[2])
    check.contains(said, message)
    check.equal(status, case[3])
  end
  check.contains(shell.headless("", "--for", "web").err, "--for is not for playing")
end)

test("the notices have the licence of the built-in font", function()
  check.contains(NOTICES, "Bitstream Vera")
end)

check.done()
