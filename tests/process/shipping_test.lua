-- From install to a shipped game: the packages, `runtime new` and `runtime pack`.
local check = require "check"
local live = require "live"
local png = require "png"
local shell = require "shell"
local test = check.test

local BUILD = shell.runtime:match("^(.*)/")

local function inside(folder, command)
  return shell.must("cd " .. shell.quote(folder.path) .. " && " .. command)
end

-- Runs another executable than the one that was built.
local function run(folder, program, ...)
  local built = shell.runtime
  shell.runtime = program
  local result = folder:run(...)
  shell.runtime = built
  return result
end

local function check_prefix(folder, prefix)
  local welcome = run(folder, prefix .. "/bin/runtime")
  local example = prefix .. "/share/runtime/examples/walls.lua"
  check.contains(welcome.err, "runtime new")
  check.contains(welcome.err, folder.path .. "/" .. example)
  shell.write(folder.path .. "/keys", "1 press s\n10 end")
  check.equal(
    run(
      folder,
      prefix .. "/bin/runtime",
      example,
      "--headless",
      "--replay",
      "keys",
      "--eval",
      "player.y"
    ).out,
    "120.0\n"
  )
  inside(
    folder,
    ("cd %s/share && ls man/man1/runtime.1* doc/runtime/docs/api/gfx.md"):format(
      shell.quote(prefix)
    )
  )
end

test("an installed tree can be moved", function()
  local folder <close> = shell.folder {}
  inside(
    folder,
    "cmake --install " .. shell.quote(BUILD) .. ' --prefix "$PWD/first" && mv first "moved 游戏"'
  )
  check_prefix(folder, "moved 游戏")
end)

test("the .tar.gz and the .deb play, and the .deb names what it needs", function()
  local folder <close> = shell.folder {}
  inside(folder, "cpack -B . --config " .. shell.quote(BUILD .. "/CPackConfig.cmake"))
  inside(folder, "mkdir tar && tar -xzf runtime-*.tar.gz -C tar --strip-components 1")
  check_prefix(folder, "tar")
  local has_dpkg = select(2, shell.capture("command -v dpkg")) == 0
  check.equal(inside(folder, "ls"):find("%.deb") ~= nil, has_dpkg, "a .deb is made where dpkg is")
  if not has_dpkg then return print("This system has no dpkg, and so no .deb to test.") end
  inside(folder, "dpkg-deb -x runtime_*.deb deb")
  check_prefix(folder, "deb/usr")
  local needs = inside(folder, "dpkg-deb -f runtime_*.deb Depends")
  for package in
    ("liblua5.4 libsdl2-2.0 libpng16 libharfbuzz libzip libicu"):gmatch("%S+")
  do
    check.contains(needs, package)
  end
end)

test("new makes a game that passes its own test, which can fail", function()
  local folder <close> = shell.folder {}
  check.equal(folder:run("new", "a/my game").status, 0)
  local command = "RUNTIME=" .. shell.quote(shell.runtime) .. " 'a/my game/test.sh'"
  check.equal(inside(folder, command), "passed")
  check.equal(
    shell.read(folder.path .. "/a/my game/.annotations/gfx.lua"),
    shell.read(shell.project .. "/lua/meta/gfx.lua")
  )
  check.contains(shell.read(folder.path .. "/a/my game/.luarc.json"), '".annotations"')
  check.contains(
    inside(folder, "sed -i s/240/100/ 'a/my game/main.lua' && ! " .. command),
    "assertion failed"
  )
end)

test("new never overwrites, and then writes nothing", function()
  local folder <close> = shell.folder { ["a/test.sh"] = "mine", b = "a file" }
  local result = folder:run("new", "a")
  check.equal(
    result.err .. result.status,
    "a/test.sh: it exists already, so nothing was written\n1"
  )
  check.equal(inside(folder, "ls -A a && cat a/test.sh"), "test.sh\nmine")
  check.contains(folder:run("new", "b").err, "Not a directory")
end)

