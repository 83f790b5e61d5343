-- The Linux and Windows players read fonts, images and sounds as the ordinary build does.
local check = require "check"
local formats = require "formats"
local live = require "live"
local shell = require "shell"
local wav = require "wav"
local wine = require "wine"
local test = check.test

local ORDINARY, PLAYER = shell.runtime, os.getenv("PLAYERS") .. "/linux/runtime"

local function with(runtime, action, ...)
  shell.runtime = runtime
  local result = action(...)
  shell.runtime = ORDINARY
  return result
end

test("on Linux, text measures the same, sounds are as long, and the picture is the same", function()
  formats.compare(function(folder, ...) return with(PLAYER, folder.run, folder, ...) end)
end)

test("and on Windows, where the system's fonts also supply Japanese", function()
  formats.compare(function(folder, ...) return wine.run(folder, wine.runtime, ...) end)
  local folder <close> = shell.folder "print((rt.gfx.measure('語', { size = 2048 })))"
  check.equal(wine.run(folder, wine.runtime, "main.lua", "--headless", "--ticks", "0").out, "2048.0\n")
end)
wine.close()

-- The first second that `code` plays, as samples. A click marks where it starts.
local function hear(runtime, code, bytes)
  local files = { ["a"] = bytes, ["click"] = wav.of(1, 20000) }
  files["main.lua"] = "rt.audio.sound('click'):play() " .. code .. "\n--> 0"
  local environment = "SDL_VIDEODRIVER=dummy SDL_AUDIODRIVER=disk SDL_DISKAUDIOFILE=.heard SDL_DISKAUDIODELAY=2"
  local game <close> = with(runtime, live.start, files, { environment = environment })
  local heard, start
  repeat
    game:advance(5)
    heard = shell.capture("cat " .. shell.quote(game:path(".heard")) .. " 2>/dev/null")
    start = heard:find("[^%z]")
  until start and #heard > start + 4 * 48000
  local samples = {}
  for i = 1, 2 * 48000 do
    samples[i] = string.unpack("=i2", heard, (start - 1) // 4 * 4 + 2 * i - 1)
  end
  return samples
end

test("each decoder gives the same samples, through joins and loops", function()
  local function tone(kind) return shell.read(shell.project .. "/tests/lua/data/sounds/tone." .. kind) end
  local loop = "rt.audio.music('a'):play{ loop = true, loop_start = 0.3123, loop_end = 0.4567 }"
  for i, case in ipairs {
    { "rt.audio.sound('a'):play()", tone("mp3"):rep(2) },
    { loop, tone("mp3") },
    { loop, tone("ogg") },
    { loop, tone("opus"), within = 16 }, -- Opus is dithered, which spreads any rounding.
    { loop, tone("flac") },
  } do
    local expected, found, loudest = hear(ORDINARY, case[1], case[2]), hear(PLAYER, case[1], case[2]), 0
    for at, sample in ipairs(expected) do
      check.near(found[at], sample, case.within or 2, "case " .. i)
      if at > 48000 then loudest = math.max(loudest, sample) end
    end
    assert(loudest > 7000, loudest)
  end
end)

check.done()
