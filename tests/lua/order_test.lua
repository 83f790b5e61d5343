local check = require "check"
local test = check.test

local function keys(t)
  local list = {}
  for key in pairs(t) do
    list[#list + 1] = key
  end
  return list
end

local function check_order(expected)
  local set = {}
  for i = #expected, 1, -1 do
    set[expected[i]] = true
  end
  local actual = keys(set)
  check.equal(#actual, #expected)
  for i, key in ipairs(expected) do
    check.equal(actual[i], key, "key " .. i)
  end
end

test("pairs gives numbers, strings, booleans, then objects by creation", function()
  check_order {
    -math.huge,
    math.mininteger,
    -2.5,
    0,
    1,
    2,
    2.5,
    (1 << 53) + 1,
    (1 << 53) + 2,
    math.maxinteger - 1,
    math.maxinteger,
    2.0 ^ 63,
    math.huge,
    "",
    "\0",
    "A",
    "a",
    "a\0",
    "abcdefgh",
    "abcdefgh1",
    "abcdefgh2",
    "b",
    "é",
    false,
    true,
    {},
    function() end,
    coroutine.create(print),
    {},
    coroutine.wrap(print),
  }
end)

test("objects keep their order when they reuse freed memory", function()
  local objects = {}
  for i = 1, 500 do
    objects[i] = {}
    for _ = 1, i % 7 do
      local _ = {}
    end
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

test("pairs does not visit keys that the loop adds, even ones that the table once had", function()
  for _, size in ipairs { 3, 100 } do
    for _, name in ipairs { tonumber, function(i) return ("key%03d"):format(i) end } do
      local t, count = {}, 0
      for i = 1, size do
        t[name(i)] = true
      end
      for _ in pairs(t) do
        count = count + 1
      end
      t[name(size)], t[name(2)] = nil, nil
      for _ in pairs(t) do
        count, t[name(size)], t[name(2)] = count + 1, true, true
        for i = 1, 3 * size do
          t[name(size + i)] = true
        end
      end
      check.equal(count, 2 * size - 2)
    end
  end
end)

test("pairs gives the keys that there are now, whatever it gave before", function()
  local function first(t)
    for key, value in pairs(t) do
      if value ~= nil then return key end
    end
  end -- luacheck: ignore 512
  local function sum(t)
    local total = 0
    for _, value in pairs(t) do
      total = total + value
    end
    return total
  end
  math.randomseed(1)
  local pool = { true, false, 0.5, ("long"):rep(20), {}, {}, print }
  for i = 1, 60 do
    table.move({ i, "k" .. i }, 1, 2, #pool + 1, pool)
  end
  local rank, everything = {}, {}
  for _, key in ipairs(pool) do
    everything[key] = true
  end
  for i, key in ipairs(keys(everything)) do
    rank[key] = i
  end
  for round = 1, 30 do
    local t, most = {}, math.random(#pool)
    for _ = 1, 200 do
      t[pool[math.random(most)]] = math.random(round % 3 + 2) > 1 and math.random(99) or nil
      if math.random(50) == 1 then collectgarbage() end
      local expected, total = {}, 0
      for key, value in next, t do
        expected[#expected + 1], total = key, total + value
      end
      table.sort(expected, function(a, b) return rank[a] < rank[b] end)
      check.equal(first(t), expected[1])
      check.equal(sum(t), total)
      local actual = keys(t)
      check.equal(#actual, #expected)
      for i = 1, #expected do
        check.equal(actual[i], expected[i])
      end
    end
  end
end)

test("a large metatable keeps its metamethods through pairs, and can gain them", function()
  local meta = { __len = function() return 7 end }
  for i = 1, 50 do
    meta["k" .. i] = i
  end
  local object = setmetatable({}, meta)
  for _ in pairs(meta) do
  end -- luacheck: ignore 542
  check.equal(#object, 7)
  meta.__len = nil
  for _ in pairs(meta) do
  end -- luacheck: ignore 542
  meta.__index = { x = 1 }
  check.equal(object.x, 1)
end)

test("pairs keeps no key alive", function()
  local weak = setmetatable({ [{}] = true }, { __mode = "k" })
  keys(weak)
  collectgarbage()
  check.equal(next(weak), nil)
end)

test("pairs honours __pairs and refuses what is no table", function()
  local proxy = setmetatable({}, { __pairs = function() return ipairs { "x", "y" } end })
  check.equal(table.concat(keys(proxy)), "12")
  check.fails("table expected, got nil", function() return pairs(nil) end)
end)

test("table.sort is stable", function()
  local list = {}
  for i = 1, 2000 do
    list[i] = { rank = math.random(10), index = i }
  end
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
