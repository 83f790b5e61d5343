local check = require "check"
local live = require "live"
local shell = require "shell"
local test = check.test

-- Runs `source` with its saves in the folder's `saves`.
local function play(folder, source, ...)
  shell.write(folder.path .. "/main.lua", source)
  return folder:run("main.lua", "--headless", "--ticks", "0", "--save-dir", "saves", ...)
end

local function listing(folder, path)
  return (shell.must("cd " .. shell.quote(folder.path) .. " && ls -A " .. path):gsub("\n", " "))
end

local SAMPLE = [[
  local bytes = {} for i = 0, 255 do bytes[i + 1] = string.char(i) end
  local sample = { 0.1 + 0.2, math.mininteger, math.maxinteger, 1 / 0, -1 / 0, -0.0, 3.0, 2^63, 5e-324, "",
    table.concat(bytes), '\\x41', [true] = false, [0.5] = { { {} }, ["名字"] = "}" }, nan = 0 / 0 }
  local function same(a, b)
    if type(a) ~= "table" or type(b) ~= "table" then return ("%q"):format(a) == ("%q"):format(b) end
    for key in pairs(b) do if a[key] == nil then return false end end
    for key, value in pairs(a) do if not same(value, b[key]) then return false end end
    return true
  end
]]

test("a save reads back exactly in another process, and so does the sample of version 1", function()
  local folder <close> =
    shell.folder { ["saves/old.save"] = shell.read(shell.project .. "/tests/data/version1.save") }
  check.equal(
    play(folder, SAMPLE .. "rt.save.write('new', sample) rt.save.write('no', false)").err,
    ""
  )
  local read =
    "local read = rt.save.read print(same(sample, read('new')), same(sample, read('old')), read('no'), read('x'))"
  check.equal(play(folder, SAMPLE .. read).out, "true\ttrue\tfalse\tnil\n")
  check.equal(
    play(folder, "rt.save.delete('new') rt.save.delete('never') print(rt.save.read('new'))").out,
    "nil\n"
  )
  check.equal(listing(folder, "saves"), "no.save old.save")
end)

test("a save that Windows had to give another file name is read, listed and replaced", function()
  local folder <close> = shell.folder {}
  play(folder, "rt.save.write('12:30', 'noon')")
  local escaped = ("%%%08x-12%%3A30"):format(require("png").crc("12:30"))
  assert(os.rename(folder.path .. "/saves/12:30.save", folder.path .. "/saves/" .. escaped .. ".save"))
  local show = "for _, name in ipairs(rt.save.list()) do print(name, rt.save.read(name)) end"
  check.equal(play(folder, show .. " rt.save.write('12:30', 'late')").out, "12:30\tnoon\n")
  check.equal(listing(folder, "saves"), escaped .. ".save")
  play(folder, ("rt.save.write(%q, 'other')"):format(escaped))
  check.equal(play(folder, show).out, escaped .. "\tother\n12:30\tlate\n")
end)

test("what cannot be saved is an error that says where it is, and leaves the old save", function()
  local folder <close> = shell.folder {}
  play(folder, "rt.save.write('a', 1)")
  for value, message in pairs {
    ["{ a = { 1, print } }"] = "value.a[2] is a function, which cannot be saved",
    ["(function() local t = {} t.me = { t } return t end)()"] = "value.me[1] is a table that it is itself inside",
    ["{ [{}] = 1 }"] = "value has a table as a key",
    ["{ w = rt.physics.world() }"] = "value.w is a world",
    ["(function() local t for _ = 1, 2000 do t = { t } end return t end)()"] = "the value is more than 1000 tables deep",
    ["nil"] = "the value is nil",
  } do
    local result = play(folder, "rt.save.write('a', " .. value .. ")")
    check.contains(result.err, "main.lua:1: rt.save.write: " .. message)
    check.equal(result.status, 1)
  end
  check.equal(play(folder, "print(rt.save.read('a'))").out, "1\n")
end)