local GAME = {
  ["jump/main.lua"] = [[
    local lib, image = require "lib.数学", rt.gfx.image("art/a.png")
    print(lib, table.concat(rt.fs.list(), " "), #rt.fs.list("empty"), rt.fs.list("art")[1], rt.args[1])
    print(select(2, pcall(rt.fs.read, "Art/A.png")):match("there is 'art/a.png'"), (pcall(rt.fs.read, "../secret")))
    function rt.update() if rt.input.pressed("a") then rt.save.write("n", rt.tick) end end
    function rt.draw() image:draw(0, 0) end]],
  ["jump/lib/数学.lua"] = "return 'library'",
  ["jump/art/a.png"] = png.of("g", 8),
  ["jump/.git/config"] = "hidden",
  secret = "outside",
  keys = "3 press a\n70 end",
}
local SAYS = "library\tart empty lib main.lua\t0\ta.png\tAnn\nthere is 'art/a.png'\tfalse\n"

local function packed()
  local folder = shell.folder(GAME)
  inside(folder, "mkdir jump/empty && ln -s ../secret jump/leak && ln -s .. jump/art/loop")
  return folder
end

test("a packed game needs none of its files, as an executable or as a zip", function()
  local folder <close> = packed()
  check.contains(
    folder:run("pack", "jump", "-o", "jump/game.zip").err,
    "leak: left out: it is a link that leaves"
  )
  check.contains(
    folder:run("pack", "jump", "-o", "jump/game").err,
    "game.zip: left out: it is a packed game"
  )
  local first = shell.read(folder.path .. "/jump/game.zip")
  check.contains(
    folder:run("pack", "jump", "-o", "jump/game.zip").err,
    "Packed 3 files into jump/game.zip\n"
  )
  assert(shell.read(folder.path .. "/jump/game.zip") == first, "packing again gave other bytes")
  check.lacks(first, ".git")
  inside(folder, "mv jump/game renamed && mv jump/game.zip . && rm -r jump")

  local result = run(
    folder,
    "./renamed",
    "--headless",
    "--replay",
    "keys",
    "--record",
    "a.replay",
    "--screenshot",
    "a.png",
    "--",
    "Ann"
  )
  check.equal(result.err .. result.out, SAYS)
  check.equal(select(3, shell.png(folder.path .. "/a.png"))(4, 4), "#00ff00")
  for _, game in ipairs { "game.zip", "renamed" } do
    result = folder:run(game, "--headless", "--replay", "a.replay", "--eval", "rt.save.read('n')")
    check.equal(result.err .. result.out, SAYS .. "3\n", game)
  end
  check.contains(run(folder, "./renamed", "--help").out, "Usage: ./renamed [options]")
  check.equal(run(folder, "./renamed", "new", "x").status, 2)
end)

test("a packed game keeps the saves that it had as a folder", function()
  local folder <close> = shell.folder {
    ["jump/main.lua"] = "rt.save.write('n', (rt.save.read('n') or 0) + 1) print(rt.save.read('n'))",
  }
  folder.environment = "SDL_VIDEODRIVER=dummy XDG_DATA_HOME=" .. shell.quote(folder.path .. "/data")
  folder:run("jump", "--ticks", "1")
  check.equal(folder:run("pack", "jump", "-o", "dist/other").out, "")
  check.equal(run(folder, "dist/other", "--ticks", "1").out, "2\n")
end)

test("the sample of version 1 plays", function()
  local folder <close> = shell.folder {}
  local result = folder:run(
    shell.project .. "/tests/data/version1.zip",
    "--headless",
    "--ticks",
    "1",
    "--",
    "Ann"
  )
  check.equal(result.err .. result.out, SAYS)
end)

test("pack refuses a game that does not load from the pack, and loses no file", function()
  local folder <close> =
    shell.folder { ["good.lua"] = "", ["bad.lua"] = "rt.fs.read('.level')", [".level"] = "x" }
  folder:run("pack", "good.lua", "-o", "out.zip")
  local before = shell.read(folder.path .. "/out.zip")
  for message, arguments in pairs {
    ["bad.lua: it does not load when packed"] = { "bad.lua", "-o", "out.zip" },
    ["bad.lua: it exists and is not a packed game"] = { "good.lua", "-o", "bad.lua" },
    ["good.lua/out: Not a directory"] = { "good.lua", "-o", "good.lua/out" },
    ["out.zip: it is packed already"] = { "out.zip", "-o", "again" },
  } do
    local result = folder:run("pack", table.unpack(arguments))
    check.contains(result.err, message)
    check.equal(result.status, 1)
  end
  assert(shell.read(folder.path .. "/out.zip") == before)
  check.equal(inside(folder, "LC_ALL=C ls -A"), ".level\n.stderr\nbad.lua\ngood.lua\nout.zip")
end)

-- A zip of one file, not compressed, as any other tool might make.
local function zip_of(name, text)
  local shared =
    string.pack("<I2I2I2I4I4I4I4I2I2", 20, 0, 0, 0x210000, png.crc(text), #text, #text, #name, 0)
  local file = "PK\3\4" .. shared .. name .. text
  local directory = "PK\1\2\20\0" .. shared .. ("\0"):rep(14) .. name
  return file
    .. directory
    .. "PK\5\6"
    .. string.pack("<I4I2I2I4I4I2", 0, 1, 1, #directory, #file, 0)
end

test("a pack that is cut short, damaged, newer or no game says so", function()
  local folder <close> =
    shell.folder { ["game/main.lua"] = "print(1)", ["plain.zip"] = zip_of("main.lua", "print(2)") }
  check.equal(folder:run("plain.zip", "--headless", "--ticks", "0").out, "2\n")
  folder:run("pack", "game", "-o", "whole")
  for message, bytes in pairs {
    ["it is cut short"] = shell.read(folder.path .. "/whole"):sub(1, -9),
    ["it is cut short or damaged"] = zip_of("main.lua", "print(2)"):sub(1, -30),
    ["it is damaged in the pack"] = shell.replace(zip_of("main.lua", "print(2)"), "(2)", "(3)"),
    ["it is a version 2 pack"] = zip_of(".runtime-pack", "version 2\n"),
    ["its .runtime-pack is damaged"] = zip_of(
      ".runtime-pack",
      "version 1\nmain a.lua\nname ../x\n"
    ),
    ["it has no main.lua at its top"] = zip_of("game/main.lua", ""),
    ["it is a program that holds no game"] = shell.read(shell.runtime),
  } do
    shell.write(folder.path .. "/bad", bytes)
    local result = folder:run("bad", "--headless", "--ticks", "0")
    check.contains(result.err, message)
    check.equal(result.status, 1)
  end
end)

test("a packed game stops on a plain screen at an error", function()
  local game <close> =
    live.launch("function rt.draw() rt.gfx.clear('#fff') assert(rt.tick < 3, 'oh no') end", {
      prepare = shell.quote(shell.runtime, "pack", "main.lua", "-o", "a.zip") .. " 2>/dev/null",
      game = "a.zip",
      arguments = { "--screenshot", "end.png" },
    })
  game:await("oh no")
  check.equal(game:stop(), 1)
  check.equal(select(3, shell.png(game:path("end.png")))(400, 300), "#0f172a")
end)

check.done()
