-- The pinned recordings, made by the ordinary build, pass their checks in every player's packs.
local check = require "check"
local pinned = require "pinned"
local qemu = require "qemu"
local shell = require "shell"

local folder = shell.folder {}
local ENDINGS = { web = ".zip", windows = ".exe" }
local packs = {}

local function pack(game, system)
  local path = ("%s/%s-%s%s"):format(folder.path, game.name, system, ENDINGS[system] or "")
  if not packs[path] then
    local result = folder:run("pack", game.path, "--for", system, "-o", path)
    packs[path] = assert(result.status == 0, result.err)
  end
  return path
end

-- Returns a function that waits for the result.
local function start(command, ...)
  local errors = os.tmpname()
  local pipe = assert(io.popen(("timeout 300 %s %s 2>%s"):format(command, shell.quote(...), errors)))
  return function()
    local result = { out = pipe:read("a"), status = select(3, pipe:close()), err = shell.read(errors) }
    os.remove(errors)
    return result
  end
end

-- Emulation is slow, so the games run side by side.
local function on_linux(system, emulator)
  return function(runs)
    local waits = {}
    for i, run in ipairs(runs) do
      waits[i] = start(emulator, pack(run.game, system), table.unpack(run.arguments))
    end
    for i, run in ipairs(runs) do
      run.result = waits[i]()
    end
  end
end

-- The games share one browser, and each prints one line. The wrong check comes last.
local function in_chromium(runs)
  local node, words = shell.quote("node", shell.project .. "/tests/ports/web/play.js"), {}
  for i, each in ipairs(runs) do
    words[#words + 1] = i > 1 and "--and" or nil
    words[#words + 1] = pack(each.game, "web")
    table.move(each.arguments, 1, #each.arguments, #words + 1, words)
  end
  local all = start(node, table.unpack(words))()
  local lines = all.out:gmatch("[^\n]*\n")
  local before, last = all.err:match("^(.-)([^\n]*wrong%.replay.*)$")
  for i = 1, #runs - 1 do
    runs[i].result = { out = lines() or "", err = before or all.err, status = 0 }
  end
  runs[#runs].result = { err = last or "", status = all.status }
end

local SYSTEMS = {
  linux = function() pinned.test_together("in the Linux player", on_linux("linux", "")) end,
  old = function() pinned.test_together("with no AVX or FMA", on_linux("linux", qemu.old_x86_64)) end,
  arm64 = function() pinned.test_together("on ARM64", on_linux("linux-arm64", qemu.arm64)) end,
  web = function() pinned.test_together("in Chromium", in_chromium) end,
  windows = function()
    local wine = require "wine"
    pinned.test("under Wine", function(game, ...) return wine.run(folder, pack(game, "windows"), ...) end)
    wine.close()
  end,
}

-- REPLAY_ON picks some.
for name in (os.getenv("REPLAY_ON") or "linux old arm64 web windows"):gmatch("%S+") do
  SYSTEMS[name]()
end

pinned.close()
folder:__close()
check.done()
