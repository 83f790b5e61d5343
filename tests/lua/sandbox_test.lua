local check = require "check"
local test = check.test

local function names(library)
  local list = {}
  for name in pairs(library) do
    list[#list + 1] = name
  end
  return table.concat(list, " ")
end

test("the standard library is there, less what reaches outside the game", function()
  check.equal(
    names(_G),
    "_G _VERSION assert collectgarbage coroutine debug dofile error getmetatable io "
      .. "ipairs load loadfile loadstring math next os package pairs pcall print rawequal rawget "
      .. "rawlen rawset require rt select setmetatable string table tonumber tostring type unpack "
      .. "utf8 warn xpcall"
  )
  check.equal(names(os), "clock date difftime exit time")
  check.equal(names(debug), "getinfo traceback")
  check.equal(names(io), "close flush input lines open output read stderr stdin stdout type write")
  check.equal(names(package), "config cpath loaded loaders path preload searchers searchpath")
  check.equal(package.loaded.os, os)
  check.fails("module 'host' not found", require, "host")
end)

test("load takes source only, and sees the game's globals", function()
  check.equal(load("return _G")(), _G)
  check.equal(load("return x", "chunk", "t", { x = 5 })(), 5)
  check.contains(select(2, load(string.dump(names), "dump", "b")), "binary chunk")
end)

test("debug.getinfo counts levels as usual, and hides the runtime's functions", function()
  local function here()
    local info = debug.getinfo(1, "fl")
    return info
  end
  check.equal(here().func, here)
  check.equal(debug.getinfo(1, "S").short_src, "sandbox_test.lua")
  for level = 1, math.huge do
    local info = debug.getinfo(level, "Sf")
    if not info then break end
    check.equal(info.func ~= nil, info.source:sub(1, 1) == "@", info.source)
  end
end)

test("files read as in Lua", function()
  local file <close> = assert(io.open("data/lines.txt"))
  check.equal(io.type(file), "file")
  check.equal(file:read(), "first")
  check.equal(table.concat({ file:read("n", "n", "*n", "L", 3) }, "|"), "12|-0.5|16|\n|las")
  check.equal(file:read("a") .. file:read("a"), "t")
  check.equal(file:read("l"), nil)
  check.equal(file:read(0), nil)
  check.equal(file:seek("end", -4), 18)
  check.equal(file:read(math.maxinteger), "last")
  check.equal(file:write("x"), nil)
  file:close()
  check.fails("closed file", file.read, file)
  local count = 0
  for _ in io.lines("data/lines.txt") do
    count = count + 1
  end
  check.equal(count, 3)
end)

test("nothing can be written", function()
  for _, mode in ipairs { "w", "a", "r+", "wb" } do
    check.contains(select(2, io.open("data/lines.txt", mode)), "a game can only read files")
  end
  check.fails("a game can only read files", io.output, "new.txt")
  check.fails("rt.fs.read: none.txt: No such file", rt.fs.read, "none.txt")
  check.fails("zero byte", rt.fs.read, "data/lines.txt\0")
end)

test("require finds preloaded modules and follows package.path", function()
  package.preload.made = function(name) return name .. "!" end
  check.equal(require "made", "made!")
  check.equal(package.searchpath("data.lines", "?.lua;?.txt"), "data/lines.txt")
  check.fails("no file 'a/b/init.lua'", require, "a.b")
end)

test("the clock is the start of the run plus game time", function()
  check.equal(os.date("%H:%M:%S"), os.date("%H:%M:%S", os.time()))
  local date = { year = 2020, month = 14, day = 1 }
  check.equal(os.date("%Y-%m", os.time(date)), "2021-02")
  check.equal(date.year, 2021)
end)

test("math.random keeps Lua's ranges, and reseeds from the run's seed", function()
  check.equal(math.randomseed(), 0)
  local first = math.random(0)
  math.randomseed(1.5)
  assert(math.random(0) ~= first)
  math.randomseed()
  check.equal(math.random(0), first)
  check.equal(math.random(5, 5), 5)
  check.equal(math.type(math.random(math.mininteger, math.maxinteger)), "integer")
  check.fails("interval is empty", math.random, 2, 1)
end)

test("coroutines behave as in Lua", function()
  check.equal(select(2, coroutine.running()), true)
  check.equal(coroutine.isyieldable(), false)
  local closed
  local thread = coroutine.create(function(a, b)
    local _ <close> = setmetatable({}, { __close = function() closed = true end })
    coroutine.yield(select(2, coroutine.running()), coroutine.yield(a + b) * 2)
  end)
  check.equal(select(2, coroutine.resume(thread, 1, 2)), 3)
  check.equal(select(3, coroutine.resume(thread, 5)), 10)
  check.equal(coroutine.close(thread) and closed, true)
  check.equal(select(2, coroutine.resume(thread)), "cannot resume dead coroutine")
  local failure = {}
  check.equal(select(2, pcall(coroutine.wrap(function() error(failure) end))), failure)
  local done = coroutine.wrap(function() end)
  done()
  check.fails("cannot resume dead coroutine", done)
  check.fails("cannot close a running coroutine", coroutine.close, (coroutine.running()))
end)

test("the harmless names of Lua 5.1 are there", function()
  -- luacheck: push std +lua51, ignore 143
  check.equal(select(2, unpack { "a", "b" }), "b")
  check.equal(loadstring("return rt")(), rt)
  check.equal(table.getn { 1, 2 } .. " " .. table.maxn { [7.5] = 1, [-9] = 1, x = 1 }, "2 7.5")
  check.equal(math.pow(2, 3) + math.log10(100) + math.mod(-7, 3), 9)
  check.equal(math.atan2(1, 0), math.pi / 2)
  check.equal(("a b"):gfind("%a")(), "a")
  check.equal(package.loaders, package.searchers)
  check.equal(setfenv or getfenv or module, nil)
  -- luacheck: pop
end)

check.done()
