-- The best time, which is saved.
local best = {}

---@return number? seconds Nil before the first finish, or if the save is damaged.
function best.read()
  local good, seconds = pcall(rt.save.read, "best")
  return good and tonumber(seconds) or nil
end

---@param seconds number
---@return boolean beaten
function best.offer(seconds)
  if seconds >= (best.read() or math.huge) then return false end
  local saved, problem = pcall(rt.save.write, "best", seconds)
  if not saved then print(problem) end
  return true
end

return best
