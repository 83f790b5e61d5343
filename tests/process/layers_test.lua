-- Each folder of src may include only the folders and libraries that lie below it.
local check = require "check"
local shell = require "shell"

local MAY_USE = {
  os = "",
  core = "os",
  physics = "os core",
  assets = "os core",
  tilemap = "os core assets",
  audio = "os core assets SDL",
  render = "os core assets SDL fontconfig",
  platform = "os core SDL",
  script = "os core assets Lua",
  bindings = "os core physics assets tilemap audio render script Lua",
  sim = "os core physics assets tilemap audio render script bindings Lua",
  tools = "os core physics assets tilemap audio render platform script bindings sim Lua SDL",
  app = "os core physics assets tilemap audio render platform script bindings sim tools Lua SDL",
}

-- The folders and libraries that a file brings in, through its own headers too.
local function uses(path, found)
  for opening, name in
    shell.read(shell.project .. "/src/" .. path):gmatch('#include ([<"])([^>"]+)')
  do
    if opening == "<" then
      local library = name:match("^SDL")
        or name:match("^fontconfig")
        or (name:find("^lua") or name:find("^laux")) and "Lua"
      if library then found[library] = name end
    elseif not found[name] then
      found[name], found[assert(
        name:match("^(%a+)/"),
        path .. " includes " .. name .. " without its folder"
      )] =
        true, name
      uses(name, found)
    end
  end
  return found
end

check.test("no file includes from a layer above its own", function()
  local count = 0
  for path, layer in
    shell.must("cd " .. shell.quote(shell.project) .. "/src && find * -name '*.[ch]'"):gmatch("((%a+)/%S+)")
  do
    local allowed = " "
      .. layer
      .. " "
      .. assert(MAY_USE[layer], "no rule for src/" .. layer)
      .. " "
    for used, through in pairs(uses(path, {})) do
      assert(
        through == true or allowed:find(" " .. used .. " ", 1, true),
        path .. " may not use " .. tostring(through)
      )
    end
    count = count + 1
  end
  assert(count > 50, "the sources were not found")
end)

check.done()
