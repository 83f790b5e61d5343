-- As many small tables as the first argument says, made at load. The second says which of the two
-- marked numbers the game prints.
local settings = { value = 0 } -- value
local things = {}
for i = 1, tonumber(rt.args[1]) do
  things[i] = { x = i % 1000, y = i // 1000 }
end

local function body()
  return #things * 0 + 0 -- body
end

function rt.draw() print(rt.args[2] == "body" and body() or settings.value) end
