-- The effects, by name.
local VOLUMES =
  { shot = 0.2, hit = 0.3, pop = 0.4, bomb = 0.8, hurt = 0.8, wave = 0.5, join = 0.5 }
local SHORTEST_GAP = 0.04 -- A hundred pops at once would only be loud.

local sounds = {}

local effects, last_played = {}, {}
for name in pairs(VOLUMES) do
  effects[name] = rt.audio.sound("sounds/" .. name .. ".wav")
end

---@param name string
---@param pitch? number
function sounds.play(name, pitch)
  if rt.time - (last_played[name] or -1) < SHORTEST_GAP then return end
  last_played[name] = rt.time
  effects[name]:play{ volume = VOLUMES[name], pitch = pitch }
end

return sounds
