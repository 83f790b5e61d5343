-- The best score, which is saved.
local best = {}

---@return integer score 0 before the first game, or if the save is damaged.
function best.read()
  local good, score = pcall(rt.save.read, "best")
  return good and math.tointeger(score) or 0
end

---@param score integer
function best.write(score)
  local saved, problem = pcall(rt.save.write, "best", score)
  if not saved then print(problem) end
end

return best
