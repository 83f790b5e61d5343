-- Every game still plays as it was recorded. tests/ports/replays_test.lua asks the same elsewhere.
local check = require "check"
local pinned = require "pinned"
local shell = require "shell"

local function with(environment)
  return function(game, ...)
    local folder <close> = shell.folder {}
    folder.environment = environment
    return folder:run(game.path, ...)
  end
end

pinned.test("here", with "")
pinned.test("when glibc takes the processor to have no FMA", with "GLIBC_TUNABLES=glibc.cpu.hwcaps=-FMA,-AVX2")

pinned.close()
check.done()
