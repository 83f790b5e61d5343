---@meta

---Each particle gets its own value: the number, or one at random from `{ min, max }`.
---@alias rt.Range number|number[]

---@class rt.EmitterOptions
---@field x? number Where particles are born. They do not follow the emitter afterwards.
---@field y? number
---@field rate? number Particles born each second, in `update`. 0 by default.
---@field limit? integer While this many are alive, none is born. 100,000 by default.
---@field width? number They are born anywhere in a box of this size about x, y.
---@field height? number
---@field radius? number They are born anywhere within this distance.
---@field lifetime? rt.Range Seconds. 1 by default.
---@field speed? rt.Range 100 by default.
---@field direction? number The middle of the fan in which they leave. 0 is right.
---@field spread? number The fan's whole angle. A full turn by default.
---@field gravity_x? number
---@field gravity_y? number
---@field drag? number Speed falls to 37% in 1 / drag seconds.
---@field radial_acceleration? number Away from where the emitter was at the particle's birth.
---@field tangential_acceleration? number Clockwise about that point.
---@field size? number|number[] The width, or up to 16 over a life. 4, or the image's, by default.
---@field size_variation? number From 0 to 1. Each particle is smaller by up to this share.
---@field colors? rt.Color[] Up to 16, which blend into each other over a particle's life.
---@field color? rt.Color Multiplies `colors` and the image.
---@field image? rt.Texture|rt.Sheet With none, particles are discs.
---@field random_frame? boolean Each keeps one frame of the sheet. By default it plays them all.
---@field angle? rt.Range Of the image, at birth.
---@field spin? rt.Range Radians a second.
---@field face_motion? boolean Turns the image, which should point right, the way that it moves.
---@field blend? rt.Blend That of rt.gfx.blend by default.
---@field seed? integer Gives the same particles in every run. With 0 they follow the game's seed.

---A source of particles. Every option is also a field, to read and assign.
---@class rt.Emitter: rt.EmitterOptions
---@field count integer How many particles are alive.
local emitter = {}

---@param options? rt.EmitterOptions
---@return rt.Emitter
function rt.gfx.particles(options) end

---Gives birth to a burst of particles at once.
---@param count number
---@param x? number The emitter's position by default.
---@param y? number
function emitter:emit(count, x, y) end

---Moves and ages the particles, and gives birth to those that `rate` brings.
---@param dt number Up to 60 seconds.
function emitter:update(dt) end

---Draws the particles, the oldest first.
---@param x? number An offset for all of them.
---@param y? number
function emitter:draw(x, y) end

---Removes all the particles, and forgets where the emitter was.
function emitter:clear() end
