-- The easing curves of tweens. Each takes the fraction of the tween's time that has passed, from
-- 0 to 1, and returns the fraction of the distance covered. `back` and `elastic` overshoot 1.

---@type table<string, fun(t: number): number>
local easing = {}

function easing.linear(t) return t end

easing["in"] = function(t) return t * t end

function easing.out(t) return t * (2 - t) end

function easing.in_out(t) return t * t * (3 - 2 * t) end

function easing.back(t) return 1 + (t - 1) ^ 2 * (2.7 * t - 1) end

function easing.elastic(t) return 1 - (1 - t) ^ 4 * math.cos(6 * math.pi * t) end

function easing.bounce(t) return 1 - (1 - t) ^ 2 * math.abs(math.cos(3.5 * math.pi * t ^ 1.5)) end

return easing
