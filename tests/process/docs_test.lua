local check = require "check"
local reference = require "reference"
local shell = require "shell"
local stand_ins = require "stand_ins"
local test = check.test

local pages = {}
for path in
  shell.must("cd " .. shell.quote(shell.project) .. " && ls README.md docs/*.md"):gmatch("%S+")
do
  pages[path] = shell.read(shell.project .. "/" .. path)
end

test("every example compiles, and every one with an rt.update or rt.draw plays", function()
  local keys =
    "1 press d\n9 press space\n9 press mouse_left\n20 press enter\n30 text a\n60 press w\n120 end"
  local played = 0
  for path, page in pairs(pages) do
    for source in page:gmatch("```lua\n(.-)```") do
      assert(load(source, "=an example in " .. path))
      if source:find("function rt%.update") or source:find("function rt%.draw") then
        local files = stand_ins(source)
        files.keys = keys
        for shader, name in page:gmatch("```glsl\n(// (%S+).-)```") do
          files[name] = shader
        end
        local result = shell.headless(files, "--replay", "keys", "--screenshot", "a.png")
        check.equal(result.err .. result.status, "0", path)
        played = played + 1
      end
    end
  end
  assert(played >= 12, "the examples were not found")
end)

test("every link leads somewhere", function()
  for path, page in pairs(pages) do
    for link in page:gmatch("%]%(([^)#:]+)[#)]") do
      shell.must("ls " .. shell.quote(shell.project .. "/" .. path:match("^(.-)[^/]*$") .. link))
    end
  end
end)

test("the reference is what ./dev docs would write", function()
  for name, text in pairs(reference.pages(shell.project)) do
    assert(shell.read(shell.project .. "/docs/api/" .. name) == text, name .. " is out of date")
  end
end)

test("the man page has every option", function()
  local manual = shell.read(shell.project .. "/docs/runtime.1"):gsub("\\%-", "-")
  for option in shell.must(shell.quote(shell.runtime, "--help")):gmatch("%-%-%a[%a-]*") do
    check.contains(manual, option)
  end
end)

check.done()
