---@meta

---@class rt.audio
rt.audio = {}

---Loads an effect, or finds it again: WAV, Ogg Vorbis or MP3. It is decoded at once.
---@param path string
---@return rt.Sound
function rt.audio.sound(path) end

---Loads music, or finds it again. It is decoded as it plays, and effects never take its voice.
---@param path string
---@return rt.Sound
function rt.audio.music(path) end

---Stops every voice.
function rt.audio.stop() end

---The volume of everything, which starts at 1.
---@param volume? number Sets it, from 0 to 16.
---@return number
function rt.audio.volume(volume) end

---An effect or music. It changes when its file is saved.
---@class rt.Sound
---@field duration number In seconds.
---@field playing boolean Whether any voice of it is.
local sound = {}

---@class rt.PlayOptions
---@field volume? number From 0 to 16. 1 by default.
---@field pan? number From -1, the left, to 1. 0 by default.
---@field pitch? number From 1/16 to 16; 2 is twice as fast and an octave up. 1 by default.
---@field loop? boolean

---Starts a voice. An effect may overlap itself; music that is playing starts again.
---@param options? rt.PlayOptions
---@return rt.Voice
function sound:play(options) end

---Stops every voice of it.
function sound:stop() end

---One playing of a sound. All fields but `playing` can be assigned.
---@class rt.Voice
---@field volume number
---@field pan number
---@field pitch number
---@field loop boolean
---@field paused boolean
---@field position number Seconds into the sound; 0 once it is over.
---@field playing boolean It has neither ended nor been stopped. It may be paused.
local voice = {}

function voice:stop() end
