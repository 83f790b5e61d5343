-- What `runtime pack` takes and leaves, and names that are spelt wrongly.
local check = require "check"
local shell = require "shell"
local test = check.test

-- Returns what pack said, and the names of the files that it listed as packed.
local function pack(folder, game, ...)
  local result = folder:run("pack", game, "-o", "out/a.zip", ...)
  local names = {}
  for line in result.err:gmatch("[^\n]+") do
    names[#names + 1] = line:match("^(.*): packed, %d+ bytes$")
  end
  return result, table.concat(names, " ")
end

local function play(folder, game, ...)
  return folder:run(game, "--headless", "--ticks", "0", ...)
end

test("secrets and clutter are left out, and each is listed with its reason", function()
  local left = {
    ["secrets.env"] = "a file of keys or passwords",
    ["art/Deploy.PEM"] = "a file of keys or passwords",
    [".env"] = "hidden",
    ["main.lua~"] = "an editor's backup",
    ["#main.lua#"] = "an editor's backup",
    ["screenshot-3.png"] = "a screenshot",
    ["design.pdf"] = "a document",
    ["art/hero.psd"] = "an art or music program's own file",
  }
  local files = { ["g/main.lua"] = "", ["g/secrets.lua"] = "", ["g/level.dat"] = "", ["g/node_modules/a/b.js"] = "" }
  files["g/deploy"] = "-----BEGIN OPENSSH PRIVATE KEY-----\n"
  for name in pairs(left) do
    files["g/" .. name] = "private"
  end
  local folder <close> = shell.folder(files)
  local result, packed = pack(folder, "g")
  check.equal(packed .. result.status, "level.dat main.lua secrets.lua0")
  left.deploy, left["node_modules/"] = "a private key", "another tool's folder"
  for name, reason in pairs(left) do
    check.contains(result.err, name .. ": left out: it is " .. reason .. "\n")
  end
  check.lacks(result.err, "warning")
  local inside = "table.concat(rt.fs.list(), ' '), #rt.fs.list('art'), (pcall(rt.fs.read, '.env'))"
  check.equal(play(folder, "out/a.zip", "--eval", inside).out, "art level.dat main.lua secrets.lua\t0\tfalse\n")
end)

test("the listing is never cut short", function()
  local files = { ["g/main.lua"] = "" }
  for i = 1, 200 do
    files["g/level-" .. i .. ".txt"] = ""
  end
  local folder <close> = shell.folder(files)
  check.equal(select(2, select(2, pack(folder, "g")):gsub("%S+", "")), 201)
end)

test("every .gitignore of the repository counts, and .packignore has the last word", function()
  local folder <close> = shell.folder {
    [".gitignore"] = "*.txt\n", -- It is outside the repository.
    ["repo/.git/HEAD"] = "",
    ["repo/.gitignore"] = "\xef\xbb\xbf*.raw\r\n/g/notes\r\nmade/\r\nmain.lua\r\n",
    ["repo/g/.packignore"] = "!/made\n!.level\n!a.key\nb.txt\n",
    ["repo/g/art/.gitignore"] = "!keep.raw\n/c.txt\n",
    ["repo/g/main.lua"] = "rt.fs.read('.level')",
    ["repo/g/.level"] = "",
    ["repo/g/a.key"] = "",
    ["repo/g/a.raw"] = "",
    ["repo/g/b.txt"] = "",
    ["repo/g/c.txt"] = "",
    ["repo/g/notes"] = "",
    ["repo/g/art/c.txt"] = "",
    ["repo/g/art/keep.raw"] = "",
    ["repo/g/made/atlas.txt"] = "",
  }
  local result, packed = pack(folder, "repo/g")
  check.equal(packed, ".level a.key art/keep.raw c.txt made/atlas.txt main.lua")
  check.contains(result.err, "art/c.txt: left out: it is ignored by art/.gitignore:2\n")
  check.contains(result.err, "b.txt: left out: it is ignored by .packignore:4\n")
  check.equal(result.status, 0)
end)

test("a lone script takes assets and what it names, not all that lies beside it", function()
  local folder <close> = shell.folder {
    ["d/jump.lua"] = "function rt.update() rt.fs.read('rules.pdf') rt.fs.read(rt.tick .. '.level') end",
    ["d/hero.png"] = "",
    ["d/1.level"] = "",
    ["d/rules.pdf"] = "",
    ["d/taxes.pdf"] = "",
    ["d/passwords.csv"] = "",
  }
  check.equal(select(2, pack(folder, "d/jump.lua")), "1.level hero.png jump.lua rules.pdf")
end)

test("pack fails or warns if the game needs what it left", function()
  local function try(source)
    local folder <close> = shell.folder {
      ["g/main.lua"] = source,
      ["g/.gitignore"] = "made/\n*.lvl\nsettings.lua\n",
      ["g/made/a.txt"] = "",
      ["g/1.lvl"] = "",
      ["g/settings.lua"] = "",
      ["g/api.key"] = "",
    }
    return (pack(folder, "g"))
  end
  local result = try "rt.fs.read('ma' .. 'de/a.txt')"
  check.contains(
    result.err,
    "made: warning: the game seems to need it, but it is left out: it is ignored by .gitignore:1. "
      .. "To pack it, add the line '!/made' to .packignore\n"
  )
  check.equal(result.status, 1)
  for name, code in pairs {
    made = "rt.fs.read('made/a.txt')",
    ["1.lvl"] = "rt.fs.read(('%d.lvl'):format(1))",
    ["settings.lua"] = "require 'settings'",
    ["api.key"] = "rt.fs.read('api.key')",
  } do
    result = try("function rt.update() " .. code .. " end")
    check.contains(result.err, name .. ": warning: main.lua seems to need it")
    check.equal(select(2, result.err:gsub("warning", "")) .. result.status, "10", code)
  end
end)

test("the limit on memory travels with the pack", function()
  local folder <close> = shell.folder { ["g/main.lua"] = "function rt.update() print(#('x'):rep(2e7)) end" }
  pack(folder, "g", "--memory", "16")
  check.contains(folder:run("out/a.zip", "--headless", "--ticks", "1").err, "out of memory")
  check.equal(folder:run("out/a.zip", "--headless", "--ticks", "1", "--memory", "99").out, "20000000\n")
end)

local SLOW = " local start = os.clock() repeat until os.clock() > start + 0.4 print('loaded')"

test("rt.config sets the limits, and the command line overrules it", function()
  local function outcome(source, ...)
    local result = shell.headless(source, "--ticks", "1", ...)
    return result.err:match("stopped after %S+") or result.err:match("out of memory") or result.err .. result.out
  end
  check.equal(outcome("rt.config{ watchdog = 0.1 }" .. SLOW), "stopped after 0.1")
  check.equal(outcome("rt.config{ watchdog = 0.1 } function rt.update()" .. SLOW .. " end"), "stopped after 0.1")
  check.equal(outcome("rt.config{ watchdog = 0.1 }" .. SLOW, "--watchdog", "9"), "loaded\n")
  local greedy = "rt.config{ memory = 16 } function rt.update() print(#('x'):rep(2e7)) end"
  check.equal(outcome(greedy), "out of memory")
  check.equal(outcome(greedy, "--memory", "99"), "20000000\n")
  check.equal(outcome("rt.config{ memory = 16 } rt.config{ memory = 300 } print(#('x'):rep(9e7))"), "90000000\n")
  check.contains(outcome("rt.config{ memory = 4096 }"), "'memory' must be")
end)

test("a player's game is never stopped for being slow, but pack's own trial is", function()
  local folder <close> = shell.folder { ["g/main.lua"] = "rt.config{ watchdog = 0.1 }" .. SLOW }
  check.contains(pack(folder, "g").err, "stopped after 0.1 s")
  check.equal(pack(folder, "g", "--watchdog", "10").status, 0)
  check.equal(play(folder, "out/a.zip").out, "loaded\n")
  check.contains(play(folder, "out/a.zip", "--watchdog", "0.1").err, "stopped after 0.1 s")
end)

test("a zip that holds no game is an error", function()
  local files = { ["a.zip"] = "", ["b.zip"] = "PK\5\6" .. ("\0"):rep(18), ["c.ZIP"] = "<html>" }
  local folder <close> = shell.folder(files)
  for name, message in pairs {
    ["a.zip"] = "it is empty, and so holds no game",
    ["b.zip"] = "it has no main.lua at its top",
    ["c.ZIP"] = "it is not a zip file",
  } do
    local result = play(folder, name)
    check.equal(result.err .. result.status, name .. ": " .. message .. "\n1")
  end
end)

test("a name that another system would accept gets the same message from a folder and a pack", function()
  local folder <close> = shell.folder { ["g/main.lua"] = "", ["g/art/Été.png"] = "" }
  pack(folder, "g")
  for code, difference in pairs {
    [ [[rt.gfx.image("art/été.png")]] ] = "'art/Été.png': letter case matters",
    [ [[rt.gfx.image("Art\\Été.png")]] ] = "'art/Été.png': a path has '/' between its parts",
    [ [[rt.fs.read("art/E\u{301}te\u{301}.png")]] ] = "'art/Été.png': it looks the same, but its accents",
    [ [[rt.fs.list("ART")]] ] = "'art': letter case matters",
    [ [[require "Main"]] ] = "'main.lua': letter case matters",
  } do
    local from_folder = play(folder, "g", "--eval", code).err
    check.contains(from_folder, "but there is " .. difference)
    check.equal(play(folder, "out/a.zip", "--eval", code).err, from_folder)
  end
end)

test("a main script with a capital is named", function()
  local folder <close> = shell.folder { ["g/Main.lua"] = "" }
  for _, game in ipairs { "g", "g/main.lua" } do
    check.contains(play(folder, game).err, "g/main.lua: there is no such file, but there is 'Main.lua'")
  end
end)

check.done()
