-- Change anything here and save: the game takes the edit and plays on.
local SPEED = 240

rt.config{ title = "My game", width = 800, height = 500 }

local world = rt.physics.world{ bounds = { 0, 0, 800, 500 } }
world:box{ x = 200, y = 180, w = 160, h = 140, color = "#475569" }
world:box{ x = 500, y = 300, w = 200, h = 40, color = "#475569" }

local player = world:box{ type = "kinematic", x = 80, y = 80, w = 32, h = 32, color = "#38bdf8" }
local coin = world:circle{ x = 400, y = 96, r = 10, sensor = true, color = "#facc15" }
local score = 0

local function move_coin()
  local x, y
  repeat
    x, y = math.random(30, 770), math.random(60, 470)
  until #world:query_circle(x, y, 30) == 0
  coin.x, coin.y = x, y
end

---@param dt number
function rt.update(dt)
  local dx, dy = rt.input.direction()
  player:move(dx * SPEED * dt, dy * SPEED * dt)
  for _, event in ipairs(world:contacts()) do
    if event.kind == "begin" and (event.a == coin or event.b == coin) then
      score = score + 1
      move_coin()
    end
  end
end

function rt.draw()
  rt.gfx.clear("#0f172a")
  world:draw()
  rt.gfx.text("Coins: " .. score, 16, 12, { size = 24 })
  rt.gfx.text("WASD or arrows", 784, 18, { color = "#94a3b8", align = "right" })
end
