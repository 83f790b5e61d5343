-- The executable must take nothing from the C library's maths that could round in its own way.
-- cmake/maths.cmake says how it avoids that.
local check = require "check"
local shell = require "shell"

-- The functions of <math.h> and its extensions whose results C leaves open.
local OPEN = {}
for name in ([[
  acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp10 exp2 expm1 fmax fmin hypot
  j0 j1 jn lgamma log log10 log1p log2 pow sin sincos sinh tan tanh tgamma y0 y1 yn
]]):gmatch("%S+") do
  OPEN[name], OPEN[name .. "f"], OPEN[name .. "l"] = true, true, true
end

-- Those among a file's dynamic symbols, as a sorted list.
local function open_functions(path, which)
  local names = {}
  for name in shell.must(shell.quote("nm", "--dynamic", "--portability", which, path)):gmatch("([%w_]+)[^\n]*") do
    if OPEN[name] then names[#names + 1] = name end
  end
  table.sort(names)
  return names
end

check.test("the runtime calls none of the C library's inexact functions", function()
  check.equal(table.concat(open_functions(shell.runtime, "--undefined-only"), " "), "")
end)

check.test("the runtime supplies every one that the Lua library calls", function()
  local lua = shell.must(shell.quote("ldd", shell.runtime)):match("liblua%S* => (%S+)")
  local supplied = " " .. table.concat(open_functions(shell.runtime, "--defined-only"), " ") .. " "
  local called = open_functions(assert(lua, "Lua is not a shared library"), "--undefined-only")
  check.contains(table.concat(called, " "), "pow")
  for _, name in ipairs(called) do
    check.contains(supplied, " " .. name .. " ")
  end
end)

check.test("the results are within two last digits of those of this Lua's C library", function()
  local source = [[
    for i = 1, 500 do
      local x = i / 501
      for _, y in ipairs {
        math.sin(x * 100), math.cos(x * 1e22), math.tan(x * 100), math.asin(x), math.acos(x),
        math.atan(x - 0.3, 0.6 - x), math.exp(x * 80 - 40), math.log(x * 3), math.log(x * 3, 2),
        math.log(x * 3, 10), (x * 9) ^ (x * 20 - 7),
      } do print(("%a"):format(y)) end
    end
  ]]
  local ours, count = shell.headless(source, "--ticks", "1").out:gmatch("%S+"), 0
  local function compare(text)
    check.near(tonumber(ours()), tonumber(text), math.abs(tonumber(text)) * 2 ^ -51, "result " .. count)
    count = count + 1
  end
  load(source, "source", "t", { math = math, ipairs = ipairs, print = compare })()
  check.equal(count, 5500)
end)

check.done()
