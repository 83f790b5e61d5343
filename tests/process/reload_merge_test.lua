-- Edits to what the load makes, in games that have played. The cases are in tests/data/edits.
local check = require "check"
local edit_cases = require "edit_cases"
local live = require "live"
local shell = require "shell"

for _, name in ipairs { "ids", "collections", "refactoring", "runtime" } do
  edit_cases.test(shell.project .. "/tests/data/edits/" .. name .. ".txt")
end

check.test("tostring and string.format name objects alike in every way of running", function()
  local source = [[
    local at_load, seen = tostring({}), {}
    local class = setmetatable({}, { __name = "Enemy" })
    function rt.update()
      if rt.tick ~= 5 then return end
      local object, thread = {}, coroutine.create(print)
      local line = string.format("%5.2f%% %s %p %-30s|%p %p", 1, object, object, thread, "text", 7)
      print("names", at_load, seen, line, ("%s"):format(class), print, tostring(rt.update))
      assert(tostring(object) == "table: " .. string.format("%p", object))
      assert(tostring(object) ~= tostring({}) and tostring(object) ~= at_load)
    end
    function rt.draw() return tostring(seen), tostring({}) end
  ]]
  local headless = shell.headless({ ["main.lua"] = source }, "--ticks", "5")
  check.equal(headless.err, "")
  check.contains(headless.out, "Enemy: 0x")
  local game <close> = live.launch(source)
  check.equal(game:await("names") .. "\n", headless.out)
end)

check.done()
