local check = require "check"
local test = check.test

local function keys(t)
  local list = {}
  for key in pairs(t) do list[#list + 1] = key end
  return list
end

local function check_order(expected)
  local set = {}
  for i = #expected, 1, -1 do set[expected[i]] = true end
  local actual = keys(set)
  check.equal(#actual, #expected)
  for i, key in ipairs(expected) do check.equal(actual[i], key, "key " .. i) end
end

test("pairs gives numbers, strings, booleans, then objects by creation", function()
  check_order {
    -math.huge, math.mininteger, -2.5, 0, 1, 2, 2.5, (1 << 53) + 1, (1 << 53) + 2,
    math.maxinteger - 1, math.maxinteger, 2.0 ^ 63, math.huge,
    "", "\0", "A", "a", "a\0", "abcdefgh", "abcdefgh1", "abcdefgh2", "b", "é", false, true,
    {}, function() end, coroutine.create(print), {}, coroutine.wrap(print),
  }
end)

test("objects keep their order when they reuse freed memory", function()
  local objects = {}
  for i = 1, 500 do
    objects[i] = {}
    for _ = 1, i % 7 do local _ = {} end
    if i % 50 == 0 then collectgarbage() end
  end
  check_order(objects)
end)

test("pairs skips keys cleared in the loop, and sees changed values", function()
  for _, t in ipairs { { a = 1, b = 2, c = 3 }, { 1, 2, 3 } } do
    local order, seen = keys(t), {}
    for _, value in pairs(t) do
      t[order[2]], t[order[3]] = nil, 30
      seen[#seen + 1] = value
    end
    check.equal(table.concat(seen, " "), "1 30")
  end
end)

test("pairs honours __pairs and refuses what is no table", function()
  local proxy = setmetatable({}, { __pairs = function() return ipairs { "x", "y" } end })
  check.equal(table.concat(keys(proxy)), "12")
  check.fails("table expected, got nil", function() return pairs(nil) end)
end)

test("table.sort is stable", function()
  local list = {}
  for i = 1, 2000 do list[i] = { rank = math.random(10), index = i } end
  table.sort(list, function(a, b) return a.rank < b.rank end)
  for i = 2, #list do
    local a, b = list[i - 1], list[i]
    assert(a.rank < b.rank or a.rank == b.rank and a.index < b.index)
  end
end)

test("a sort that fails leaves the list as it was", function()
  local list = { 3, 1, "two" }
  check.fails("attempt to compare", table.sort, list)
  check.equal(table.concat(list, " "), "3 1 two")
end)

check.done()
