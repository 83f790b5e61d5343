-- The Lua half of rt.audio: the methods of sounds, voices and groups. A voice is one playing of a
-- sound, and a group is a set of voices that share a volume and effects.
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
local MOST_GROUPS = 64
local SHORTEST_LOOP = 0.01 -- Each repeat of music costs a seek in its file.
local LOW_PASS_OFF = 20000.0
local RANGES = {
  volume = { 0.0, 16.0 },
  pan = { -1.0, 1.0 },
  pitch = { 1 / 16, 16.0 },
  low_pass = { 20.0, LOW_PASS_OFF },
  reverb = { 0.0, 1.0 },
}
local OPTIONS = { "volume", "pan", "pitch", "loop", "loop_start", "loop_end", "group" }
local GROUP_DEFAULTS = { volume = 1.0, low_pass = LOW_PASS_OFF, reverb = 0.0 }
local GROUP_NAME = "(group)" -- The key under which a game's group object holds its name.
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
---@field loop_start? number
---@field loop_end? number
---@field paused boolean
---@field group? string

---@class GroupRecord
---@field volume number
---@field low_pass number
---@field reverb number

---@class AudioState
---@field volume number
---@field voices table<VoiceRecord, true>
---@field groups table<string, GroupRecord>

---The part of the sound that a looping voice repeats. If the file has been saved too short for the
---voice's loop points, that is all of it.
---@param record VoiceRecord
---@return number start
---@return number finish
local function loop_points(record)
  local duration = host.sound_facts(record.sound)
  local start, finish = record.loop_start or 0.0, math.min(record.loop_end or duration, duration)
  if finish - start < SHORTEST_LOOP then return 0.0, duration end
  return start, finish
end

---Works out where a voice is now.
---@param record VoiceRecord
---@return number position
---@return number? ended How long ago it reached its end, if it has.
local function progress(record)
  local duration = host.sound_facts(record.sound)
  local position = record.position
  if not record.paused then position = position + (host.rt.time - record.since) * record.pitch end
  if record.loop then
    local start, finish = loop_points(record)
    return position < finish and position or start + (position - start) % (finish - start)
  end
  return position, position >= duration and (position - duration) / record.pitch or nil
end

---@param record VoiceRecord
---@return number? position Nil once it has ended or been stopped.
local function position_of(record)
  if not sandbox.current.audio.voices[record] then return nil end
  local position, ended = progress(record)
  return not ended and position or nil
end

---Rounding, or a tween that overshoots, can take a number out of its range, so it is clamped. One
---that is out by half of the range or more is a mistake, such as a volume in percent.
---@param value any
---@param where string
---@param name string
---@return number
local function check_clamped(value, where, name)
  local low, high = RANGES[name][1], RANGES[name][2]
  local slack = (high - low) / 2
  if type(value) == "number" and value > low - slack and value < high + slack then
    value = math.min(math.max(value, low), high)
  end
  return check.number(value, where, name, low, high)
end

-- Having a metatable of the runtime's keeps a reload from renaming a record's fields.
local group_record_meta = {}

---Returns the group's record, which is made when its name is first used.
---@param name string
---@return GroupRecord
local function group_record(name)
  local groups = sandbox.current.audio.groups
  if groups[name] then return groups[name] end
  local count = 0
  for _ in next, groups do
    count = count + 1
  end
  if count >= MOST_GROUPS then
    error("rt.audio.group: a game can have at most " .. MOST_GROUPS .. " groups", 0)
  end
  local record = setmetatable({}, group_record_meta)
  for field, default in next, GROUP_DEFAULTS do
    record[field] = default
  end
  groups[name] = record
  return record
end

local group_fields = { name = function(self) return self[GROUP_NAME] end }
for field in next, GROUP_DEFAULTS do
  group_fields[field] = function(self) return group_record(self[GROUP_NAME])[field] end
end
local group_methods = {}
local group_meta =
  class.define { name = "group", methods = group_methods, fields = {}, computed = group_fields }
local refuse_group_field = group_meta.__newindex

function group_meta.__newindex(self, field, value)
  if not GROUP_DEFAULTS[field] then return refuse_group_field(self, field, value) end
  if value == nil then value = GROUP_DEFAULTS[field] end
  group_record(self[GROUP_NAME])[field] = check_clamped(value, "group", field)