test("a name or id that could leave the folder is refused", function()
  local folder <close> = shell.folder {}
  for _, name in ipairs { "'../x'", "'/x'", "'a/b'", "''", "'..'", "'a\\0b'", "7" } do
    check.contains(play(folder, "rt.save.write(" .. name .. ", 1)").err, "'name' must be a name")
    check.contains(play(folder, "rt.config{ id = " .. name .. " }").err, "'id' must be a name")
  end
  check.contains(
    play(folder, "rt.save.read('a')\nrt.config{ id = 'b' }").err,
    "main.lua:2: rt.config: 'id' names the saves"
  )
  check.equal(listing(folder, "."), ".stderr main.lua")
end)

test("a damaged or newer save is reported, and is kept even when the game writes again", function()
  local folder <close> = shell.folder {}
  local path = folder.path .. "/saves/a.save"
  play(folder, "rt.save.write('a', { best = 12 })")
  local good = shell.read(path)
  for number, case in ipairs {
    { shell.replace(good, " 12\n", " 13\n"), "does not match its checksum" },
    { good:sub(1, -3), "does not match its checksum" },
    { "", "it is damaged, or is not a save" },
    { "return os.exit(0)\n", "it is damaged, or is not a save" },
    { shell.replace(good, "save 1", "save 2"), "it is a version 2 save" },
  } do
    shell.write(path, case[1])
    local result = play(folder, "rt.save.read('a')")
    check.contains(result.err, "main.lua:1: rt.save.read: saves/a.save: ")
    check.contains(result.err, case[2])
    check.equal(result.status .. shell.read(path), 1 .. case[1])
    check.contains(
      play(folder, "rt.save.write('a', 1)").err,
      "it is kept as saves/a.save.kept-" .. number
    )
    check.equal(shell.read(path .. ".kept-" .. number), case[1])
  end
end)

test("a full disk is an error, and leaves the old save", function()
  local folder <close> = shell.folder {}
  play(folder, "rt.save.write('a', 'old')")
  folder.environment = [[sh -c 'trap "" XFSZ; ulimit -f 8; exec "$@"' -]]
  local result =
    play(folder, "print(pcall(rt.save.write, 'a', ('x'):rep(1e5))) print(rt.save.read('a'))")
  check.contains(result.out, "saves/a.save: File too large\nold\n")
  folder.environment = nil
  check.equal(
    play(folder, "print(rt.save.read('a'))").out .. listing(folder, "saves"),
    "old\na.save"
  )
end)

test("a game that is killed while it saves leaves a whole save", function()
  local folder <close> = shell.folder {
    ["saver.lua"] = "function rt.update() rt.save.write('a', ('x'):rep(2e5) .. rt.tick) if rt.tick == 1 then print() io.stdout:flush() end end",
  }
  for round = 1, 5 do
    local command =
      "cd %s; sh -c 'echo $$; exec \"$0\" saver.lua --headless --save-dir saves' %s | { read id; read x; sleep 0.0%d; kill -9 $id; }"
    shell.must(command:format(shell.quote(folder.path), shell.quote(shell.runtime), round))
    check.equal(play(folder, "print(rt.save.read('a'):find('%d+$') == 200001)").out, "true\n")
    check.equal(listing(folder, "saves"), "a.save")
  end
end)

test(
  "saves go to the data folder under the game's id; headless and replays keep them in memory",
  function()
    local count = "rt.save.write('n', (rt.save.read('n') or 0) + 1) print(rt.save.read('n'))"
    local folder <close> = shell.folder {
      ["jump/main.lua"] = count,
      ["b.lua"] = "rt.config{ id = '游戏' } " .. count,
      keys = "1 press a",
    }
    folder.environment = "SDL_VIDEODRIVER=dummy XDG_DATA_HOME="
      .. shell.quote(folder.path .. "/data")
    local function run(...)
      return folder:run("--ticks", "1", ...).out
    end
    check.equal(run("jump") .. run("jump") .. run("b.lua"), "1\n2\n1\n")
    check.equal(
      run("jump", "--headless") .. run("jump", "--replay", "keys") .. run("jump"),
      "1\n1\n3\n"
    )
    check.equal(listing(folder, "data/runtime-saves"), "jump 游戏")
  end
)

