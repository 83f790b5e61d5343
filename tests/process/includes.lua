-- Reads the C files under a folder, and works out which include which.
local shell = require "shell"

local includes = {}

local function without_comments(text)
  return (text:gsub("/%*.-%*/", " "):gsub("\n%s*//[^\n]*", ""))
end

-- Returns the files in order of path. The list also holds each under its path. A file has:
--   path     such as "render/text/layout.h"
--   code     its text without comments
--   own      the names that it includes in "quotes"
--   foreign  the names that it includes in <brackets>
function includes.read(root)
  local files = {}
  local listing = shell.must("cd " .. shell.quote(root) .. " && find * -name '*.[ch]' | sort")
  for path in listing:gmatch("[^\n]+") do
    local code = "\n" .. without_comments(shell.read(root .. "/" .. path))
    local file = { path = path, code = code, own = {}, foreign = {} }
    for opening, name in code:gmatch('\n%s*#%s*include%s*([<"])([^>"]+)') do
      table.insert(opening == "<" and file.foreign or file.own, name)
    end
    files[#files + 1], files[path] = file, file
  end
  return files
end

-- Returns `file` and every file that it includes, directly or through other headers.
function includes.closure(files, file)
  local found, seen = { file }, { [file] = true }
  for _, each in ipairs(found) do
    for _, name in ipairs(each.own) do
      local header = files[name]
      if header and not seen[header] then
        found[#found + 1], seen[header] = header, true
      end
    end
  end
  return found
end

-- The functions that a file declares (`ending` is ";") or defines ("{"), other than static ones.
-- clang-format starts each of them in the first column.
local function functions(file, ending)
  local names = {}
  for before, name in file.code:gmatch("\n([%a_][%w_ *\n]-)([%w_]+)%b()[%u_%d(), \n]*" .. ending) do
    local other = before:find("%f[%w_]static%f[^%w_]") or before:find("typedef")
    if not other and before:find("[ *\n]$") then names[#names + 1] = name end
  end
  return names
end

-- Returns a table that gives the name of each file's module. A module is a header together with
-- the .c file of the same name, and with every .c file that defines a function that it declares.
function includes.modules(files)
  local parent, definers = {}, {}
  local function find(path)
    return parent[path] and find(parent[path]) or path
  end
  local function join(header, source)
    if find(header) ~= find(source) then parent[find(source)] = find(header) end
  end
  for _, file in ipairs(files) do
    for _, name in ipairs(file.path:find("%.c$") and functions(file, "{") or {}) do
      definers[name] = definers[name] or {}
      table.insert(definers[name], file.path)
    end
  end
  for _, file in ipairs(files) do
    if file.path:find("%.h$") then
      join(file.path, (file.path:gsub("h$", "c")))
      for _, name in ipairs(functions(file, ";")) do
        for _, source in ipairs(definers[name] or {}) do
          join(file.path, source)
        end
      end
    end
  end
  local modules = {}
  for _, file in ipairs(files) do
    modules[file.path] = find(file.path)
  end
  return modules
end

-- Returns one line for each circle that a depth-first search finds, naming the includes that form
-- it. `group_of` maps a path to the name of its group. Includes within a group do not count.
function includes.circles(files, group_of)
  local edges, circles = {}, {}
  for _, file in ipairs(files) do
    local from = group_of(file.path)
    edges[from] = edges[from] or {}
    for _, name in ipairs(file.own) do
      if files[name] and group_of(name) ~= from then
        table.insert(edges[from], { to = group_of(name), text = file.path .. " includes " .. name })
      end
    end
  end
  local trail, depth_of, finished = {}, {}, {}
  local function visit(group)
    if finished[group] then return end
    if depth_of[group] then
      circles[#circles + 1] = "a circle: " .. table.concat(trail, ", ", depth_of[group])
      return
    end
    depth_of[group] = #trail + 1
    for _, edge in ipairs(edges[group]) do
      trail[#trail + 1] = edge.text
      visit(edge.to)
      trail[#trail] = nil
    end
    finished[group] = true
  end
  for _, file in ipairs(files) do
    visit(group_of(file.path))
  end
  return circles
end

return includes
