-- Soft earth, which a swing of the torch digs away. It is a tile map, generated from noise.
local TILE = 32
local KINDS = 4 -- The pictures in earth.png.
local DIG_RADIUS = 34

local earth = {}

---A number from 0 to 1 that depends only on the place, so every run has the same earth.
---@param column integer
---@param row integer
---@return number
local function noise(column, row)
  local mixed = (column * 73856093 ~ row * 19349663) * 2654435761
  return (mixed >> 20 & 1023) / 1023
end

---Averaging the noise of neighbours turns its specks into hollows.
---@param column integer
---@param row integer
---@return boolean
local function is_hollow(column, row)
  local sum = 0
  for i = 0, 8 do
    sum = sum + noise(column + i % 3 - 1, row + i // 3 - 1)
  end
  return sum / 9 < 0.42
end

---@param level { world: rt.World, width: integer, height: integer }
---@param is_earth fun(x: number, y: number): boolean Where there may be earth.
function earth.generate(level, is_earth)
  earth.map = rt.map.new{
    columns = level.width // TILE, rows = level.height // TILE, tile_width = TILE,
    tileset = "images/earth.png",
    layers = {
      {
        name = "earth", solid = true, properties = { layer = "stone" },
        tiles = function(column, row)
          if not is_earth(column * TILE, row * TILE) or is_hollow(column, row) then return nil end
          return math.floor(noise(row, column) * 1000) % KINDS + 1
        end,
      },
    },
  }
  earth.map:add_to(level.world)
end

---@type integer[][] The column and row of each tile that has been dug, for saved games.
earth.dug = {}

---@param column integer
---@param row integer
---@return boolean removed False if the cell was empty.
function earth.remove(column, row)
  if not earth.map:get_tile("earth", column, row) then return false end
  earth.map:set_tile("earth", column, row, nil)
  earth.dug[#earth.dug + 1] = { column, row }
  return true
end

---@param at rt.Vec
---@return boolean removed Whether there was any earth near that point.
function earth.dig(at)
  local removed = false
  local middle_column, middle_row = earth.map:cell_at(at.x, at.y)
  for row = middle_row - 1, middle_row + 1 do
    for column = middle_column - 1, middle_column + 1 do
      local is_near = (rt.vec(earth.map:cell_center(column, row)) - at):length() < DIG_RADIUS
      if is_near and earth.remove(column, row) then removed = true end
    end
  end
  return removed
end

return earth
