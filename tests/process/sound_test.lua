-- Listens to the samples that a game puts out, through SDL's driver that writes them to a file.
local check = require "check"
local display = require "display"
local live = require "live"
local shell = require "shell"
local wav = require "wav"
local test, equal = check.test, check.equal

local SOUNDS = shell.project .. "/tests/lua/data/sounds/"
display.environment = "SDL_AUDIODRIVER=disk SDL_DISKAUDIOFILE=.heard SDL_DISKAUDIODELAY=4"
local DISK = "SDL_VIDEODRIVER=dummy " .. display.environment
local RATE = 48000

local Tape = {}
Tape.__index = Tape

-- The frames from `first` on, counted from 0, in `left` and `right`.
local function read_tape(path, first)
  local bytes, tape = shell.read(path), { left = {}, right = {} }
  for i = 1, #bytes // 4 - (first or 0) do
    tape.left[i], tape.right[i] = string.unpack("=i2i2", bytes, 4 * (i + (first or 0)) - 3)
  end
  return setmetatable(tape, Tape)
end

function Tape:start()
  for i, sample in ipairs(self.left) do
    if sample ~= 0 or self.right[i] ~= 0 then return i end
  end
  return #self.left + 1
end

-- The levels that were held for 100 frames or more, from the first sound on.
function Tape:levels()
  local levels, since = {}, self:start()
  for i = since + 1, #self.left + 1 do
    if self.left[i] ~= self.left[since] or self.right[i] ~= self.right[since] then
      local left, right = self.left[since], self.right[since]
      if i - since >= 100 then levels[#levels + 1] = left == right and left or left .. "/" .. right end
      since = i
    end
  end
  return table.concat(levels, " ")
end

-- The amplitude of one frequency in 4,800 frames.
function Tape:strength(side, hertz, first)
  local x, y = 0, 0
  for i = first, first + 4799 do
    x, y = x + self[side][i] * math.cos(2 * math.pi * hertz * i / RATE), y + self[side][i] * math.sin(2 * math.pi * hertz * i / RATE)
  end
  return math.sqrt(x * x + y * y) / 2400
end

-- `files` gains a main.lua of `source`, in which `a` is the sound a.wav.
local function start(source, files)
  files["main.lua"] = (files["a.wav"] and "local a = rt.audio.sound('a.wav')\n" or "") .. source .. "\n--> 0"
  local game = live.start(files, { environment = DISK })
  game.heard = 0
  return game
end

local function frames_written(game)
  local file <close> = io.open(game:path(".heard"), "rb")
  return file and file:seek("end") // 4 or 0
end

-- Waits on the device, not on a clock, until it has put out `frames` more. Returns all since the
-- last call.
local function listen(game, frames, paused)
  local goal, first = frames_written(game) + frames + 4096, game.heard
  while frames_written(game) < goal do
    if paused then
      shell.sleep(0.02)
    else
      game:advance()
    end
  end
  local tape = read_tape(game:path(".heard"), first)
  game.heard = first + #tape.left
  return tape
end

local function hear(source, files, frames)
  local game <close> = start(source, files)
  game:advance(2)
  return listen(game, frames)
end

-- Has the game run `code`, by saving it as its rt.reloaded.
local function run(game, code)
  game:write("main.lua", game.files["main.lua"]:gsub("\nfunction rt.reloaded.*", "") .. "\nfunction rt.reloaded() " .. code .. " end")
  game:await_reload()
end

local function flat(level, frames)
  return wav.of(frames or 480, level)
end

-- A second in which each frame says where it is.
local RAMP = wav.of(RATE, function(i) return 1 + i // 2 end)

test("a sound comes out sample for sample, once", function()
  local function noise(i) return (i * 7919 + 1) % 60001 - 30000 end
  local tape = hear("a:play()", { ["a.wav"] = wav.of(3000, noise, { channels = 2 }) }, 3000)
  local first = tape:start()
  for i = 0, #tape.left - first do
    equal(tape.left[first + i] .. " " .. tape.right[first + i], i < 1500 and noise(2 * i) .. " " .. noise(2 * i + 1) or "0 0", "frame " .. i)
  end
end)

test("volume and pan scale it, voices add, and too much is turned down", function()
  local game <close> = start("local v, w = a:play{ loop = true, volume = 0.5, pan = 0.5 }, a:play{ loop = true, volume = 0 }", { ["a.wav"] = flat(8000) })
  equal(listen(game, 200):levels(), "2000/4000")
  for _, step in ipairs {
    { "v.pan = -1", "4000/0" },
    { "w.volume = 1", "12000/8000" },
    { "rt.audio.volume(4)", "32767/21845" },
    { "v.paused = true", "32000" },
    { "a:stop()", "0" },
  } do
    run(game, step[1])
    local tape = listen(game, 6000)
    local left, right = tape.left[#tape.left], tape.right[#tape.left]
    equal(left == right and tostring(left) or left .. "/" .. right, step[2], step[1])
    for i = 2, #tape.left do
      assert(math.abs(tape.left[i] - tape.left[i - 1]) < 300, "a click after " .. step[1])
    end
  end
end)

test("pitch and sample rate set the speed", function()
  local tone = wav.of(11025, function(i) return math.floor(8000 * math.sin(2 * math.pi * 400 * i / 22050)) end, { rate = 22050 })
  local tape = hear("a:play{ pitch = 2, pan = -1 } a:play{ pan = 1, loop = true }", { ["a.wav"] = tone }, 12000)
  local first = tape:start()
  check.near(tape:strength("left", 800, first), 8000, 20)
  check.near(tape:strength("right", 400, first), 8000, 20)
  assert(tape.left[first + 11990] ~= 0 and tape.left[first + 12003] == 0, "a quarter of a second")
end)

local function sine(hertz, rate, frames)
  return wav.of(frames, function(i) return math.floor(8000 * math.sin(2 * math.pi * hertz * i / rate) + 0.5) end, { rate = rate })
end

test("a tone too high for the output is not heard as a lower one", function()
  local files = { ["a.wav"] = sine(40000, 96000, 960), ["b.wav"] = sine(20000, RATE, 480), ["c.wav"] = sine(1000, 96000, 960) }
  local tape = hear([[a:play{ loop = true, pan = -1 } rt.audio.sound("b.wav"):play{ loop = true, pan = 1, pitch = 2 }
    rt.audio.sound("c.wav"):play{ loop = true }]], files, 6000)
  for _, side in ipairs { "left", "right" } do
    check.near(tape:strength(side, 8000, tape:start() + 500), 0, 8)
    check.near(tape:strength(side, 1000, tape:start() + 500), 8000, 20)
  end
end)

test("a pitch that changes makes no click", function()
  local source = "local v = a:play{ loop = true } function rt.update() v.pitch = rt.tick < 4 and 1 or 1 + 0.9 * math.sin(rt.tick / 3) end"
  local game <close> = start(source, { ["a.wav"] = sine(100, RATE, 480) })
  game:advance(25)
  local tape, steepest = listen(game, 2000), 0
  for i = 2, #tape.left do
    steepest = math.max(steepest, math.abs(tape.left[i] - tape.left[i - 1]))
  end
  assert(steepest > 150 and steepest < 330, steepest) -- The wave itself moves by 105 at a pitch of 1.
end)

test("a tone that is too loud keeps its shape", function()
  local tape = hear("a:play{ loop = true, volume = 12 }", { ["a.wav"] = sine(200, RATE, 480) }, 6000)
  check.near(tape:strength("left", 200, tape:start() + 500), 32767, 100)
  check.near(tape:strength("left", 600, tape:start() + 500), 0, 30)
end)

test("a group's volume and low-pass apply to its voices alone", function()
  local game <close> = start([[local g, b = rt.audio.group("g"), rt.audio.sound("b.wav")
    g.volume, g.low_pass = 0.5, 1000
    a:play{ loop = true, pan = -1, group = g } b:play{ loop = true, pan = -1, group = "g" } b:play{ loop = true, pan = 1 }]],
    { ["a.wav"] = sine(100, RATE, 480), ["b.wav"] = sine(4000, RATE, 480) })
  local function expect(low, high)
    local tape = listen(game, 6000)
    check.near(tape:strength("left", 100, #tape.left - 4800), low, 10)
    check.near(tape:strength("left", 4000, #tape.left - 4800), high, 10)
    check.near(tape:strength("right", 4000, #tape.left - 4800), 8000, 10)
  end
  expect(4000, 239)
  equal(game:edit("0.5, 1000", "0.25, 1000"), "reloaded: groups.g.volume 0.5 -> 0.25")
  expect(2000, 120)
  run(game, "g.low_pass = nil")
  expect(2000, 2000)
end)

test("reverb rings on after the sound, and dies away", function()
  local tape = hear("rt.audio.group('hall').reverb = 1 a:play{ group = 'hall' }", { ["a.wav"] = sine(500, RATE, 480) }, RATE)
  local function loudest(from) return math.max(table.unpack(tape.left, tape:start() + from, tape:start() + from + 4800)) end
  equal(loudest(0), 8000)
  assert(loudest(4800) > 500, loudest(4800))
  assert(loudest(43000) > 0 and loudest(43000) < loudest(4800) / 10, loudest(43000))
end)

test("loop points repeat exactly the part between them", function()
  local source = "a:play{ loop = true, loop_start = 700 / 48000, loop_end = 1300 / 48000 }"
  local tape = hear(source, { ["a.wav"] = wav.of(2000, function(i) return i + 1 end) }, 4000)
  local first = tape:start()
  for i = 0, 4000 do
    equal(tape.left[first + i], 1 + (i < 700 and i or 700 + (i - 700) % 600))
  end
end)

for _, name in ipairs { "tone.ogg", "tone.mp3", "tone.flac", "tone.opus" } do
  test(name .. " streams between loop points without a gap", function()
    local source = ("rt.audio.music(%q):play{ loop = true, loop_start = 0.1, loop_end = 0.15 }"):format(name)
    local tape = hear(source, { [name] = shell.read(SOUNDS .. name) }, 12000)
    check.near(tape:strength("right", 1000, tape:start() + 6000), 8000, 500)
  end)
end

test("sound returns with a device that was missing at first, or has failed", function()
  for _, broken in ipairs { "/no/such/folder/file", "/dev/full" } do
    local folder <close> = shell.folder {}
    local link = folder.path .. "/device"
    assert(os.execute(("ln -s %s %s"):format(broken, link)))
    local files = { ["a.wav"] = flat(100), ["main.lua"] = "rt.audio.sound('a.wav'):play{ loop = true }\n--> 0" }
    local game <close> = live.start(files, { environment = DISK .. " SDL_DISKAUDIOFILE=" .. link })
    game.heard = 0
    game:advance(10)
    assert(os.execute(("ln -sf %s %s"):format(game:path(".heard"), link)))
    for _ = 1, 600 do
      if frames_written(game) == 0 then game:advance() end
    end
    assert(frames_written(game) > 0, "the device was not opened again")
    equal(listen(game, 1000):levels(), "100")
  end
end)

test("a loop has no seam", function()
  local tape = hear("a:play{ loop = true }", { ["a.wav"] = wav.of(7, function(i) return i + 1 end) }, 2000)
  local first = tape:start()
  for i = 0, 2000 do
    equal(tape.left[first + i], i % 7 + 1)
  end
end)

test("WAV of 8, 24 and 32 bits, of floats, and of unknown length", function()
  local files = {
    ["1.wav"] = wav.holding(("\x90"):rep(900), { bits = 8 }),
    ["2.wav"] = wav.holding(string.pack("<i3", 2000 << 8):rep(900), { bits = 24 }),
    ["3.wav"] = wav.holding(string.pack("<i4", 400 << 16):rep(900), { bits = 32 }),
    ["4.wav"] = wav.holding(string.pack("<f", 0.25):rep(900), { bits = 32, tag = 3 }),
    ["5.wav"] = flat(50, 900):gsub("data....", "data\xff\xff\xff\xff"),
  }
  local tape = hear("for i = 1, 5 do rt.audio.sound(i .. '.wav'):play() end", files, 900)
  local first = tape:start()
  for i = 0, 899 do
    check.near(tape.left[first + i], 4096 + 2000 + 400 + 8192 + 50, 4)
  end
  equal(tape.left[first + 900], 0)
end)

for _, name in ipairs { "tone.ogg", "tone.mp3", "tone.flac", "tone.opus" } do
  test(name .. " sounds the same streamed as decoded, and loops without a gap", function()
    local files = { [name] = shell.read(SOUNDS .. name) }
    local streamed = hear(("rt.audio.music(%q):play{ loop = true }"):format(name), files, 27000)
    local decoded = hear(("rt.audio.sound(%q):play()"):format(name), files, 6000)
    local first = streamed:start()
    for _, at in ipairs { first + 1000, first + 24000 - 2400 } do
      check.near(streamed:strength("left", 500, at), 8000, 500)
      check.near(streamed:strength("right", 1000, at), 8000, 500)
      check.near(streamed:strength("left", 1000, at), 0, 100)
    end
    equal(table.concat(decoded.left, " ", decoded:start(), decoded:start() + 6000), table.concat(streamed.left, " ", first, first + 6000))
  end)
end

test("of 66 effects at once, the 64 newest are heard", function()
  local levels = hear("a:play{ volume = 9 } a:play{ volume = 9 } for _ = 1, 64 do a:play() end", { ["a.wav"] = flat(100) }, 480):levels()
  equal(levels, "6400 0")
end)

test("a reload neither restarts nor doubles what was begun at load or in a build", function()
  local game <close> = start(
    [[rt.audio.music("ramp.wav"):play{ loop = true, pan = -1 } a:play{ pan = 1 }
      local level
      --play level = rt.build(function() return { hum = a:play{ loop = true, pan = 1 } } end)]],
    { ["ramp.wav"] = RAMP, ["a.wav"] = flat(100) }
  )
  listen(game, 480)
  game:save_again()
  game:save_again()
  local tape = listen(game, 600)
  equal(math.min(table.unpack(tape.right)) .. " " .. math.max(table.unpack(tape.right)), "100 100")
  tape = read_tape(game:path(".heard"))
  local first = tape:start()
  for i = 0, #tape.left - first do
    equal(tape.left[first + i], 1 + i % RATE // 2)
  end
end)

test("edits to what plays at load are heard, and what the game stopped stays stopped", function()
  local game <close> = start("local hum = a:play{ loop = true, volume = 0.5 }", { ["a.wav"] = flat(1000), ["b.wav"] = flat(30) })
  equal(listen(game, 200):levels(), "500")
  equal(game:edit("0.5", "0.25"), "reloaded: voice.volume 0.5 -> 0.25")
  equal(listen(game, 600):levels(), "500 250")
  equal(game:edit("\n--> 0", " rt.audio.music('b.wav'):play{ loop = true }\n--> 0"), "reloaded: voice added")
  equal(listen(game, 600):levels(), "250 280")
  run(game, "hum:stop()")
  game:edit("hum:stop()", "", "0.25", "0.75")
  equal(listen(game, 600):levels(), "280 30")
  game:edit(" rt.audio.music('b.wav'):play{ loop = true }", "")
  equal(listen(game, 600):levels(), "30 0")
end)

test("a module that is first required in play starts its music once", function()
  local game <close> = start(
    "--play a:play{ loop = true } require 'late'",
    { ["a.wav"] = flat(100), ["late.lua"] = "rt.audio.music('a.wav'):play{ loop = true, volume = 2 }" }
  )
  game:save_again()
  equal(listen(game, 600):levels(), "300")
end)

test("a saved sound replaces the one that loops, and a half-written one does not", function()
  local game <close> = start("a:play{ loop = true }", { ["a.wav"] = flat(1000) })
  equal(listen(game, 200):levels(), "1000")
  shell.write(game:path("a.wav"), flat(2000):sub(1, 500))
  check.contains(game:await_reload(), "a.wav: it is cut short; the last good version is still in use")
  equal(listen(game, 600):levels(), "1000")
  shell.write(game:path("a.wav"), flat(2000, 100))
  equal(game:await_reload(), "reloaded: a.wav")
  equal(listen(game, 600):levels(), "1000 2000")
end)

test("a tick or a load that fails is not heard, and the error's pause is silent", function()
  local source = "a:play{ loop = true } local bad = false\nfunction rt.update() if bad then a:play{ volume = 9 } error('no') end end"
  local game <close> = start(source, { ["a.wav"] = flat(100) })
  equal(listen(game, 200):levels(), "100")
  game:change("local bad", "a:play{ volume = 9, loop = true } error('at load') local bad")
  game:await("at load")
  game:change("a:play{ volume = 9, loop = true } error('at load') local bad = false", "local bad = true")
  game:await("in rt.update")
  equal(listen(game, 600, true):levels(), "100 0")
  game:edit("bad = true", "bad = false")
  equal(listen(game, 600):levels(), "100")
end)

test("a restart stops what play began, and plays again what the load did", function()
  local game <close> = start("a:play() local hum = rt.audio.sound('hum.wav')", { ["a.wav"] = flat(1000), ["hum.wav"] = flat(7) })
  equal(listen(game, 480):levels(), "1000 0")
  run(game, "hum:play{ loop = true }")
  equal(listen(game, 600):levels(), "7")
  game:change("hum:play{ loop = true }", "rt.restart()")
  game:await("reloaded")
  game:await_state()
  equal(listen(game, 1000):levels(), "7 1000 0")
end)

test("a redo is silent, and then only the loops of the redone game play", function()
  local source = [[function rt.update()
      if rt.tick == 1 then a:play{ loop = true, volume = 1 + 0 } end
      if rt.tick == 2 then a:play{ pitch = 0.25, volume = 0 } end
    end]]
  local game <close> = start(source, { ["a.wav"] = flat(10, 48000) })
  game:advance(3)
  game:edit("1 + 0", "1 + 2", "volume = 0", "volume = 16")
  game:redo()
  game:advance(6)
  listen(game, 0, true)
  equal(listen(game, 2400, true):levels(), "30")
end)

test("the timeline is silent, and play resumes with the loops of that moment where they were", function()
  local source = [[local ramp, hum = rt.audio.music("ramp.wav"), rt.audio.sound("hum.wav")
    ramp:play{ loop = true, pan = -1, pitch = 0.5 }
    local early = hum:play{ loop = true, pan = 1 }
    function rt.update()
      if rt.tick == 59 then hum:play{ pan = 1, volume = 16 } end
      if rt.tick == 100 then early:stop() hum:play{ loop = true, pan = 1, volume = 3 } end
    end
    --> 0]]
  local game <close> = display.open({ ["main.lua"] = source, ["ramp.wav"] = RAMP, ["hum.wav"] = flat(10, 9600) }, "main.lua")
  game:advance(102)
  display.xdotool("key F6 Home shift+Right")
  repeat
    game:await_state()
  until game.tick == 60
  game.heard = 0
  listen(game, 0, true)
  equal(listen(game, 600, true):levels(), "")
  display.xdotool("key F6")
  game:advance(2)
  local tape = listen(game, 1200)
  local at = tape:start() + 600
  equal(tape.right[at], 10)
  -- The first frame may have run up to a tenth of a second.
  check.near(tape.left[at], 12000 + 150 + 600, 610)
end)

test("an edit to a function that plays a sound is not taken for one to what it has built", function()
  local source = "local PITCH, hero = 1, {}\nfunction hero.jump() hero.air = true a:play{ pitch = PITCH, loop = true } end\n--play hero.jump()"
  local game <close> = start(source, { ["a.wav"] = flat(1) })
  equal(game:edit("= 1,", "= 2,"), "reloaded: PITCH 1 -> 2")
end)

test("a game sees the same with a device, without one, and headless", function()
  local folder <close> = shell.folder {
    ["a.wav"] = flat(1, 4000),
    ["main.lua"] = [[local voice = rt.audio.sound("a.wav"):play{ pitch = 0.7 }
      function rt.update() print(voice.playing, voice.position) end]],
  }
  local expected = folder:run("main.lua", "--headless", "--ticks", "9").out
  equal(select(2, expected:gsub("true", "")), 7)
  for _, environment in ipairs { DISK, "SDL_VIDEODRIVER=dummy SDL_AUDIODRIVER=none" } do
    folder.environment = environment
    local result = folder:run("main.lua", "--ticks", "9")
    equal(result.status .. result.err .. result.out, "0" .. expected)
  end
end)

test("a game that writes nonsense into its voices does not hurt the host", function()
  local source = [[
    a:play{ loop = true, pan = -1 }
    local records = {}
    for i = 1, 63 do records[i] = select(2, next(a:play{ loop = i % 2 == 0, volume = 0 })) end
    for _, junk in ipairs { 0 / 0, 1 / 0, -1e300, 1e300, "x", {}, rt.physics.world() } do
      for _, key in ipairs { "sound", "began", "since", "position", "pan", "pitch", "loop", "paused", 1 } do table.remove(records)[key] = junk end
    end]]
  equal(hear(source, { ["a.wav"] = flat(5) }, 600):levels(), "5/0")
end)

test("the manual's game plays its music and its effect", function()
  local source = shell.read(shell.project .. "/docs/sound.md"):match("```lua\n(.-)```")
  local files = { ["main.lua"] = source, ["theme.ogg"] = shell.read(SOUNDS .. "tone.ogg"), ["jump.wav"] = flat(1, 4800), keys = "3 press space" }
  local result = shell.headless(files, "--replay", "keys", "--ticks", "4", "--eval", "theme.playing, jump.playing")
  equal(result.err .. result.out, "true\ttrue\n")
end)

test("the manual's groups work", function()
  local source = shell.read(shell.project .. "/docs/sound.md"):match("## Groups.-```lua\n(.-)```")
  local files = { ["main.lua"] = source, ["theme.ogg"] = shell.read(SOUNDS .. "tone.ogg"), ["jump.wav"] = flat(1), keys = "3 press space\n3 press u" }
  local result = shell.headless(files, "--replay", "keys", "--ticks", "4", "--eval", "music.low_pass")
  equal(result.err .. result.out, "600.0\n")
end)

display.close()
check.done()
