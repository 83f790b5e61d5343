-- The score, the clock, a map of the way, and the messages.
local paint = require "paint"

local WHITE, FAINT, GREEN, SHADOW = "#fff7ed", "#fff7ed55", "#8dffa8", "#231733"
local CONTROLS = "← → drive     ↑ ↓ lean     Space brake     R back to the beacon"

local hud = {}

---@param text string
---@param x number
---@param y number
---@param size number
---@param align? "left"|"center"|"right"
local function write(text, x, y, size, align)
  local options = { size = size, align = align or "center", color = WHITE, shadow = SHADOW }
  rt.gfx.text(text, x, y, options)
end

---@param run Trip
---@param course Course
---@param left number
---@param width number
local function draw_route(run, course, left, width)
  local function place(x) return left + width * math.max(0, math.min(x / course.base_x, 1)) end
  local here = place(course.car.chassis.x)
  rt.gfx.line(left, 30, left + width, 30, FAINT, 3)
  rt.gfx.line(left, 30, here, 30, WHITE, 3)
  for i, x in ipairs(course.beacons) do
    rt.gfx.circle(place(x), 30, 4, i <= run.beacon and GREEN or "#8e89b3")
  end
  rt.gfx.rect(left + width - 4, 25, 10, 10, WHITE)
  rt.gfx.circle(here, 30, 6, "#ff8a3d")
end

---@param run Trip
---@param course Course
function hud.draw(run, course)
  local width, height = rt.gfx.size()
  local middle, clock = width / 2, ("%d:%04.1f"):format(run.seconds // 60, run.seconds % 60)
  local crystals = ("%d / %d"):format(run.crystals, #course.crystals)
  paint.sprite("crystal", 30, 30)
  write(crystals, 52, 17, 20, "left")
  write(clock, width - 20, 17, 20, "right")
  draw_route(run, course, middle - 150, 300)

  if run.state == "home" then
    write("Home!", middle, 90, 54)
    local results = ("Time %s    Crystals %s    Crashes %d"):format(clock, crystals, run.crashes)
    write(results, middle, 162, 20)
    write("Press R to drive again", middle, height - 50, 18)
  elseif run.state == "crashed" then
    write("Ouch!", middle, 90, 44)
  elseif run.beacon == 1 and course.car.chassis.x < 250 then
    write("ROVER", middle, 80, 60)
    write(CONTROLS, middle, height - 50, 18)
  end
end

return hud
