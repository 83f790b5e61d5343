-- Loads the 2,000 images that the benchmark puts beside it.
local images = {}
for i = 1, 2000 do
  images[i] = rt.gfx.image("images/" .. i .. ".png")
end

local function body()
  return #images * 0 + 0 -- body
end

function rt.draw() print(body()) end