test("what was written outlasts rt.restart, even in memory", function()
  local result = shell.headless(
    "local n = (rt.save.read('n') or 0) + 1 print(n) function rt.update() rt.save.write('n', n) rt.restart() end",
    "--ticks",
    "2"
  )
  check.equal(result.out, "1\n2\n3\n")
end)

test("a reload sees the saves that the first load saw, and writes none", function()
  local game <close> = live.start(
    [[
      local best, runs = rt.save.read("best") or 0, (rt.save.read("runs") or 0) + 1
      rt.save.write("runs", runs)
      --play rt.save.write("best", 50) rt.save.write("runs", 7)
      --> best, runs, rt.save.read("best"), rt.save.read("runs")
    ]],
    { arguments = { "--save-dir", "saves" } }
  )
  game:shows("0 1 50 7")
  game:save_again()
  check.contains(shell.read(game:path("saves/runs.save")), "\n7\n")
end)

test("numbers of every size and tables of every shape read back exactly", function()
  local folder <close> = shell.folder {}
  local result = play(folder, [[
    local numbers = { 0.1, 1e-6, 5e-7, 999999999.999999, 1e9, 1e15, 1e17, 2^53, 1e200, 1e-200, 1.7976931348623157e308 }
    for i = 1, 30000 do
      local any = string.unpack("d", string.pack("j", math.random(0)))
      table.move({ any == any and any or 0, math.random() * 1000, math.random(-1e6, 1e6) / 100, math.random(0) },
        1, 4, #numbers + 1, numbers)
    end
    rt.save.write("numbers", numbers)
    for i, number in ipairs(rt.save.read("numbers")) do
      if number ~= numbers[i] or math.type(number) ~= math.type(numbers[i]) then print(("%q"):format(numbers[i])) end
    end
    local listed, hashed = { "a", "b", nil, "d" }, { [4] = "d", [2] = "b", [1] = "a" }
    for _, t in ipairs { listed, hashed } do
      t.b, t.ab, t.a, t[true], t[false], t[0], t[2.5], t[9] = 1, 0.25, -3.0, 4, 5, 6, 7, 8
    end
    rt.save.write("listed", listed) rt.save.write("hashed", hashed)]])
  check.equal(result.err .. result.out, "")
  for _, name in ipairs { "listed", "hashed" } do
    check.equal(
      shell.read(folder.path .. "/saves/" .. name .. ".save"):match("\n(.*)"):gsub("\n", ","),
      '{,0 6,1 "a",2 "b",2.5 7,4 "d",9 8,"a" -3.0,"ab" 0.25,"b" 1,false 5,true 4,},'
    )
  end
end)

test("a grid of 1,500 by 1,500 is saved and read, and too large a value is refused", function()
  local folder <close> = shell.folder {}
  local result = play(folder, [[
    local row, grid = {}, {}
    for i = 1, 1500 do row[i], grid[i] = i % 7, row end
    rt.save.write("grid", grid)
    print(rt.save.read("grid")[1500][1499], pcall(rt.save.write, "big", { grid, grid, grid, grid, grid }))]])
  check.equal(result.err .. result.out, "1\tfalse\trt.save.write: the value takes more than 64 MiB\n")
end)

test("a save still reads after an editor or a transfer has changed the ends of its lines", function()
  local old = shell.read(shell.project .. "/tests/data/version1.save")
  local forms = {
    old:gsub("\n", "\r\n"), old:gsub("\n", "\r"), old:gsub("\n", " \t\n\n"), old:sub(1, -2), old .. "\n  \n", "\u{feff}" .. old,
  }
  local files = {}
  for i, text in ipairs(forms) do files["saves/" .. i .. ".save"] = text end
  local folder <close> = shell.folder(files)
  check.equal(play(folder, SAMPLE .. "for i = 1, 6 do print(same(sample, rt.save.read(i .. ''))) end").out, ("true\n"):rep(6))
end)

local LIST = "function list() return table.concat(rt.save.list(), ',') end "

test("list gives the saves in order, as writes and removals change them", function()
  local folder <close> = shell.folder { ["saves/notes.txt"] = "", ["saves/bad.save"] = "", ["saves/x.save/y"] = "" }
  play(folder, "rt.save.write('slot 2', 1) rt.save.write('slot 1', 1) rt.save.write('存档', 1)")
  local steps = "rt.save.write('a', false) rt.save.remove('slot 2') print(list()) rt.save.remove('a') rt.save.remove('no')"
  check.equal(play(folder, LIST .. steps, "--eval", "list()").out, "a,bad,slot 1,存档\nbad,slot 1,存档\n")
  check.equal(listing(folder, "saves | grep -v 存档"), "bad.save notes.txt slot 1.save x.save")
  check.equal(shell.headless(LIST .. "print(list())", "--ticks", "0", "--save-dir", "none").out, "\n")
  check.contains(play(folder, "rt.save.remove('../x')").err, "rt.save.remove: 'name' must be a name")
end)

test("a replay lists the saves that its recording found, and removes none of the player's", function()
  local folder <close> = shell.folder {}
  play(folder, "rt.save.write('a', 1) rt.save.write('b \"2\"', 1)")
  shell.write(
    folder.path .. "/main.lua",
    LIST .. "function rt.update() if rt.tick == 2 then rt.save.remove('a') rt.save.write('c', 1) rt.restart() end print(list()) end"
  )
  local recorded = folder:run("main.lua", "--headless", "--ticks", "3", "--save-dir", "saves", "--record", "r.replay")
  check.equal(recorded.out, 'a,b "2"\nb "2",c\nb "2",c\n')
  local replayed = folder:run("main.lua", "--headless", "--replay", "r.replay")
  check.equal(replayed.err .. replayed.out, recorded.out)
  check.equal(listing(folder, "saves"), 'b "2".save c.save')
end)

test("a reload, an undone tick and a redo each list the saves of their own moment", function()
  local folder <close> = shell.folder {}
  play(folder, "rt.save.write('old', 1)")
  local game <close> = live.start(
    {
      ["saves/old.save"] = shell.read(folder.path .. "/saves/old.save"),
      ["main.lua"] = LIST .. [[
        local at_load = "unasked"
        function rt.update()
          if rt.tick == 1 then rt.save.remove("old") rt.save.write("new", 1) end
          -- more
        end
        --> at_load, list()
      ]],
    },
    { arguments = { "--save-dir", "saves" } }
  )
  game:shows("unasked new")
  game:edit('"unasked"', "list()")
  game:shows("old new")
  game:change("-- more", 'rt.save.remove("new") error("oops")')
  game:await("oops")
  game:edit('rt.save.remove("new") error("oops")', "")
  game:shows("old new")
  game:redo()
  game:shows("old new")
end)

test("the next run removes the draft that a killed one left, but not one that is being written", function()
  local dead = shell.must("echo $$")
  local folder <close> = shell.folder {
    ["saves/.runtime-draft-" .. dead] = "half",
    ["saves/.draft-" .. dead] = "half",
    ["saves/.runtime-draft-1"] = "half",
    ["saves/.draft-notes"] = "mine",
  }
  play(folder, "")
  check.equal(listing(folder, "saves"), ".draft-notes .runtime-draft-1")
end)

test("mutated saves are read or refused, never run and never a crash", function()
  local good = shell.read(shell.project .. "/tests/data/version1.save")
  local text = good:match("\n(.*)")
  local png = require "png"
  local files = {}
  math.randomseed(7)
  for i = 1, 300 do
    -- Most get a true checksum, or they would never reach the reader of their text.
    local mutant = shell.mutate(i % 4 == 0 and good or text)
    local header = ("runtime save 1 %d %08x\n"):format(#mutant, png.crc(mutant))
    files["saves/" .. i .. ".save"] = (i % 4 == 0 and "" or header) .. mutant
  end
  local folder <close> = shell.folder(files)
  local result = play(
    folder,
    [[local refused = 0
      for i = 1, 300 do
        local ok, value = pcall(rt.save.read, tostring(i))
        assert(ok and value ~= nil or value:find("damaged") or value:find("version"), value)
        refused = refused + (ok and 0 or 1)
      end
      print(refused > 50, refused < 280)]]
  )
  check.equal(result.err .. result.out, "true\ttrue\n")
end)

check.done()
