-- Holds the includes in src to the architecture that docs/architecture.md describes. Each rule is
-- also tried on a few made-up files that break it, to show that it can fail.
local check = require "check"
local includes = require "includes"
local shell = require "shell"

-- The folders and libraries that each folder may include, directly or through other headers. A
-- subfolder follows the rule of the folder that it is in.
local MAY_USE = {
  os = "",
  core = "os",
  physics = "os core",
  assets = "os core",
  tilemap = "os core assets",
  audio = "os core assets SDL",
  render = "os core assets SDL",
  platform = "os core SDL",
  script = "os core assets Lua",
  bindings = "os core physics assets tilemap audio render script Lua",
  sim = "os core physics assets tilemap audio render script bindings Lua",
  tools = "os core physics assets tilemap audio render platform script bindings sim Lua SDL",
  app = "os core physics assets tilemap audio render platform script bindings sim tools Lua SDL",
}

-- The headers of POSIX, Linux, Windows and Emscripten, without ".h". A name that ends in a slash
-- stands for a whole folder. <signal.h> and <threads.h> are standard C, but not on every system.
local SYSTEM_HEADERS = [[
  aio alloca arpa/ asm/ bits/ direct dirent dlfcn elf emscripten emscripten/ endian err execinfo
  fcntl fnmatch fontconfig/ ftw glob grp io langinfo libgen link linux/ mach/ malloc mqueue net/ netdb netinet/
  poll process pthread pwd sched semaphore shellapi shlobj signal spawn sys/ syscall syslog termios
  threads ucontext unistd utime windows winsock2 wordexp X11/
]]

local function lists(words, word)
  return (" " .. words:gsub("%s", " ") .. " "):find(" " .. word .. " ", 1, true) ~= nil
end

local function layer_of(path)
  return path:match("^([^/]+)/")
end

local function library_of(name)
  return name:match("^SDL")
    or (name:find("^lua") or name:find("^laux")) and "Lua"
end

-- Each rule takes the files, and a function to call with each fault that it finds.

local function layers_point_down(files, report)
  for _, file in ipairs(files) do
    local layer = layer_of(file.path)
    local allowed = layer .. " " .. assert(MAY_USE[layer], "no rule for src/" .. layer)
    for _, name in ipairs(file.own) do
      if not files[name] then report(file.path .. " must give the path from src of " .. name) end
    end
    for _, used in ipairs(includes.closure(files, file)) do
      if not lists(allowed, layer_of(used.path)) then
        report(file.path .. " may not use " .. used.path)
      end
      for _, name in ipairs(used.foreign) do
        local library = library_of(name)
        if library and not lists(allowed, library) then
          report(file.path .. " may not use " .. name)
        end
      end
    end
  end
end

local function modules_form_no_circle(files, report)
  local modules = includes.modules(files)
  for _, circle in ipairs(includes.circles(files, function(path) return modules[path] end)) do
    report(circle)
  end
end

-- Two headers of one module could still include each other.
local function files_form_no_circle(files, report)
  for _, circle in ipairs(includes.circles(files, function(path) return path end)) do
    report(circle)
  end
end

local function system_headers_stay_in_os(files, report)
  for _, file in ipairs(files) do
    if layer_of(file.path) ~= "os" then
      for _, used in ipairs(includes.closure(files, file)) do
        for _, name in ipairs(used.foreign) do
          if lists(SYSTEM_HEADERS, name:match("^[^/.]+/?")) then
            report(used.path .. " brings <" .. name .. "> outside src/os")
          end
        end
      end
    end
  end
end

-- A header of src/render is public if a file in another folder includes it, even indirectly.
local function render_hides_sdl(files, report)
  for _, file in ipairs(files) do
    if layer_of(file.path) ~= "render" then
      for _, used in ipairs(includes.closure(files, file)) do
        if layer_of(used.path) == "render" and used.code:find("%f[%w_]SDL") then
          report(used.path .. " is public, and exposes SDL")
        end
      end
    end
  end
end

local function faults(rule, files)
  local lines, seen = {}, {}
  rule(files, function(line)
    if not seen[line] then lines[#lines + 1] = line end
    seen[line] = true
  end)
  return table.concat(lines, "\n")
end

local function faults_in(rule, texts)
  local folder <close> = shell.folder(texts)
  return faults(rule, includes.read(folder.path))
end

local sources = includes.read(shell.project .. "/src")
assert(#sources > 50, "the sources were not found")

local function hold(rule)
  local found = faults(rule, sources)
  assert(found == "", "\n" .. found)
end

check.test("no file includes from a layer above its own", function()
  hold(layers_point_down)
  local found = faults_in(layers_point_down, {
    ["physics/deep/down/a.c"] = '#include "sim/b.h"\n#include "b.h"',
    ["sim/b.h"] = "#include <lua.h>",
  })
  check.contains(found, "physics/deep/down/a.c may not use sim/b.h")
  check.contains(found, "physics/deep/down/a.c may not use lua.h")
  check.contains(found, "must give the path from src of b.h")
end)

check.test("no headers include each other in a circle", function()
  hold(files_form_no_circle)
  local pair = { ["core/a.h"] = '#include "core/b.h"', ["core/b.h"] = '#include "core/a.h"' }
  check.contains(faults_in(files_form_no_circle, pair), "core/b.h includes core/a.h")
end)

check.test("no modules include each other in a circle", function()
  hold(modules_form_no_circle)
  local texts = {
    ["core/a.h"] = "int one(void);\nconst char *two(int x,\n    int y);",
    ["core/a.c"] = '#include "core/a.h"\nint one(void) {\n}',
    ["core/more.c"] = '#include "core/a.h"\n#include "core/b.h"\nconst char *two(int x) {\n}',
    ["core/b.h"] = "",
    ["core/b.c"] = '#include "core/b.h"',
  }
  check.equal(faults_in(modules_form_no_circle, texts), "")
  texts["core/b.c"] = '#include "core/a.h"'
  check.equal(
    faults_in(modules_form_no_circle, texts),
    "a circle: core/more.c includes core/b.h, core/b.c includes core/a.h"
  )
end)

check.test("only src/os includes the operating system's headers", function()
  hold(system_headers_stay_in_os)
  local found = faults_in(system_headers_stay_in_os, {
    ["core/a.c"] = '#include "os/b.h"\n#include <stdio.h>\n#include <sys/mman.h>',
    ["os/b.h"] = "#include <unistd.h>",
    ["os/b.c"] = "#include <fcntl.h>",
  })
  check.equal(
    found,
    "core/a.c brings <sys/mman.h> outside src/os\nos/b.h brings <unistd.h> outside src/os"
  )
end)

check.test("the public headers of src/render do not expose SDL", function()
  hold(render_hides_sdl)
  local found = faults_in(render_hides_sdl, {
    ["app/a.c"] = '#include "render/public.h"',
    ["render/public.h"] = '/* Draws with SDL. */\n#include "render/inner.h"',
    ["render/inner.h"] = "struct SDL_Renderer;",
    ["render/private.h"] = "#include <SDL.h>",
  })
  check.equal(found, "render/inner.h is public, and exposes SDL")
end)

check.done()
