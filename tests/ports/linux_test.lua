-- The Linux player, on systems that have next to nothing installed.
local check = require "check"
local display = require "display"
local shell = require "shell"
local test = check.test

local BUILD = os.getenv("BUILD")
local AS_ROOT = shell.must("id -u") == "0" and "" or "sudo "
local OLD_GLIBC = (os.getenv("PLAYER_DOWNLOADS") or BUILD .. "/cross")
  .. "/sysroots/x86_64-conda-linux-gnu/sysroot"

local GAME = [[
  rt.config{ title = "Bare", width = 200, height = 100 }
  local color = "#ff0000"
  function rt.update()
    if rt.input.pressed("g") then color = "#00ff00" end
    if rt.input.pressed("q") then rt.quit(7) end
  end
  function rt.draw()
    rt.gfx.clear(color)
    rt.gfx.text("█", 10, 10, { size = 60, color = "#0000ff" })
  end]]

local folder = shell.folder { ["game/main.lua"] = GAME }
assert(folder:run("pack", "game", "--for", "linux", "-o", "Game").status == 0)

local function inside(command)
  return shell.must("cd " .. shell.quote(folder.path) .. " && " .. command)
end

local function chroot(root, command)
  return ("cd %s && %senv %s HOME=/ timeout 60 /usr/sbin/chroot %s %s"):format(
    shell.quote(folder.path),
    AS_ROOT,
    display.variables,
    root,
    command
  )
end

local function check_screenshot(root)
  inside(AS_ROOT .. "cp Game " .. root)
  check.equal(shell.must(chroot(root, "/Game --headless --ticks 2 --screenshot /a.png")), "")
  local _, _, pixel = shell.png(folder.path .. "/" .. root .. "/a.png")
  check.equal(pixel(150, 50), "#ff0000")
  check.equal(pixel(30, 45), "#0000ff", "text shows with no font installed")
end

test("it links nothing but the C library, and carries its notices", function()
  local needed = inside("objdump -p Game | awk '/NEEDED/ { print $2 }' | LC_ALL=C sort | xargs")
  check.equal(needed, "libc.so.6 libdl.so.2 libm.so.6 libpthread.so.0 librt.so.1")
  local notices = inside("./Game --notices")
  for name in ("SDL Lua FreeType HarfBuzz ICU DejaVu libzip Vorbis musl"):gmatch("%S+") do
    check.contains(notices, "=\n" .. name)
  end
end)

test("it plays on a system that has only glibc 2.17", function()
  inside(("mkdir old && cp -aL %s/lib64 old/"):format(shell.quote(OLD_GLIBC)))
  check.contains(shell.must(chroot("old", "/lib64/libc.so.6")), "version 2.17")
  check_screenshot("old")
end)

test("it plays on a minimal Debian, and in a window once that has libX11", function()
  local mirror = os.getenv("DEBIAN_MIRROR")
    or shell.must("apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -1")
  -- With --foreign it stops once the essential packages are unpacked.
  inside(
    AS_ROOT
      .. "/usr/sbin/debootstrap --foreign --variant=minbase --include=libx11-6,libxext6 "
      .. shell.quote("bookworm", "debian", mirror)
  )
  check.equal(inside("find debian -name 'libX11*.so*' -o -name '*.ttf'"), "")
  check_screenshot("debian")
  local said, status = shell.capture(chroot("debian", "/Game 2>&1"))
  check.contains(said, "there is no display")
  check.equal(status, 1)

  local libraries = "debian/var/cache/apt/archives/lib{x11,xext,xcb,xau,xdmcp,bsd,md}*.deb"
  inside(
    AS_ROOT
      .. shell.quote("bash", "-c", "for deb in " .. libraries .. "; do dpkg -x $deb debian; done")
  )
  local pipe = assert(io.popen(chroot("debian", "/Game 2>&1")))
  local game = { window = display.xdotool("search --sync --onlyvisible --name Bare") }
  display.xdotool("windowfocus --sync " .. game.window)
  display.await_pixels(game, 150, 50, "#ff0000", 30, 45, "#0000ff")
  display.xdotool("key g")
  display.await_pixels(game, 150, 50, "#00ff00")
  display.xdotool("keydown q sleep 0.2 keyup q")
  pipe:read("a")
  check.equal(select(3, pipe:close()), 7)
end)

test("every game plays from its pack, in a window", function()
  local games = shell.must("ls " .. shell.quote(shell.project .. "/games"))
  for name in games:gmatch("[^\n]+") do
    local path = shell.project .. "/games/" .. name
    check.equal(folder:run("pack", path, "--for", "linux", "-o", "Each").status, 0, name)
    local play = "env %s timeout 60 ./Each --ticks 10 --save-dir saves --eval rt.tick 2>/dev/null"
    check.equal(inside(play:format(display.variables .. " SDL_AUDIODRIVER=dummy")), "10", name)
  end
end)

inside(AS_ROOT .. "rm -rf --one-file-system old debian")
folder:__close()
display.close()
check.done()
