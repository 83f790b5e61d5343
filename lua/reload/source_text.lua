-- Answers questions about how the program's text uses a name.
--
-- Data alone often cannot say what a table or a number is for: whether `t[3]` is the third item of
-- a list or the thing with id 3, or whether `n` is a setting or a count. The code that uses the
-- name usually can. The answers are only evidence, since they go by patterns and ignore scopes.
local source_text = {}

---One version of the whole program.
---@class Code
---@field files table<string, string> The text of each file.
---@field package lines table<string, string> What `lines_with` has found.
---@field package counters table<any, boolean> What `increments` has found.
---@field package fields table<any, boolean> Likewise, for `assigns_field`.
---@field package stripped table<string, string> The files without their comments.
local Code = {}
Code.__index = Code

---@param files table<string, string>
---@return Code
local function new_code(files)
  return setmetatable(
    { files = files, lines = {}, counters = {}, fields = {}, stripped = {} },
    Code
  )
end

source_text.old = new_code {} -- The program before the last save.
source_text.new = new_code {} -- The program as it is now.

---Takes in files that have been compiled for the first time.
---@param sources table<string, Source>
function source_text.learn(sources)
  local code = source_text.new
  for name, source in next, sources do
    if not code.files[name] then
      code.files[name], code.lines, code.counters, code.fields = source.text, {}, {}, {}
    end
  end
end

---Makes `sources` the new version of the program.
---@param sources table<string, Source>
function source_text.revise(sources)
  source_text.old, source_text.new = source_text.new, new_code {}
  source_text.learn(sources)
end

---The same, given only the files that have changed.
---@param sources table<string, Source>
function source_text.update(sources)
  source_text.revise(sources)
  for name, text in next, source_text.old.files do
    source_text.new.files[name] = source_text.new.files[name] or text
  end
end

---@param name string
---@return string
function Code:without_comments(name)
  if not self.stripped[name] then
    local text = string.gsub(self.files[name] or "", "%-%-%[(=*)%[.-%]%1%]", " ")
    self.stripped[name] = string.gsub(text, "%-%-[^\n]*", "")
  end
  return self.stripped[name]
end

local CONTEXT = 80 -- How many characters are kept on each side of a name.

