-- The checks that tests share. A test file calls check.test for each behaviour, then check.done.
local check = {}

local passed, failed = 0, 0

local function show(value)
  if type(value) == "string" then return string.format("%q", value) end
  if math.type(value) == "float" then return string.format("%.17g", value) end
  return tostring(value)
end

local function fail(what, format, ...)
  error((what and what .. ": " or "") .. string.format(format, ...), 3)
end

function check.equal(actual, expected, what)
  if actual ~= expected then fail(what, "expected %s, got %s", show(expected), show(actual)) end
end

function check.near(actual, expected, tolerance, what)
  local close = math.abs(actual - expected) <= tolerance
  if not close then
    fail(what, "expected %s within %g, got %s", show(expected), tolerance, show(actual))
  end
end

-- `part` is plain text, not a pattern.
function check.contains(text, part, what)
  if not string.find(text, part, 1, true) then fail(what, "expected %q in:\n%s", part, text) end
end

function check.lacks(text, part, what)
  if string.find(text, part, 1, true) then fail(what, "did not expect %q in:\n%s", part, text) end
end

-- Calls `action` with the remaining arguments, and expects an error that contains `part`.
function check.fails(part, action, ...)
  local ok, message = pcall(action, ...)
  if ok then fail(nil, "expected an error with %q", part) end
  if not string.find(tostring(message), part, 1, true) then
    fail(nil, "expected an error with %q, got %q", part, tostring(message))
  end
end

function check.test(name, body)
  local ok, message = xpcall(body, debug.traceback)
  if ok then
    passed = passed + 1
  else
    failed = failed + 1
    print("FAILED: " .. name .. "\n" .. tostring(message))
  end
end

function check.done()
  print(string.format("%d passed, %d failed", passed, failed))
  os.exit(failed == 0 and passed > 0)
end

return check
