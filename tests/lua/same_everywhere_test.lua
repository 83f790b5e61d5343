-- What a game can see that C libraries, processors or word sizes would otherwise decide.
local check = require "check"
local test = check.test

local function hex(bytes)
  return (bytes:gsub(".", function(byte) return ("%02x"):format(byte:byte()) end))
end

test("powers and logarithms that have an exact answer give it", function()
  for base = 2, 100 do
    local power, exponent = 1, 0
    while power < 2 ^ 53 do
      check.equal(base ^ exponent, power, base .. "^" .. exponent)
      power, exponent = power * base, exponent + 1
    end
    check.equal((base * base) ^ 0.5, base)
  end
  for exponent = -22, 22 do
    local power = tonumber("1e" .. exponent)
    check.equal(10 ^ exponent, power)
    check.equal(math.log(power, 10), exponent)
    check.equal(math.log(2 ^ exponent, 2), exponent)
  end
end)

test("each maths function gives the bits that it gives on every system", function()
  local function digest(f)
    local sum = 0
    for i = 1, 20000 do
      sum = sum * 31 + string.unpack("j", string.pack("d", f(i / 20001)))
    end
    return ("%016x"):format(sum)
  end
  local functions = {
    sin = function(x) return math.sin(x * 100) + math.sin(1e22 * x) end,
    cos = function(x) return math.cos(x * 100) + math.cos(1e22 * x) end,
    tan = function(x) return math.tan(x * 100) end,
    asin = math.asin,
    acos = math.acos,
    atan = function(x) return math.atan(x - 0.3, 0.6 - x) end,
    exp = function(x) return math.exp(x * 80 - 40) end,
    log = function(x) return math.log(x * 3) end,
    log2 = function(x) return math.log(x * 3, 2) end,
    log10 = function(x) return math.log(x * 3, 10) end,
    power = function(x) return (x * 9) ^ (x * 20 - 7) end,
    folded = function(x) return load(("return %a ^ 1.7"):format(x))() end,
  }
  local lines = {}
  for name, f in pairs(functions) do
    lines[#lines + 1] = name .. " " .. digest(f) .. "\n"
  end
  check.equal(table.concat(lines), [[
acos 1eb212c9954d1c80
asin f5da442ae8297458
atan 031470c501446f19
cos 90d2a82402c3e7e7
exp 99434771c77b0c25
folded 7636468f004502f8
log 641452ae59c0d189
log10 1291961ed25a345e
log2 7a75159a39876175
power fbdaef4a85378361
sin 354ace51787f72cb
tan 702fb8e9a217e2cd
]])
end)

test("NaN shows no sign of its own", function()
  local nan = 0 / 0
  for _, value in ipairs { nan, -nan, math.abs(nan), math.sqrt(-1), math.acos(2) } do
    check.equal(tostring(value), "-nan")
    check.equal(
      ("%s|%5.1f|%d%%|%-6g|%+06e|%G|%a|%q."):format(value, value, 7, value, value, value, value, value),
      "-nan| -nan|7%|-nan  |  -nan|-NAN|-nan|(0/0)."
    )
    check.equal(hex(string.pack(">df", value, value)), "fff8000000000000ffc00000")
  end
  check.fails("has no integer representation", string.format, "%d", nan)
end)

test("numbers are written and read alike", function()
  check.equal(table.concat({ 1e100, 1e-7, -0.0, 2 ^ 63, 1 / 3, -1 / 0, math.mininteger }, " "),
    "1e+100 1e-07 -0.0 9.2233720368548e+18 0.33333333333333 -inf -9223372036854775808")
  check.equal(("%.0f %.0f %.2f %.1f %5.1e %g %#x %i"):format(0.5, 2.5, 2.675, 0.25, 12345, 1e-5, -1, 1 << 40),
    "0 2 2.67 0.2 1.2e+04 1e-05 0xffffffffffffffff 1099511627776")
  check.equal(("%.30f %.0f"):format(0.1, 1e23), "0.100000000000000005551115123126 99999999999999991611392")
  check.equal(("%a %a %.1a %A %q %q"):format(1, 0.1, 1.99, 255.5, 0.75, -0.0),
    "0x1p+0 0x1.999999999999ap-4 0x2.0p+0 0X1.FFP+7 0x1.8p-1 -0x0p+0")
  check.equal(tonumber("2.2250738585072011e-308"), 0x0.fffffffffffffp-1022)
  check.equal(tonumber("9007199254740993.0000001"), 2 ^ 53 + 2)
  check.equal(tonumber("1e999"), math.huge)
  check.equal(tonumber("nan") or tonumber("inf") or tonumber("1,5"), nil)
end)

test("addresses are written in one way", function()
  local object = {}
  local name = tostring(object):sub(#"table: " + 1)
  check.equal(("%p|%12p|%-12p|%p|%d"):format(object, object, object, 1, 2),
    ("@|  @|@  |(null)|2"):gsub("@", name), "text")
end)

test("string.pack gives C's long and size_t 8 bytes", function()
  check.equal(string.packsize("lLT"), 24)
  check.equal(string.packsize("!bl"), 16)
  local bytes = string.pack(">lTss1", -2, 1 << 40, "a", "b")
  check.equal(hex(bytes), "fffffffffffffffe" .. "0000010000000000" .. "000000000000000161" .. "0162")
  check.equal(table.concat({ string.unpack(">lTss1", bytes) }, " "), "-2 1099511627776 a b 28")
  check.fails("bad argument #2 to 'string.pack'", string.pack, "l", "x")
end)

test("pairs puts built-in functions in one order", function()
  local set = { [math.sin] = "sin", [math.cos] = "cos", [print] = "print", [type] = "type" }
  set[string.len], set[utf8.len], set[rt.input.down] = "len", "ulen", "down"
  local names = {}
  for _, name in pairs(set) do
    names[#names + 1] = name
  end
  check.equal(table.concat(names, " "), "sin type print cos len ulen down")
end)

test("next gives the string keys of a new table in one order", function()
  local names = {}
  for name in next, { ash = 1, birch = 1, cedar = 1, elm = 1, fir = 1, hazel = 1, oak = 1, pine = 1 } do
    names[#names + 1] = name
  end
  check.equal(table.concat(names, " "), "hazel pine oak cedar elm birch fir ash")
end)

check.done()