---The text around each use of a word, within its line. Empty if the program has no such word.
---@param word any
---@return string
function Code:lines_with(word)
  if type(word) ~= "string" or not string.find(word, "^[%a_][%w_]*$") then return "" end
  if self.lines[word] then return self.lines[word] end
  local found = {}
  for name, whole in pairs(self.files) do
    local text = string.find(whole, word, 1, true) and self:without_comments(name) or ""
    local first, last = string.find(text, word, 1, true)
    while first do
      local before = string.sub(text, math.max(first - CONTEXT, 1), first - 1)
      local after = string.match(string.sub(text, last + 1, last + CONTEXT), "^[^\n]*")
      if not string.find(before, "^[%w_]", -1) and not string.find(after, "^[%w_]") then
        found[#found + 1] = (string.match(before, "^.*\n(.*)") or before) .. word .. after
      end
      first, last = string.find(text, word, last + 1, true)
    end
  end
  self.lines[word] = table.concat(found, "\n")
  return self.lines[word]
end

---In a pattern, "@" stands for the word, and a space for any amount of space.
---@param pattern string
---@param word string
---@return string
local function expand(pattern, word)
  return (string.gsub(string.gsub(pattern, " ", "%%s*"), "@", "%%f[%%w_]" .. word .. "%%f[^%%w_]"))
end

---Whether any of the patterns occurs. See `expand`.
---@param word any
---@param ... string
---@return boolean
function Code:has(word, ...)
  local lines = self:lines_with(word)
  for _, pattern in ipairs(lines ~= "" and { ... } or {}) do
    if string.find(lines, expand(pattern, word)) then return true end
  end
  return false
end

---The names that the patterns capture. Of a capture such as `self.target`, the last name is taken.
---@param word any
---@param ... string
---@return table<string, true>
function Code:names(word, ...)
  local lines, names = self:lines_with(word), {}
  for _, pattern in ipairs(lines ~= "" and { ... } or {}) do
    for capture in string.gmatch(lines, expand(pattern, word)) do
      local name = string.match(capture, "%f[%w_][%a_][%w_]*$")
      if name then names[name] = true end
    end
  end
  return names
end

---@param word any
---@return boolean
function Code:mentions(word) return self:lines_with(word) ~= "" end

---Whether some statement adds one to a variable or field of this name.
---@param name any
---@return boolean
function Code:increments(name)
  if self.counters[name] == nil then
    local found = self:has(name, "@ = [%w_.]-@ %+ 1%f[^%w_.]", "@ ,[^=\n]*=[^=\n]*@ %+ 1%f[^%w_.]")
      or self:has(name, ", [%w_.]-@ =[^=\n]*@ %+ 1%f[^%w_.]")
    for other in next, self:names(name, "([%w_]+) = [%w_.]-@ %+ 1%f[^%w_.]") do
      found = found or self:has(name, "@ = " .. other .. "%f[^%w_]")
    end
    self.counters[name or false] = found
  end
  return self.counters[name or false]
end

---@param name any
---@return boolean
function Code:decrements(name)
  return self:has(name, "@ = [%w_.]-@ %-", "@ ,[^=\n]*=[^=\n]*@ %-", ", [%w_.]-@ =[^=\n]*@ %-")
end

---Whether some function has both patterns. A function is taken to reach as far as the next one.
---@param first string
---@param second string
---@return boolean
function Code:has_function_with(first, second)
  for file in pairs(self.files) do
    for text in string.gmatch(self:without_comments(file) .. " function", "(.-)function") do
      if string.find(text, first) and string.find(text, second) then return true end
    end
  end
  return false
end

---Whether the function of this name increments a counter.
---@param name string
---@param counter string
---@return boolean
function Code:raises(name, counter)
  return self:has_function_with(expand("^ [%w_.:]-@ %(", name), expand("@ %+ 1", counter))
end

---Whether some function appends to the list of this name, and returns the new item's place.
---@param name string
---@return boolean
function Code:returns_place_in(name)
  local returns = "return #[%w_.]-@"
  return self:has(name, returns)
    and (
      self:has_function_with(expand(returns, name), expand("#[%w_.]-@ %+ 1", name))
      or self:has_function_with(expand(returns, name), expand("insert%( [%w_.]-@ ,", name))
    )
end

---Whether the program sets a global of this name.
---@param name any
---@return boolean
function Code:sets_global(name)
  return self:has(name, "%f[%w_.]@ [,=]") and not self:has(name, "local[%w_ ,]*@")
end

---Whether some statement stores into a field of this name, as in `self.name = value`.
---@param name any
---@return boolean
function Code:assigns_field(name)
  if self.fields[name] == nil then
    self.fields[name] = self:has(name, "%.@ =[^=]", "%.@ ,[^=()\n]*=[^=]")
  end
  return self.fields[name]
end

---The variables and fields with which the table of this name is indexed.
---@param name any
---@return table<string, true>
function Code:indices_of(name) return self:names(name, "@%[ ([%w_.]+) %]") end

---Whether the table of this name grows and shrinks as a list does.
---@param name any
---@return boolean
function Code:uses_as_list(name)
  return self:has(name, "@%[ #", "insert%( [%w_.]-@ ,", "remove%( [%w_.]-@ [,)]")
end

---Whether the table of this name is stored into at places that the code chooses.
---@param name any
---@return boolean
function Code:stores_by_number(name)
  return self:has(name, "@%[[^#%]\"']+%] =[^=]") and not self:uses_as_list(name)
end

---Whether a loop goes through the table of this name, and would stop or fail at a hole.
---@param name any
---@return boolean
function Code:needs_sequence(name)
  return self:has(name, "ipairs%( [%w_.]-@ %)", "= 1 , #[%w_.]-@", "= #[%w_.]-@ , 1")
    or self:has(name, "concat%( [%w_.]-@ [,)]", "unpack%( [%w_.]-@ %)", "sort%( [%w_.]-@ [,)]")
end

---The lines, without comments or indentation, that one version has and the other lacks.
---@param code Code
---@param other Code
---@return string[]
local function lines_only_in(code, other)
  local lines = {}
  for name, text in pairs(code.files) do
    if text ~= other.files[name] then
      local counts = {}
      for line in string.gmatch(other:without_comments(name), "%S[^\n]*") do
        counts[line] = (counts[line] or 0) + 1
      end
      for line in string.gmatch(code:without_comments(name), "%S[^\n]*") do
        counts[line] = (counts[line] or 0) - 1
        if counts[line] < 0 then lines[#lines + 1] = line end
      end
    end
  end
  return lines
end

---@return string[] removed The lines that the last save took out or changed.
---@return string[] added What it put in.
function source_text.changed_lines()
  local old, new = source_text.old, source_text.new
  return lines_only_in(old, new), lines_only_in(new, old)
end

return source_text
