-- Sound files that are wrong, damaged or too large.
local check = require "check"
local shell = require "shell"
local wav = require "wav"
local test = check.test

local SOUNDS = shell.project .. "/tests/lua/data/sounds/"
local OGG, MP3, WAV = shell.read(SOUNDS .. "tone.ogg"), shell.read(SOUNDS .. "tone.mp3"), wav.of(50, 1)
local FLAC, OPUS = shell.read(SOUNDS .. "tone.flac"), shell.read(SOUNDS .. "tone.opus")

-- What loading each file gives, as a sound and as music: its duration, or the cause of its refusal.
local function load_all(contents)
  local files = { ["main.lua"] = ([[
    for i = 1, %d do for _, kind in ipairs { "sound", "music" } do
      local good, result = pcall(rt.audio[kind], i .. ".x")
      print(good and result.duration or assert(result:match("rt.audio." .. kind .. ": " .. i .. ".x: (.+)"), result))
    end end]]):format(#contents) }
  for i, content in ipairs(contents) do
    files[i .. ".x"] = content
  end
  local result, sounds, musics = shell.headless(files, "--ticks", "0", "--watchdog", "60"), {}, {}
  check.equal(result.err, "")
  for sound, music in result.out:gmatch("(.-)\n(.-)\n") do
    sounds[#sounds + 1], musics[#musics + 1] = sound, music
  end
  check.equal(#sounds, #contents)
  return sounds, musics
end

-- Changes bytes of the Ogg page that starts at `page`, and mends its checksum.
local function edit_page(bytes, page, offset, new)
  bytes = bytes:sub(1, page + offset - 1) .. new .. bytes:sub(page + offset + #new)
  local rest, sum = bytes:find("OggS", page + 4, true) or #bytes + 1, 0
  for i = page, rest - 1 do
    sum = sum ~ (i - page >= 22 and i - page < 26 and 0 or bytes:byte(i)) << 24
    for _ = 1, 8 do
      sum = (sum << 1 ~ (sum >> 31) * 0x04c11db7) & 0xffffffff
    end
  end
  return bytes:sub(1, page + 21) .. string.pack("<I4", sum) .. bytes:sub(page + 26)
end

test("a file that cannot be played is named with the cause", function()
  local cases = {
    { "", "it is empty" },
    { "fLaC" .. ("\0"):rep(100), "it is damaged or cut short" },
    { "\xff\xd8\xff\xe0 a JPEG", "it is not a WAV, FLAC, Ogg Vorbis, Opus or MP3 sound" },
    { "RIFF\0\0\0\0WEBP", "it is not a WAV, FLAC, Ogg Vorbis, Opus or MP3 sound" },
    { wav.holding(""), "it holds no sound" },
    { wav.of(60, 1, { channels = 6 }), "it has 6 channels; save it as mono or stereo" },
    { wav.of(60, 1, { rate = 5 }), "its sample rate is 5 Hz, which is not from 1000 to 384000" },
    { wav.of(60, 1, { tag = 0x55 }), "it is damaged, or an unusual kind of WAV" },
    { WAV:gsub("data....", "data\0\0\0\x70"), "it is cut short" },
    { OGG:sub(1, -200) .. "x" .. OGG:sub(-198), "it is damaged" },
    { edit_page(OGG, 1, 28, "Speex   "), "it is Ogg, but not Vorbis or Opus; save it as one of them" },
    { edit_page(OGG, 1, 28, "OpusHead"), "it is damaged" },
    { FLAC:sub(1, -200) .. "x" .. FLAC:sub(-198), "it is damaged or cut short" },
    { ("\0"):rep(100), "it is not a WAV, FLAC, Ogg Vorbis, Opus or MP3 sound" },
    { "ID3\3\0\0\0\0\0\0" .. ("x"):rep(3000), "it is damaged or cut short" },
  }
  local contents = {}
  for i, case in ipairs(cases) do
    contents[i] = case[1]
  end
  local sounds, musics = load_all(contents)
  for i, case in ipairs(cases) do
    check.contains(sounds[i], case[2])
    check.equal(musics[i], sounds[i])
  end
end)

test("a missing file is named, with its letter case if that is the fault", function()
  local result = shell.headless { ["main.lua"] = "rt.audio.sound('Jump.wav')", ["jump.wav"] = WAV }
  check.contains(result.err, "main.lua:1: rt.audio.sound: Jump.wav: there is no such file, but there is 'jump.wav'")
end)

test("a file cut anywhere is said to be cut short", function()
  local contents = {}
  for _, whole in ipairs { WAV, OGG, MP3, OPUS } do
    for length = 4, #whole - 1, #whole // 60 do
      contents[#contents + 1] = whole:sub(1, length)
    end
  end
  contents[#contents + 1] = OGG:match("^(.*)OggS")
  local sounds, musics = load_all(contents)
  for i = 1, #contents do
    check.equal(sounds[i] .. ", " .. musics[i], "it is cut short, it is cut short", #contents[i] .. " bytes")
  end
end)

test("tags before and after the sound do not count", function()
  local tag = "TAG" .. (" "):rep(125)
  local sounds = load_all { "ID3\3\0\0\0\0\1\0" .. ("\0"):rep(128) .. MP3 .. tag, OGG .. tag, wav.of(24000, 1) .. "LIST\4\0\0\0INFO" }
  check.equal(table.concat(sounds, " "), "0.5 0.5 0.5")
end)

test("FLAC, Opus and an MP3 after zeros have their exact length", function()
  local id3, unknown_length = "ID3\3\0\0\0\0\1\0" .. ("\0"):rep(128), FLAC:sub(1, 22) .. "\0\0\0\0" .. FLAC:sub(27)
  local sounds, musics = load_all { FLAC, id3 .. FLAC .. "TAG" .. (" "):rep(125), unknown_length, OPUS, "\0" .. MP3, ("\0"):rep(70000) .. MP3 }
  check.equal(table.concat(sounds, " "), "0.5 0.5 0.5 0.5 0.5 0.5")
  check.equal(table.concat(musics, " "), "0.5 0.5 0.5 0.5 0.5 0.5")
end)

test("an MP3's length counts all of its frames and nothing else, less the encoder's silence", function()
  -- After its Info frame the tone has 21 frames of 1152 samples, of which 22050 are not silence.
  local bare = MP3:sub((MP3:find("\xff\xfb", 5, true)))
  local function id3(body) return "ID3\3\0\0\0\0" .. string.char(#body >> 7, #body & 127) .. body end
  local function ape(flags) return string.pack("<c8I4I4I4I4I8", "APETAGEX", 2000, #bare + 32, 1, flags, 0) end
  local function silent(header, size) return (header .. ("\0"):rep(size - 4)):rep(10) end
  local cases = {
    { bare, 21 * 1152 },
    { bare:sub(1, -2), 20 * 1152 },
    { id3("") .. bare:sub(2), 20 * 1152 },
    { MP3:gsub("LAME", "\0\0\0\0", 1), 21 * 1152 - 529 },
    { MP3 .. id3(bare) .. bare, 22050 + 21 * 1152 },
    { id3(bare) .. MP3 .. ape(0xa0000000) .. bare .. ape(0x80000000), 22050 },
    { MP3 .. ("\0"):rep(5000) .. "\xff\xfb\x90\0" .. ("\0"):rep(5000), 22050 },
    { silent("\xff\xfb\0\0", 300), 11520 }, -- in the free format
    { silent("\xff\xfd\x80\0", 417), 11520 }, -- Layer II
    { MP3 .. silent("\xff\xf3\x80\xc0", 208), 22050 + 11520 }, -- mono at half the rate
  }
  local contents = {}
  for i, case in ipairs(cases) do
    contents[i] = case[1]
  end
  local sounds, musics = load_all(contents)
  for i, case in ipairs(cases) do
    check.near(tonumber(sounds[i]) * 44100, case[2], 0.001, "case " .. i)
    check.equal(musics[i], sounds[i])
  end
end)

test("a FLAC file cut anywhere is refused", function()
  local contents = {}
  for length = 4, #FLAC - 1, #FLAC // 40 do
    contents[#contents + 1] = FLAC:sub(1, length)
  end
  for i, result in ipairs((load_all(contents))) do
    check.equal(result, "it is damaged or cut short", #contents[i] .. " bytes")
  end
end)

test("the padding of ADPCM's last block is not played, unless the stated length is nonsense", function()
  local function ima_adpcm(frames)
    local format = string.pack("<I2I2I4I4I2I2I2I2", 0x11, 1, 8000, 4055, 256, 4, 2, 505)
    local chunks = string.pack("<c4s4c4s4c4s4", "fmt ", format, "fact", string.pack("<I4", frames), "data", ("\0"):rep(512))
    return "RIFF" .. string.pack("<s4", "WAVE" .. chunks)
  end
  check.equal(table.concat(load_all { ima_adpcm(800), ima_adpcm(0), ima_adpcm(5000) }, " ", 1, 3), "0.1 0.12625 0.12625")
end)

test("an effect that claims a huge length is refused", function()
  local last = OGG:match("^.*()OggS")
  local further = edit_page(OGG:sub(last), 1, 6, string.pack("<i8", 1 << 40))
  local sounds = load_all { edit_page(OGG, last, 5, "\0") .. further }
  check.equal(sounds[1], "it unpacks to more than the limit of 256 MiB; load it as music")
end)

test("mutated sounds load or are refused by name", function()
  math.randomseed(1)
  local contents, loaded = {}, 0
  for i = 1, 400 do
    local bytes = ({ WAV, MP3, OGG, FLAC, OPUS })[i % 5 + 1]
    local at, byte = math.random(i % 2 == 0 and 44 or #bytes), string.char(math.random(0, 255))
    local page = (bytes == OGG or bytes == OPUS) and bytes:sub(1, at + 3):match("^.*()OggS")
    contents[i] = page and edit_page(bytes, page, at - page, byte) or bytes:sub(1, at - 1) .. byte .. bytes:sub(at + 1)
  end
  for _, result in ipairs((load_all(contents))) do
    loaded = loaded + (tonumber(result) and 1 or 0)
  end
  assert(loaded > 67 and loaded < 333, loaded)
end)

check.done()
