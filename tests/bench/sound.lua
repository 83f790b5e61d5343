-- Measures the share of one core that mixing takes. A game that draws nothing plays for a while, in
-- real time, to SDL's dummy device; the same game with no voices is subtracted.
local engines = require "engines"
local quote = engines.quote

local SECONDS = 1

local GAME = [[
rt.config{ width = 16, height = 16 }
local kind, ticks = rt.args[1], tonumber(rt.args[2])
local hall = rt.audio.group("hall")
hall.low_pass, hall.reverb = 2000, 0.5
local voices = {}
for i = 1, ({ none = 0, music = 0, few = 8 })[kind] or 64 do
  voices[i] = rt.audio.sound("effect.wav"):play{ loop = true, volume = 0.1, group = kind == "bent" and hall or nil }
end
if kind ~= "none" then rt.audio.music("music.ogg"):play{ loop = true } end
local start
function rt.update()
  for i, voice in ipairs(kind == "bent" and voices or {}) do voice.pitch = 1 + 0.5 * math.sin(rt.time + i) end
  if rt.tick == 10 then start = os.clock() end
  if rt.tick == 10 + ticks then print(os.clock() - start) rt.quit() end
end
]]

local SCENES = {
  { "music", "Ogg Vorbis music" },
  { "few", "the music and 8 effects" },
  { "all", "the music and 64 effects" },
  { "bent", "the same, with pitches that change in every tick, a low-pass and reverb" },
}

return function(build, rounds, project)
  local work = build .. "/bench/sound"
  local sounds = quote(project .. "/games/arena/sounds")
  assert(os.execute(("mkdir -p %s && cp %s/bomb.wav %s/effect.wav && cp %s/theme.ogg %s/music.ogg"):format(
    quote(work), sounds, quote(work), sounds, quote(work))))
  local script <close> = assert(io.open(work .. "/main.lua", "w"))
  script:write(GAME):flush()
  local function share(kind)
    local times = {}
    for round = 1, rounds do
      local command = "SDL_VIDEODRIVER=dummy SDL_AUDIODRIVER=dummy %s %s -- %s %d"
      local pipe <close> = assert(io.popen(command:format(quote(build .. "/runtime"), quote(work), kind, 60 * SECONDS)))
      times[round] = assert(pipe:read("n"))
    end
    table.sort(times)
    return 100 * times[(rounds + 1) // 2] / SECONDS
  end
  print("\nsound: the share of one core, in per cent")
  local idle = share("none")
  for _, scene in ipairs(SCENES) do
    print(("  %5.1f  %s"):format(share(scene[1]) - idle, scene[2]))
  end
end
