-- The packages carry the players, so that an installed runtime packs for every system.
local check = require "check"
local shell = require "shell"
local test = check.test

local PACKAGES = shell.quote(os.getenv("BUILD") .. "/packages")
local OUTPUTS =
  { web = "a.zip", windows = "a.exe", linux = "a", ["linux-arm64"] = "a-arm64" }

local function check_package(unpack, prefix)
  local folder <close> = shell.folder { ["game/main.lua"] = "print('hello')" }
  local function inside(command)
    return shell.must("cd " .. shell.quote(folder.path) .. " && " .. command)
  end
  inside(unpack)
  for system, output in pairs(OUTPUTS) do
    -- With no PATH it can find no compiler, nor any other program.
    inside(("PATH= %s/bin/runtime pack game --for %s -o %s"):format(prefix, system, output))
    check.equal(folder:run(output, "--headless", "--ticks", "0").out, "hello\n", system)
  end
  check.equal(inside("./a --headless --ticks 0"), "hello")
end

test("the .deb", function()
  check_package("dpkg-deb -x " .. PACKAGES .. "/runtime_*.deb deb", "deb/usr")
end)

test("the .tar.gz", function()
  check_package(
    "mkdir tar && tar -xzf " .. PACKAGES .. "/runtime-*.tar.gz -C tar --strip-components 1",
    "tar"
  )
end)

test("the .zip for Windows", function()
  local wine = require "wine"
  local folder <close> = shell.folder { ["game/main.lua"] = "print('hello')" }
  local here = "cd " .. shell.quote(folder.path) .. " && "
  shell.must(here .. "unzip -q " .. PACKAGES .. "/runtime-*-Windows.zip && mv runtime-* tree")
  for system, output in pairs(OUTPUTS) do
    shell.must(
      wine.command(folder, "tree/bin/runtime.exe", "pack", "game", "--for", system, "-o", output)
    )
    check.equal(folder:run(output, "--headless", "--ticks", "0").out, "hello\n", system)
  end
  wine.close()
end)

check.done()
