-- The effects, the music and the hum of the motor.
local VOLUMES = { crystal = 0.5, beacon = 0.5, win = 0.7, thud = 0.8, crack = 0.6, snap = 0.4 }
local SHORTEST_GAP = 0.06 -- Ten welds that break at once would only be loud.

local sounds = {}

local effects, last_played = {}, {}
for name in pairs(VOLUMES) do effects[name] = rt.audio.sound("sounds/" .. name .. ".wav") end

rt.audio.music("sounds/theme.ogg"):play{ loop = true, volume = 0.35 }
local motor = rt.audio.sound("sounds/motor.wav"):play{ loop = true, volume = 0 }

---@param name string
---@param strength? number Up to 1, which is the default.
function sounds.play(name, strength)
  if rt.time - (last_played[name] or -1) < SHORTEST_GAP then return end
  last_played[name] = rt.time
  effects[name]:play{ volume = VOLUMES[name] * math.min(strength or 1, 1) }
end

---@param speed number About 1 at the usual top speed.
---@param effort number From 0 to 1.
function sounds.hum(speed, effort)
  motor.pitch = 0.7 + 1.3 * math.min(speed, 3)
  motor.volume = motor.volume + 0.15 * (0.04 + 0.16 * effort - motor.volume)
end

return sounds
