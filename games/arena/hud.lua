-- The writing over the game.
local controls = require "controls"

local hud = { WHITE = "#f0f4ff", DIM = "#8590c8", GOLD = "#ffd75e" }

---Writes a line in the middle of the screen's width.
---@param text string|number
---@param y number Of its middle.
---@param size number
---@param color rt.Color
function hud.line(text, y, size, color)
  local options = { size = size, color = color, align = "center" }
  rt.gfx.text(text, rt.gfx.size() / 2, y - size * 0.625, options)
end

---Darkens what has been drawn.
---@param share number
function hud.veil(share)
  local width, height = rt.gfx.size()
  rt.gfx.rect(0, 0, width, height, { 0.02, 0.02, 0.06, share })
end

---@param ship Ship
local function draw_ship(ship)
  local edge, step = 28, 26
  if ship.seat == 2 then
    edge, step = rt.gfx.size() - edge, -step
  end
  for i = 0, ship.lives - 1 do
    ship:draw_hull(edge + i * step, 30, 8, -math.pi / 2)
  end
  for i = 0, ship.lives > 0 and ship.bombs - 1 or -1 do
    rt.gfx.circle(edge + i * step, 56, 6, ship:color(), 2)
  end
  if ship.device == controls.KEYBOARD and ship.lives > 0 then
    local x, y = rt.input.mouse()
    rt.gfx.circle(x, y, 9, ship:color(), 1.5)
  end
end

---@param game Game
function hud.draw(game)
  hud.line(game.score, 28, 28, hud.WHITE)
  hud.line("WAVE " .. game.wave, 54, 12, hud.DIM)
  if game.banner > 0.1 then
    hud.line("WAVE " .. game.wave, 150, math.floor(48 * game.banner), hud.GOLD)
  end
  for _, ship in ipairs(game.ships) do
    draw_ship(ship)
  end
  if #game.ships == 1 then
    local options = { size = 12, color = hud.DIM, align = "right" }
    rt.gfx.text("Player 2: plug in a pad, or press start", rt.gfx.size() - 20, 20, options)
  end
end

return hud
