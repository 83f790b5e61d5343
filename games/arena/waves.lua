-- What comes, when and where.
local enemies = require "enemies"
local field = require "field"
local sounds = require "sounds"

local PACK_SECONDS, REST_SECONDS = 1.1, 1.5
local PACK_RADIUS, SAFE_DISTANCE = 80, 330
local MOST_BOMBS = 3

local waves = {}

---@param wave integer
---@param index integer
---@return table<string, integer> counts By kind.
local function pack_of(wave, index)
  if wave >= 3 and index % 4 == 0 then return { hive = wave // 3, mote = 3 * wave } end
  if wave >= 2 and index % 3 == 0 then return { dart = 2 * wave } end
  return { mote = math.min(6 + 6 * wave, 60) }
end

---A random place, away from the ships if one can be found.
---@param game Game
---@return rt.Vec
local function find_room(game)
  local margin, x, y = PACK_RADIUS + 30, 0, 0
  for _ = 1, 20 do
    x, y = math.random(margin, field.WIDTH - margin), math.random(margin, field.HEIGHT - margin)
    if #game.world:query_circle(x, y, SAFE_DISTANCE, { layer = "ship" }) == 0 then break end
  end
  return rt.vec(x, y)
end

---@param game Game
---@param index integer
local function send_pack(game, index)
  local centre = find_room(game)
  for name, count in pairs(pack_of(game.wave, index)) do
    for i = 1, count do
      -- Turning by the golden angle spreads them evenly, as a sunflower's seeds are.
      local offset = rt.vec(PACK_RADIUS * math.sqrt(i / count), 0):rotated(i * 2.4)
      enemies.spawn(game, name, centre + offset)
    end
  end
  game.packs_due = game.packs_due - 1
end

---Starts the next wave once the last one is gone.
---@param game Game
function waves.update(game)
  if game.packs_due > 0 or #game.enemies > 0 then return end
  game.wave = game.wave + 1
  game.packs_due = 2 + game.wave + #game.ships
  for index = 1, game.packs_due do
    local delay = REST_SECONDS + (index - 1) * PACK_SECONDS
    game.timers:after(delay, function() send_pack(game, index) end)
  end
  for _, ship in ipairs(game.ships) do
    ship.bombs = math.min(ship.bombs + 1, MOST_BOMBS)
  end
  game.banner = 0
  game.timers:tween(0.5, game, { banner = 1 }, { ease = "back" })
  game.timers:tween(0.3, game, { banner = 0 }, { ease = "in", delay = REST_SECONDS })
  sounds.play("wave")
end

return waves
