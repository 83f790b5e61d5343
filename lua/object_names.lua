-- Numbers the objects that a load names with tostring. Games use such names as keys, so an object
-- must get the same one from every load, even if an edit has put others before it.
--
-- A load takes its numbers from a list, in the order in which it asks. If that turns out to give an
-- object another's number, the list is corrected and the load is run again.
local diff = require "reload.diff"
local host = require "host"

local object_names = {}

local names = host.object_names

local next_unused = 0x10000001
local numbers = {} ---@type integer[] For the next load, in order.
local named = {} ---@type any[] By the latest load, in order.

---What the base named, in order.
local base = { numbers = {}, contents = {} } ---@type { numbers: integer[], contents: table[] }

---@param object any
---@return integer
local function give_number(object)
  named[#named + 1] = object
  if not numbers[#named] then
    numbers[#named], next_unused = next_unused, next_unused + 1
  end
  return numbers[#named]
end

---@param loading boolean
function object_names.set_loading(loading)
  if loading then named = {} end
  host.set_namer(loading and give_number or nil)
end

---The plain fields of each object that the latest load named, other than its own name.
---@return table[]
local function read_contents()
  local contents = {}
  for index, object in ipairs(named) do
    local content, digits = { ["(type)"] = type(object) }, string.format("%08x", numbers[index])
    local kind = host.physics.kind(object)
    local fields = kind and host.physics.fields(object) or type(object) == "table" and object or {}
    for key, value in next, fields do
      local is_own_name = type(value) == "string" and string.find(value, digits, 1, true)
      if host.stamp(key) == 0 and host.stamp(value) == 0 and not is_own_name then
        content[key] = value
      end
    end
    contents[index] = content
  end
  return contents
end

---@param contents table[]
---@return integer[]
local function hash_all(contents)
  local hashes = {}
  for index, content in ipairs(contents) do
    hashes[index] = host.scan(content) + host.hash(content.id)
  end
  return hashes
end

---Checks that the latest load gave its objects the names that the base gave them.
---@return boolean right If not, the next load will.
function object_names.check()
  local before, after = base.contents, read_contents()
  local origins = diff.pair_equal(hash_all(before), hash_all(after))
  diff.pair_edited(
    #before,
    #after,
    origins,
    function(i, j) return diff.overlap(before[i], after[j]) end
  )
  local in_base, right = {}, true
  for _, number in ipairs(base.numbers) do
    in_base[number] = true
  end
  for index = 1, #after do
    local number = base.numbers[origins[index]]
    if not number and in_base[numbers[index]] then
      number, next_unused = next_unused, next_unused + 1
    end
    right = right and (number or numbers[index]) == numbers[index]
    numbers[index] = number or numbers[index]
  end
  return right
end

---Takes the latest load as the base. Call it before that load's objects are changed.
---@param objects any[] All that the load made.
---@return fun() finish To be called once the game's own objects have taken their places there.
function object_names.accept(objects)
  numbers = table.move(numbers, 1, #named, 1, {})
  base = { numbers = host.copy(numbers), contents = read_contents() }
  local by_place = {}
  for place = 1, named[1] and #objects or 0 do
    by_place[place] = names[objects[place]]
  end
  named = {}
  return function()
    for place, number in next, by_place do
      names[objects[place]] = number
    end
  end
end

---Gives functions that are replaced by new code their old names.
---@param swaps table
function object_names.follow(swaps)
  for old, new in next, next(names) and swaps or {} do
    if type(old) == "function" then names[new] = names[old] or names[new] end
  end
end

return object_names
