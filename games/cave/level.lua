-- The cave: its map, its walls of boulders, and where everything starts.
--
--   #  rock      o  a boulder    *  a crystal    b  a bat
--   @  the hero  K  the keeper   F  a brazier    %  earth, which can be dug
local earth = require "earth"

local MAP = [[
####################################
####....######*....##########%%%%%##
##*..F...####....b...######%%%%%%%*#
##.....b..###..o...F..####%%%%%%%%%#
###..o.....##........b####%%%%%%%%%#
####...........o.....#####%%%%*%%%%#
#####..####.........######%%%%%%%%%#
####...#####...#####..####%%%%%%%%%#
###*....o.......###....*##%%%%%%%%%#
##...K.......o.......b..%%%%%%%%%%%#
##......@.F...........o.%%%%%%%%%*%#
###...........###..b..F.##%%%%%%%%%#
####..o....*######.....#####%%%%%%##
####################################
]]
local CELL, FLOOR_SIDE = 64, 384
local ROCK_RADIUS, BOULDER_RADIUS = 50, 24

local floor = rt.gfx.image("images/floor.png")
local rocks = rt.gfx.sheet("images/rocks.png", 104, 104)
local crystal = rt.gfx.image("images/crystal.png")

local rows = {}
for row in MAP:gmatch("[^\n]+") do
  rows[#rows + 1] = row
end

local level = { world = rt.physics.world(), width = #rows[1] * CELL, height = #rows * CELL }

---The middles of the cells that hold a symbol, row by row.
---@param symbol string
---@return rt.Vec[]
function level.places(symbol)
  local places = {}
  for y, row in ipairs(rows) do
    for x = 1, #row do
      if row:sub(x, x) == symbol then
        places[#places + 1] = rt.vec(x - 0.5, y - 0.5) * CELL
      end
    end
  end
  return places
end

---Adds a stone that blocks the way and the light. Its look depends only on its place, so that
---editing the map leaves the other stones as they were.
---@param at rt.Vec
---@param radius number
local function add_stone(at, radius)
  local mix = math.floor(at.x * 7 + at.y * 13 + at.x * at.y / 50) // 8
  local x, y = at.x + mix % 13 - 6, at.y + mix % 11 - 5
  level.world:circle{ x = x, y = y, r = radius, layer = "stone", data = mix % rocks.count + 1 }
end

for _, at in ipairs(level.places("#")) do
  add_stone(at, ROCK_RADIUS)
end
for _, at in ipairs(level.places("o")) do
  add_stone(at, BOULDER_RADIUS)
end

earth.generate(level, function(x, y)
  local column = x // CELL + 1
  return rows[y // CELL + 1]:sub(column, column) == "%"
end)

level.crystals = level.places("*")

---@param camera rt.Camera
function level.draw(camera)
  for y = 0, level.height, FLOOR_SIDE do
    for x = 0, level.width, FLOOR_SIDE do
      floor:draw(x, y)
    end
  end
  earth.map:draw()
  local x, y, w, h = camera:visible()
  local stones = level.world:query_rect(x - CELL, y - CELL, w + 2 * CELL, h + 2 * CELL, {
    layer = "stone",
  })
  for _, stone in ipairs(stones) do
    if stone.shape == "circle" then
      rocks:draw(stone.data, stone.x, stone.y, { pivot_x = 52, pivot_y = 52, scale = stone.r / 46 })
    end
  end
end

function level.draw_crystals()
  for _, at in ipairs(level.crystals) do
    crystal:draw(at.x, at.y, { pivot_x = 26, pivot_y = 36 })
  end
end

return level
