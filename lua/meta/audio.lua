---@meta

---@class rt.audio
rt.audio = {}

---Loads a sound effect from a WAV, FLAC, Ogg Vorbis, Opus or MP3 file, and decodes all of it at
---once. Loading the same path again returns the same value.
---@param path string
---@return rt.Sound
function rt.audio.sound(path) end

---Loads music, which is decoded as it plays. Music has voices of its own, so effects never cut it
---off. Loading the same path again returns the same value.
---@param path string
---@return rt.Sound
function rt.audio.music(path) end

---Returns the group of that name, which is made when the name is first used.
---@param name string
---@return rt.Group
function rt.audio.group(name) end

---Stops every voice.
function rt.audio.stop() end

---Returns the master volume, which starts at 1.
---@param volume? number If given, sets it first. From 0 to 16.
---@return number
function rt.audio.volume(volume) end

---An effect or music. It changes when its file is saved.
---@class rt.Sound
---@field duration number In seconds.
---@field playing boolean Whether any of its voices is playing.
local sound = {}

---@class rt.PlayOptions
---@field volume? number From 0 to 16. 1 by default.
---@field pan? number From -1, the left, to 1. 0 by default.
---@field pitch? number From 1/16 to 16; 2 is twice as fast and an octave up. 1 by default.
---@field loop? boolean
---@field loop_start? number Where a loop goes back to, in seconds. 0 by default.
---@field loop_end? number Where a loop goes back from, in seconds. The sound's end by default.
---@field group? rt.Group|string A group, or its name.

---Starts a voice. An effect may overlap itself; music that is playing starts again.
---@param options? rt.PlayOptions
---@return rt.Voice
function sound:play(options) end

---Stops every voice that is playing this sound.
function sound:stop() end

---One playing of a sound. All fields but `playing` can be assigned.
---@class rt.Voice
---@field volume number
---@field pan number
---@field pitch number
---@field loop boolean
---@field loop_start number
---@field loop_end number
---@field group? rt.Group It can be assigned a group's name too.
---@field paused boolean
---@field position number Seconds into the sound; 0 once it is over.
---@field playing boolean True until it ends or is stopped, even while it is paused.
local voice = {}

function voice:stop() end

---Voices that share a volume and effects. All fields but `name` can be assigned, and assigning nil
---restores the default.
---@class rt.Group
---@field name string
---@field volume number Multiplies the volume of each voice. From 0 to 16. 1 by default.
---@field low_pass number The cutoff in hertz, from 20 to 20,000, the default, which is off.
---@field reverb number How much the voices echo, from 0, the default, to 1.
local group = {}

---Stops every voice in the group.
function group:stop() end
