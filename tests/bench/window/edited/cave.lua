-- A cave of 512 × 512 cells and about 70,000 boxes, generated during play.
-- Edits: 0 -- comment
local SIZE = 512

local function generate()
  local world, cells = rt.physics.world(), {}
  for y = 1, SIZE do
    cells[y] = {}
    for x = 1, SIZE do
      cells[y][x] = math.random() < 70000 / SIZE ^ 2
      if cells[y][x] then world:box { x = x * 8, y = y * 8, w = 8, h = 8 } end
    end
  end
  return { world = world, cells = cells }
end

local cave, reloads = nil, 0

function rt.update() cave = cave or rt.build(generate) end

function rt.reloaded() reloads = reloads + 1 end

function rt.draw() print(reloads) end
