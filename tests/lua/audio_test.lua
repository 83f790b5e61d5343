-- What a game can observe of its voices. The tests run in a coroutine that each tick resumes.
local check = require "check"
local test, equal, near = check.test, check.equal, check.near

local tone, tune = rt.audio.sound("data/sounds/tone.ogg"), rt.audio.music("data/sounds/tone.mp3")

local function wait(ticks)
  for _ = 1, ticks do
    coroutine.yield()
  end
end

local function fresh(name, body)
  rt.audio.stop()
  test(name, body)
end

rt.update = coroutine.wrap(function()
  fresh("loading plays nothing, and gives the exact duration", function()
    for _, name in ipairs { "data/sounds/tone.ogg", "data/sounds/tone.mp3" } do
      equal(rt.audio.sound(name).duration, 0.5)
      equal(rt.audio.music(name).duration, 0.5)
      equal(rt.audio.music(name).playing, false)
    end
    equal(rt.audio.sound("data/sounds/./tone.ogg"), tone)
  end)

  fresh("a voice ends by the game's clock and its pitch", function()
    local slow, fast, looping = tone:play(), tone:play { pitch = 2 }, tune:play { loop = true }
    wait(14)
    equal(fast.playing, true)
    near(slow.position, 14 / 60, 1e-9)
    wait(2)
    equal(fast.playing, false)
    equal(fast.position, 0)
    wait(20)
    equal(slow.playing or tone.playing, false)
    equal(looping.playing and tune.playing, true)
    near(looping.position, 0.1, 1e-9)
  end)

  fresh("pitch, pause, loop and position change a voice from where it is", function()
    local voice = tone:play { loop = true }
    wait(36)
    voice.pitch, voice.loop = 0.5, false
    wait(12)
    near(voice.position, 0.2, 1e-9)
    voice.paused = true
    wait(100)
    near(voice.position, 0.2, 1e-9)
    voice.position, voice.paused = 0.4, false
    wait(6)
    near(voice.position, 0.45, 1e-9)
    wait(7)
    voice.loop, voice.position = true, 0
    equal(voice.playing, false, "a voice that has ended stays so")
  end)

  fresh("stop takes one voice, one sound or all", function()
    local a, b, c = tone:play(), tone:play(), tune:play()
    a:stop()
    a:stop()
    equal(not a.playing and b.playing, true)
    tone:stop()
    equal(not b.playing and c.playing, true)
    rt.audio.stop()
    equal(c.playing, false)
  end)

  fresh("music that is played again starts again, and other music overlaps it", function()
    local first, other = tune:play(), rt.audio.music("data/sounds/tone.ogg"):play()
    local second = tune:play()
    equal(not first.playing and second.playing and other.playing, true)
  end)

  fresh("when voices run out, the oldest effect that does not loop gives way", function()
    local music, voices = tune:play(), {}
    for i = 1, 66 do
      voices[i] = tone:play { loop = i == 1 }
    end
    for i, voice in ipairs(voices) do
      equal(voice.playing, i ~= 2 and i ~= 3, "voice " .. i)
    end
    equal(music.playing, true)
  end)

  fresh("when every voice loops, a new one is not played", function()
    local first = tone:play { loop = true }
    for _ = 2, 64 do
      tone:play { loop = true }
    end
    equal(tone:play().playing, false)
    equal(first.playing, true)
  end)

  fresh("voices that have ended are let go", function()
    local function used(ticks)
      for _ = 1, ticks do
        for _ = 1, 5 do
          tone:play { pitch = 16 }
        end
        wait(1)
      end
      collectgarbage()
      return collectgarbage("count")
    end
    local before = used(30)
    near(used(300), before, 60)
  end)

  fresh("a voice repeats between its loop points, and runs on when it stops looping", function()
    local voice = tone:play { loop = true, loop_start = 0.2, loop_end = 0.4 }
    wait(6)
    near(voice.position, 0.1, 1e-9)
    wait(33)
    near(voice.position, 0.25, 1e-9)
    voice.position = 0.47
    equal(voice.position, 0.2)
    voice.loop = false
    wait(15)
    near(voice.position, 0.45, 1e-9)
    voice.loop_end = nil
    equal(voice.loop_start .. " " .. voice.loop_end, "0.2 0.5")
    check.fails("'loop_end' must be at least 0.01 s after loop_start", tone.play, tone, { loop_start = 0.3, loop_end = 0.2 })
    check.fails("'loop_start' must be from 0 to 0.5, not 44100", tone.play, tone, { loop_start = 44100 })
  end)

  fresh("a group is known by its name, and stops its own voices", function()
    local group = rt.audio.group("world")
    local inside, moved, outside = tone:play { group = "world" }, tone:play(), tone:play()
    moved.group, group.reverb = group, 0.5
    equal(inside.group == group and inside.group.reverb, 0.5)
    equal(outside.group, nil)
    equal(group == rt.audio.group("other"), false)
    group:stop()
    equal(not inside.playing and not moved.playing and outside.playing, true)
    check.fails("group: unknown field 'lowpass' (did you mean 'low_pass'?)", function() group.lowpass = 1 end)
    check.fails("group: 'reverb' must be from 0 to 1, not 50", function() group.reverb = 50 end)
    check.fails("'group' must be a group or its name, not 1", tone.play, tone, { group = 1 })
    check.fails("at most 64 groups", function()
      for i = 1, 65 do
        rt.audio.group("g" .. i)
      end
    end)
  end)

  fresh("rounding and a tween's overshoot are clamped", function()
    equal(rt.audio.volume(0.3 - 0.1 - 0.1 - 0.1), 0)
    rt.audio.volume(1)
    local voice, group = tone:play { volume = -1e-17 }, rt.audio.group("world")
    voice.pan, voice.pitch, group.low_pass, group.reverb = 1.7, -0.1, -1500, 1.1
    equal(table.concat({ voice.volume, voice.pan, voice.pitch, group.low_pass, group.reverb }, " "), "0.0 1.0 0.0625 20.0 1.0")
  end)

  fresh("misuse is named, and changes nothing", function()
    local voice = tone:play { volume = 0.5 }
    check.fails("sound:play: unknown option 'volum' (did you mean 'volume'?)", tone.play, tone, { volum = 1 })
    check.fails("music:play: 'pan' must be from -1 to 1, not 2", tune.play, tune, { pan = 2 })
    check.fails("'pitch' must be from 0.0625 to 16, not 0", tone.play, tone, { pitch = 0 })
    check.fails("'loop' must be true or false, not 1", tone.play, tone, { loop = 1 })
    check.fails("'options' must be a table, not 0.5", tone.play, tone, 0.5)
    check.fails("call it with a colon", tone.play, { loop = true })
    check.fails("call it with a colon", voice.stop)
    check.fails("voice: 'volume' must be from 0 to 16, not NaN", function() voice.volume = 0 / 0 end)
    check.fails("voice: 'position' must be from 0 to 0.5, not 1", function() voice.position = 1 end)
    check.fails("voice: 'playing' can only be read", function() voice.playing = false end)
    check.fails("unknown field 'pich' (did you mean 'pitch'?)", function() voice.pich = 1 end)
    check.fails("sound: unknown field 'volume'", function() tone.volume = 1 end)
    check.fails("rt.audio.volume: 'volume' must be from 0 to 16, not 100", rt.audio.volume, 100)
    equal(voice.volume + rt.audio.volume(), 1.5)
    equal(tune.playing, false)
  end)

  check.done()
end)
