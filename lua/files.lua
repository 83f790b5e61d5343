-- The sandbox's `io` library, and rt.fs. Both can only read, and only inside the game's folder.
--
-- Opening a file reads all of it into a Lua string. An open file is then just that string and a
-- position, with no handle of the operating system, so a snapshot includes it.
local host = require "host"

local files = {}

---@class File
---@field text? string The whole content. Nil for stdout and stderr, and once closed.
---@field position integer The bytes read so far.
---@field closed? boolean
---@field to_stderr? boolean
local File = {}
local meta = { __index = File, __name = "FILE*", __metatable = false }

---@param value any
---@return boolean
local function is_file(value)
  return debug.getmetatable(value) == meta
end

---@param file File
local function check_open(file)
  if not is_file(file) then error("bad argument #1 (expected a file; use ':' to call it)", 3) end
  if file.closed then error("attempt to use a closed file", 3) end
end

---@param path any
---@param where string
local function check_path(path, where)
  if type(path) ~= "string" then
    error(string.format("%s: 'path' must be a string, not %s", where, type(path)), 3)
  end
end

---@param file File
---@param text string
---@return number?
local function read_number(file, text)
  local start = string.match(text, "^%s*()", file.position + 1)
  local word = string.match(text, "^[-+]?0[xX]%x*%.?%x*[pP][-+]?%d+", start)
    or string.match(text, "^[-+]?0[xX]%x*%.?%x*", start)
    or string.match(text, "^[-+]?%d*%.?%d*[eE][-+]?%d+", start)
    or string.match(text, "^[-+]?%d*%.?%d*", start)
  file.position = start - 1 + #word
  return tonumber(word)
end

---@param file File
---@param text string
---@param format string|integer
---@return string|number|nil
local function read_one(file, text, format)
  local first, last = file.position + 1, #text
  local kind = type(format) == "string" and string.match(format, "^%*?([nalL])")
  if kind == "n" then return read_number(file, text) end
  if kind == "l" or kind == "L" then
    last = string.find(text, "\n", first, true) or last
  elseif kind ~= "a" then
    local count = math.tointeger(format)
    if not count or count < 0 then error("bad argument to 'read' (invalid format)", 3) end
    last = file.position + math.min(count, last - file.position)
  end
  if first > #text then return kind == "a" and "" or nil end
  file.position = last
  local piece = string.sub(text, first, last)
  -- A game's text files may have been saved on Windows.
  if kind == "l" then return (string.gsub(piece, "\r?\n$", "")) end
  return piece
end

---@param ... string|integer
---@return any ...
function File:read(...)
  check_open(self)
  if not self.text then return nil, "Bad file descriptor", 9 end
  local formats, results = { ... }, {}
  for i = 1, math.max(#formats, 1) do
    results[i] = read_one(self, self.text, formats[i] or "l")
    if results[i] == nil then return table.unpack(results, 1, i) end
  end
  return table.unpack(results)
end

---@param ... string|integer
---@return fun(): any
function File:lines(...)
  check_open(self)
  local formats = table.pack(...)
  return function() return File.read(self, table.unpack(formats, 1, formats.n)) end
end

---@param whence? "set"|"cur"|"end"
---@param offset? integer
---@return integer? position
---@return string? problem
function File:seek(whence, offset)
  check_open(self)
  if not self.text then return nil, "Illegal seek" end
  local origin = ({ set = 0, cur = self.position, ["end"] = #self.text })[whence or "cur"]
  if not origin then error("bad argument #1 to 'seek' (invalid option)", 2) end
  local step = math.tointeger(offset or 0)
  if not step then error("bad argument #2 to 'seek' (expected a whole number)", 2) end
  if origin + step < 0 then return nil, "Invalid argument" end
  self.position = origin + step
  return self.position
end

---@param ... string|number
---@return File? file
---@return string? problem
function File:write(...)
  check_open(self)
  if self.text then return nil, "Bad file descriptor" end
  for i = 1, select("#", ...) do
    local value = select(i, ...)
    if type(value) ~= "string" and type(value) ~= "number" then
      error(
        string.format("bad argument #%d to 'write' (string expected, got %s)", i, type(value)),
        2
      )
    end
    host.write(value, self.to_stderr)
  end
  return self
end

---@return File
function File:flush()
  check_open(self)
  host.flush()
  return self
end

---@return boolean
function File:setvbuf()
  check_open(self)
  return true
end

---@type File, File, File
local stdin, stdout, stderr =
  setmetatable({ text = "", position = 0 }, meta),
  setmetatable({ position = 0 }, meta),
  setmetatable({ position = 0, to_stderr = true }, meta)

---@return boolean? closed
---@return string? problem
function File:close()
  check_open(self)
  if self == stdin or not self.text then return nil, "cannot close standard file" end
  self.closed, self.text = true, nil
  return true
end

---@param file File
function meta.__close(file)
  if not file.closed then File.close(file) end
end

---@param file File
---@return string
function meta.__tostring(file)
  return file.closed and "file (closed)" or string.format("file (%p)", file)
end

local io = { stdin = stdin, stdout = stdout, stderr = stderr }
local input, output = stdin, stdout

---@param path string
---@param mode? string
---@return File? file
---@return string? problem
---@return integer? code
function io.open(path, mode)
  check_path(path, "io.open")
  if mode ~= nil and mode ~= "r" and mode ~= "rb" then
    return nil, path .. ": a game can only read files", 13
  end
  local text, problem, missing = host.read(path)
  if not text then return nil, problem, missing and 2 or 13 end
  -- Text mode skips a UTF-8 byte order mark.
  local position = mode ~= "rb" and string.find(text, "^\u{feff}") and 3 or 0
  local file = setmetatable({ text = text, position = position }, meta)
  return file
end

---@param path string
---@return File
local function must_open(path)
  local file, problem = io.open(path)
  return file or error(problem, 3)
end

---@param path? string
---@param ... string|integer
---@return fun(): any
function io.lines(path, ...)
  return File.lines(path and must_open(path) or input, ...)
end

---@param file? File|string
---@return File
function io.input(file)
  if type(file) == "string" then file = must_open(file) end
  if file ~= nil then check_open(file) end
  input = file or input
  return input
end

---@param file? File
---@return File
function io.output(file)
  if type(file) == "string" then error(file .. ": a game can only read files", 2) end
  if file ~= nil then check_open(file) end
  output = file or output
  return output
end

---@param value any
---@return string?
function io.type(value)
  if not is_file(value) then return nil end
  return value.closed and "closed file" or "file"
end

---@param ... string|integer
---@return any ...
function io.read(...) return File.read(input, ...) end

---@param ... string|number
---@return File?
function io.write(...) return File.write(output, ...) end

---@return File
function io.flush() return File.flush(output) end

---@param file? File
---@return boolean?
function io.close(file) return File.close(file or output) end

files.io = io
files.fs = {}

---@param path string
---@return string
function files.fs.read(path)
  check_path(path, "rt.fs.read")
  local text, problem = host.read(path)
  return text or error("rt.fs.read: " .. problem, 2)
end

---@param folder? string
---@return string[]
function files.fs.list(folder)
  if folder == nil then folder = "" end
  check_path(folder, "rt.fs.list")
  local joined, problem = host.list(folder)
  if not joined then error("rt.fs.list: " .. problem, 2) end
  local names = {}
  for name in string.gmatch(joined, "[^\0]+") do
    names[#names + 1] = name
  end
  return names
end

return files
