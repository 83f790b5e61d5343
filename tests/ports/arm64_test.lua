-- The ARM64 player under qemu: some of the project's own suites, or with ARM64_SUITES=. all of those
-- in tests/unit and tests/lua. replays_test.lua plays the games.
local check = require "check"
local qemu = require "qemu"
local shell = require "shell"
local test = check.test

local TREE, PLAYER = os.getenv("BUILD") .. "/cross/linux-arm64", os.getenv("PLAYERS") .. "/linux-arm64/runtime"

-- Those that depend most on the processor, and that emulation does not make too slow.
local SUITES = os.getenv("ARM64_SUITES") or "^(unit/(core_arena|os_.*|script_heap)|lua/(same_everywhere|order|sandbox|physics_solver|joints_hinge)_test)$"

test("the solver is compiled for NEON, and nothing uses a fused multiply-add", function()
  local function count(pattern, file)
    local command = "aarch64-linux-gnu-objdump -d %s | grep -cP %s"
    return tonumber((shell.capture(command:format(file, shell.quote(pattern)))))
  end
  local kernels = shell.quote(TREE) .. "/src/physics/CMakeFiles/physics.dir/dynamics/kernels/*.o"
  local vector, scalar = count([[\tfmul\tv\d+\.4s]], kernels), count([[\tfmul\ts\d]], kernels)
  assert(vector > 1000 and scalar < vector / 20, vector .. " " .. scalar)
  check.equal(count([[\tfml[as]\t|\tfn?m(add|sub)\t]], shell.quote(PLAYER)), 0)
end)

test("the suites pass", function()
  local ctest = ("cd %s && ctest -R %s"):format(shell.quote(TREE), shell.quote(SUITES))
  local targets = {}
  for name in shell.must(ctest .. " --show-only"):gmatch("#%d+: unit/(%S+)") do
    targets[#targets + 1] = name
  end
  shell.must(shell.quote("ninja", "-C", TREE, "runtime", table.unpack(targets)))
  shell.must("export CK_TIMEOUT_MULTIPLIER=50; " .. ctest .. " -E process/ -j $(nproc) --no-tests=error --output-on-failure")
end)

test("the watchdog's signal stops loops in which Lua calls no hook", function()
  for _, code in ipairs {
    "while true do end",
    "setmetatable({}, { __gc = function() while true do end end }) collectgarbage()",
    "string.find(('a'):rep(999), ('a*'):rep(99) .. 'b')",
  } do
    local folder <close> = shell.folder("\n" .. code)
    local command = shell.quote(PLAYER, folder.path, "--headless", "--watchdog", "0.5")
    local said, status = shell.capture(("timeout 60 %s %s 2>&1"):format(qemu.arm64, command))
    check.contains(said, "main.lua:2: stopped after 0.5 s", code)
    check.equal(status, 1)
  end
end)

check.done()