end

function group_meta.__eq(a, b) return rawget(a, GROUP_NAME) == rawget(b, GROUP_NAME) end

function group_methods.stop(self)
  class.check_self(self, "group:stop", "group")
  local voices = sandbox.current.audio.voices
  for record in next, voices do
    if record.group == self[GROUP_NAME] then voices[record] = nil end
  end
end

---@param name string
---@return rt.Group
function audio.group(name)
  if type(name) ~= "string" or string.find(name, "\0", 1, true) then
    check.wrong(name, "rt.audio.group", "name", "text")
  end
  group_record(name)
  return setmetatable({ [GROUP_NAME] = name }, group_meta)
end

---@param value any A group, its name, or nil for none.
---@param where string
---@return string? name
local function check_group(value, where)
  if value == nil then return nil end
  if getmetatable(value) == "group" then return value[GROUP_NAME] end
  if type(value) ~= "string" then check.wrong(value, where, "group", "a group or its name") end
  return audio.group(value).name
end

---Checks a value for a field of the voice, and returns what its record should hold.
---@param record VoiceRecord
---@param value any
---@param where string
---@param name string
---@return any
local function check_setting(record, value, where, name)
  if RANGES[name] then return check_clamped(value, where, name) end
  if name == "group" then return check_group(value, where) end
  if name == "loop" or name == "paused" then
    if type(value) ~= "boolean" then check.wrong(value, where, name, "true or false") end
    return value
  end
  if value == nil and name ~= "position" then return nil end
  value = check.number(value, where, name, 0, (host.sound_facts(record.sound)))
  if name == "position" then return value end
  local start, finish = loop_points(record)
  if name == "loop_start" and finish - value < SHORTEST_LOOP then
    check.wrong(value, where, name, "at least " .. SHORTEST_LOOP .. " s before loop_end")
  elseif name == "loop_end" and value - start < SHORTEST_LOOP then
    check.wrong(value, where, name, "at least " .. SHORTEST_LOOP .. " s after loop_start")
  end
  return value
end

local voice_methods = {}
local voice_fields = {
  playing = function(self) return position_of(self[RECORD]) ~= nil end,
  position = function(self) return position_of(self[RECORD]) or 0.0 end,
  loop_start = function(self) return (loop_points(self[RECORD])) end,
  loop_end = function(self) return (select(2, loop_points(self[RECORD]))) end,
  group = function(self) return self[RECORD].group and audio.group(self[RECORD].group) end,
}
for _, name in ipairs { "paused", "volume", "pan", "pitch", "loop" } do
  voice_fields[name] = function(self) return self[RECORD][name] end
end
local voice_meta =
  class.define { name = "voice", methods = voice_methods, fields = {}, computed = voice_fields }
local refuse_field = voice_meta.__newindex

function voice_meta.__newindex(self, name, value)
  if name == "playing" or not voice_fields[name] then return refuse_field(self, name, value) end
  local record, now = self[RECORD], host.rt.time
  value = check_setting(record, value, "voice", name)
  local moves = name ~= "volume" and name ~= "pan" and name ~= "group"
  if moves then
    -- These fields change how the position advances, so measure it from now on. A voice that has
    -- ended is dropped first, or the change could bring it back.
    local position = position_of(record)
    if not position then sandbox.current.audio.voices[record] = nil end
    record.position, record.since = position or 0.0, now
  end
  if name == "position" then record.began = now end
  record[name] = value
  if moves and record.loop and (record.loop_start or record.loop_end) then
    -- A voice that finds itself past the end of its loop goes to the start of it.
    local start, finish = loop_points(record)
    if record.position >= finish then record.position = start end
  end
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
    -- A sound that starts at a pitch of 0 is a mistake, which clamping would hide.
    if name == "pitch" and value then check.number(value, where, name, 1 / 16, 16) end
    if value ~= nil then record[name] = check_setting(record, value, where, name) end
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
  if volume ~= nil then state.volume = check_clamped(volume, "rt.audio.volume", "volume") end
  return state.volume
end

return audio
