-- The Lua half of rt.audio: the methods of sounds, and voices. A voice is one playing of a sound.
--
-- Playing a sound makes no noise by itself. It adds a record to a table in the game's environment,
-- and once a frame src/sim/audio_sync.c makes the mixer match those records. Because they are
-- ordinary Lua tables, a snapshot includes what is playing and a reload merges it, and a tick that
-- is undone or run again is never heard. Times and positions are in seconds.
local class = require "helpers.class"
local host = require "host"
local sandbox = require "sandbox"

local check = host.check

local audio = {}

local MOST_VOICES = { sound = 64, music = 4 }
-- The sound device lags behind the game, so the record of a voice that has ended is kept for this
-- long, or its tail would be cut off. If more than MOST_ENDED are being kept, they are all dropped.
local ENDED_SECONDS = 0.25
local MOST_ENDED = 64
local RANGES = { volume = { 0, 16 }, pan = { -1, 1 }, pitch = { 1 / 16, 16 } }
local OPTIONS = { "volume", "pan", "pitch", "loop" }
local RECORD = "(voice)" -- The key under which a game's voice object holds its record.

---src/bindings/audio.c reads these fields by name.
---@class VoiceRecord
---@field sound rt.Sound
---@field began number The rt.time at which it started, or `position` was last assigned.
---@field position number How far into the sound it was when rt.time was `since`.
---@field since number
---@field volume number
---@field pan number
---@field pitch number
---@field loop boolean
---@field paused boolean

---@class AudioState
---@field volume number
---@field voices table<VoiceRecord, true>

---Works out where a voice is now.
---@param record VoiceRecord
---@return number position
---@return number? ended How long ago it reached its end, if it has.
local function progress(record)
  local duration = host.sound_facts(record.sound)
  local position = record.position
  if not record.paused then position = position + (host.rt.time - record.since) * record.pitch end
  if record.loop then return position % duration end
  return position, position >= duration and (position - duration) / record.pitch or nil
end

---@param record VoiceRecord
---@return number? position Nil once it has ended or been stopped.
local function position_of(record)
  if not sandbox.current.audio.voices[record] then return nil end
  local position, ended = progress(record)
  return not ended and position or nil
end

---@param value any
---@param where string
---@param name string
---@return number|boolean
local function check_setting(value, where, name)
  local range = RANGES[name]
  if range then return check.number(value, where, name, range[1], range[2]) end
  if type(value) ~= "boolean" then check.wrong(value, where, name, "true or false") end
  return value
end

local voice_methods = {}
local voice_fields = {
  playing = function(self) return position_of(self[RECORD]) ~= nil end,
  position = function(self) return position_of(self[RECORD]) or 0.0 end,
}
for _, name in ipairs { "paused", table.unpack(OPTIONS) } do
  voice_fields[name] = function(self) return self[RECORD][name] end
end
local voice_meta =
  class.define { name = "voice", methods = voice_methods, fields = {}, computed = voice_fields }
local refuse_field = voice_meta.__newindex

function voice_meta.__newindex(self, name, value)
  if name == "playing" or not voice_fields[name] then return refuse_field(self, name, value) end
  local record, now = self[RECORD], host.rt.time
  if name == "position" then
    value = check.number(value, "voice", name, 0, (host.sound_facts(record.sound)))
  else
    value = check_setting(value, "voice", name)
  end
  if name ~= "volume" and name ~= "pan" then
    -- These fields change how the position advances, so measure it from now on. A voice that has
    -- ended is dropped first, or the change could bring it back.
    local position = position_of(record)
    if not position then sandbox.current.audio.voices[record] = nil end
    record.position, record.since = position or 0.0, now
  end
  if name == "position" then record.began = now end
  record[name] = value
end

function voice_methods.stop(self)
  class.check_self(self, "voice:stop", "voice")
  sandbox.current.audio.voices[self[RECORD]] = nil
end

---Drops the records of voices that have ended. If all the voices of this kind are still in use, it
---stops the oldest one that does not loop.
---@param voices table<VoiceRecord, true>
---@param kind "sound"|"music"
---@return boolean room False if they are all in use and all loop.
local function make_room(voices, kind)
  local count, spent, oldest = 0, {}, nil
  for record in next, voices do
    local _, ended = progress(record)
    if ended and ended > ENDED_SECONDS then
      voices[record] = nil
    elseif ended then
      spent[#spent + 1] = record
    elseif select(2, host.sound_facts(record.sound)) == kind then
      count = count + 1
      local older = not oldest or host.stamp(record) < host.stamp(oldest)
      if older and not record.loop then oldest = record end
    end
  end
  for i = 1, #spent > MOST_ENDED and #spent or 0 do
    voices[spent[i]] = nil
  end
  if count < MOST_VOICES[kind] then return true end
  if oldest then voices[oldest] = nil end
  return oldest ~= nil
end

---@param sound? rt.Sound All of them by default.
local function stop(sound)
  local voices = sandbox.current.audio.voices
  for record in next, voices do
    if not sound or record.sound == sound then voices[record] = nil end
  end
end

---@param self any
---@param where string
---@return "sound"|"music"
local function check_sound(self, where)
  local _, kind = host.sound_facts(self)
  if not kind then check.wrong(self, where, "self", "the sound (call it with a colon)") end
  return kind
end

local sound_methods = {}

function sound_methods.play(self, options)
  local kind = check_sound(self, "sound:play")
  local where, now = kind .. ":play", host.rt.time
  local record = { sound = self, began = now, since = now, position = 0.0, paused = false }
  record.volume, record.pan, record.pitch, record.loop = 1.0, 0.0, 1.0, false
  if options ~= nil then check.options(options, where, OPTIONS) end
  for _, name in ipairs(OPTIONS) do
    local value = options and rawget(options, name)
    if value ~= nil then record[name] = check_setting(value, where, name) end
  end
  if kind == "music" then stop(self) end
  local voices = sandbox.current.audio.voices
  if make_room(voices, kind) then voices[record] = true end
  return setmetatable({ [RECORD] = record }, voice_meta)
end

function sound_methods.stop(self)
  check_sound(self, "sound:stop")
  stop(self)
end

local sound_fields = {
  duration = function(self) return (host.sound_facts(self)) end,
  playing = function(self)
    for record in next, sandbox.current.audio.voices do
      if record.sound == self and position_of(record) then return true end
    end
    return false
  end,
}
for key, value in
  next,
  class.define { name = "sound", methods = sound_methods, fields = {}, computed = sound_fields }
do
  host.sound_meta[key] = value
end

function audio.stop() stop() end

---@param volume? number
---@return number
function audio.volume(volume)
  local state = sandbox.current.audio
  if volume ~= nil then state.volume = check.number(volume, "rt.audio.volume", "volume", 0, 16) end
  return state.volume
end

return audio
