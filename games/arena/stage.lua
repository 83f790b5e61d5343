-- The screens. They find each other here, since modules cannot require each other in a ring.

---@class ArenaStage
---@field title rt.Scene
---@field play Game
---@field pause rt.Scene
---@field over rt.Scene
local stage = { scenes = rt.scenes() }

return stage
