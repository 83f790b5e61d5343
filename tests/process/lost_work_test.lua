-- No file that the runtime writes may destroy one of the user's, whatever goes wrong.
local check = require "check"
local live = require "live"
local png = require "png"
local shell = require "shell"
local test = check.test

local KEYS = "# typed by hand\n2 press d\n90 release d\n100 end\n"

local function names_in(folder)
  local listed = shell.must("cd " .. shell.quote(folder.path) .. " && LC_ALL=C ls -A")
  return (listed:gsub("%.stderr\n", ""):gsub("\n", " "))
end

local function renew(folder, ...)
  return folder:run("main.lua", "--headless", "--replay", "keys", "--record", "./keys", ...)
end

test("a replay that is being renewed stays until the new one is whole", function()
  for source, cause in pairs {
    ["x = = 1"] = "no tick was played",
    ["function rt.update() assert(rt.tick < 50) end"] = "it stopped at tick 50 of 100",
    ["function rt.update() if rt.tick == 7 then rt.quit() end end"] = "it stopped at tick 7 of 100",
  } do
    local folder <close> = shell.folder { ["main.lua"] = source, keys = KEYS }
    local result = renew(folder)
    check.contains(result.err, "keys: it is left as it was, since the new recording is not whole: " .. cause)
    check.equal(result.status, 1, source)
    check.equal(shell.read(folder.path .. "/keys"), KEYS)
    check.equal(names_in(folder), "keys main.lua")
  end
end)

test("a whole renewal replaces the replay, through a link", function()
  local folder <close> = shell.folder { ["main.lua"] = "", real = KEYS }
  shell.must("ln -s real " .. shell.quote(folder.path .. "/keys"))
  local result = renew(folder)
  check.equal(result.err .. result.status, "0")
  local renewed = shell.read(folder.path .. "/real")
  check.contains(renewed, "\n90 release d\n")
  check.contains(renewed, "\n100 check ")
  check.equal(names_in(folder), "keys main.lua real")
end)

test("a kill or a closed window leaves the old replay, and what was recorded beside it", function()
  local long = "2 press d\n100000 end\n"
  local files = { ["main.lua"] = "--> 1", keys = long }
  local closed <close> = live.start(files, { arguments = { "--replay", "keys", "--record", "keys" } })
  check.equal(closed:stop(), 1)
  check.equal(shell.read(closed:path("keys")), long)

  local killed <close> = live.start(files, { arguments = { "--record", "keys" } })
  os.execute("pkill -9 -P " .. killed.pid)
  killed.pipe:close()
  killed.pipe = nil
  check.equal(shell.read(killed:path("keys")), long)
  check.contains(shell.read(killed:path("keys.partial")), "\nseed ")
  check.equal(killed.folder:run("main.lua", "--headless", "--ticks", "1", "--record", "keys").status, 0)
  check.equal(names_in(killed.folder), "keys main.lua")
end)

test("a game that does not load leaves an earlier recording", function()
  local folder <close> = shell.folder { ["main.lua"] = "x = = 1", ["bug.replay"] = KEYS }
  check.equal(folder:run("main.lua", "--headless", "--record", "bug.replay").status, 1)
  check.equal(shell.read(folder.path .. "/bug.replay"), KEYS)
end)

test("--screenshot and --record refuse a file of another kind, before the game runs", function()
  local files = { ["main.lua"] = "print(1)", ["empty.lua"] = "", ["notes.md"] = "# Ideas\n", ["a.png"] = "GIF89a" }
  local folder <close> = shell.folder(files)
  for name, text in pairs(files) do
    for flag, kind in pairs { ["--screenshot"] = "PNG", ["--record"] = "replay" } do
      local result = folder:run("main.lua", "--headless", "--ticks", "1", flag, name)
      check.equal(result.err, name .. ": it exists and is not a " .. kind .. ", so it is left as it is\n")
      check.equal(result.out .. result.status, "1")
      check.equal(shell.read(folder.path .. "/" .. name), text)
    end
  end
end)

test("--screenshot replaces an old picture, but not the game's own art or the recording", function()
  local art = png.of("g", 8)
  local folder <close> =
    shell.folder { ["main.lua"] = "rt.gfx.image('art.png')", ["art.png"] = art, ["old.png"] = art, empty = "" }
  local function shoot(...)
    return folder:run("main.lua", "--headless", "--ticks", "1", "--screenshot", ...)
  end
  for _, name in ipairs { "old.png", "empty" } do
    check.equal(shoot(name).status, 0)
    check.equal(shell.png(folder.path .. "/" .. name), 800)
  end
  check.equal(shoot("/dev/stdout").out:sub(1, 4), "\x89PNG")
  check.contains(shoot("./art.png").err, "art.png: it is one of the game's own images")
  check.equal(shell.read(folder.path .. "/art.png"), art)
  check.contains(shoot("both", "--record", "both").err, "both: it is also the recording")
  check.contains(shell.read(folder.path .. "/both"), "1 end\n")
end)

test("a screenshot that does not fit on the disk leaves the old one", function()
  local old = png.of("g", 8)
  local folder <close> = shell.folder { ["main.lua"] = "", ["old.png"] = old }
  folder.environment = [[sh -c 'trap "" XFSZ; ulimit -f 1; exec "$@"' -]]
  local result = folder:run("main.lua", "--headless", "--ticks", "1", "--screenshot", "old.png")
  check.equal(result.err .. result.status, "old.png: File too large\n1")
  check.equal(shell.read(folder.path .. "/old.png"), old)
  check.equal(names_in(folder), "main.lua old.png")
end)

test("an empty replay is played under a note", function()
  local result = shell.headless({ ["main.lua"] = "", keys = "" }, "--replay", "keys")
  check.equal(result.err .. result.status, "keys: it holds no ticks, so there is no input to play\n0")
end)

check.done()
