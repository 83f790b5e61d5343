-- The benchmarks' scenes must still build and step. Their speed is not tested.
local check = require "check"
local shell = require "shell"

-- For Box2D's scenes, the numbers of dynamic bodies are those of the originals after two steps.
local BODIES = {
  compounds = 3000, joint_grid = 9993, junkyard = 8000, large_pyramid = 5050, many_pyramids = 22000,
  rain = 275, smash = 9601, spinner = 6077, tumbler = 2026, washer = 8100,
  gravel = 4000, traffic = 1800, bridges = 4020, level = 214,
}

check.test("each scene of rigid bodies has all its bodies, in their places", function()
  local folder <close> = shell.folder {}
  for name, count in pairs(BODIES) do
    local result = folder:run(shell.project .. "/tests/bench/rigid.lua", "--headless", "--watchdog", "60", "--", name, "2")
    check.contains(result.err .. result.out, ("; %d bodies, 0 escaped"):format(count), name)
  end
end)

check.done()
