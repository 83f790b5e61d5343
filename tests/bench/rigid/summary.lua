-- Sums up the state in which an engine left a scene, so that two engines can be compared. In a
-- pile, a lower mean height means more overlap.
local summary = {}

function summary.at_end(scene, states)
  local left, bottom, right, top = table.unpack(scene.region)
  local inside, height, speed = 0, 0, 0
  for _, at in ipairs(states) do
    if at.x >= left and at.x <= right and at.y >= bottom and at.y <= top then
      inside, height, speed = inside + 1, height + at.y, speed + math.sqrt(at.vx ^ 2 + at.vy ^ 2)
    end
  end
  return ("%d bodies, %d escaped, mean height %.3f m, mean speed %.3f m/s"):format(
    #states, #states - inside, height / math.max(inside, 1), speed / math.max(inside, 1))
end

return summary
