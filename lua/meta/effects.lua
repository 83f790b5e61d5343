---@meta

---A fragment shader. Each uniform of its file is a field, to read and assign: a number, a boolean,
---a list of numbers, a colour or an rt.Texture. An array is a list of those.
---@class rt.Shader
---@field [string] any
local shader = {}

---Loads a GLSL ES 3.00 file that defines
---`vec4 effect(vec4 color, sampler2D image, vec2 uv, vec2 position)`. Saving the file changes the
---running game. Each call gives a shader with uniforms of its own.
---@param path string
---@param uniforms? table<string, any> Their first values. Any other starts at zero.
---@return rt.Shader
function rt.gfx.shader(path, uniforms) end

---Later drawing uses the shader, until `detach` or the end of the frame.
function shader:attach() end

---Goes back to the shader that was attached before, or to none.
function shader:detach() end

---@class rt.MeshOptions
---@field vertices table[] Each is {x, y, u?, v?, color?}, in that order or by those names.
---@field indices? integer[] Three vertices' numbers for each triangle. By default, 1, 2, 3 and on.
---@field image? rt.Texture u and v run from 0 to 1 across it.

---Triangles. Its options are also fields, and its vertices may be changed in place.
---@class rt.Mesh: rt.MeshOptions
local mesh = {}

---@param options rt.MeshOptions
---@return rt.Mesh
function rt.gfx.mesh(options) end

---@param x? number Where the mesh's 0, 0 goes.
---@param y? number
---@param options? rt.DrawOptions All but the flips and `region`.
function mesh:draw(x, y, options) end

---@class rt.LightsOptions
---@field ambient? rt.Color The light that is everywhere. Black by default.
---@field world? rt.World Its bodies cast shadows, except sensors.
---@field ignore? string[] Layers whose bodies cast none.
---@field shade_bodies? boolean A body lies in its own shadow. By default it is lit.

---A set of lights. Its options are also fields.
---@class rt.Lights: rt.LightsOptions
local lights = {}

---@param options? rt.LightsOptions
---@return rt.Lights
function rt.gfx.lights(options) end

---@class rt.LightOptions
---@field x? number
---@field y? number
---@field radius? number How far it reaches. 200 by default.
---@field color? rt.Color
---@field intensity? number Multiplies the colour. 1 by default.
---@field falloff? number The light at a distance d is (1 - d² / radius²) ^ falloff. 2 by default.
---@field spread? number The whole angle of a cone. By default it shines all round.
---@field angle? number The direction of the cone. 0 is to the right.
---@field softness? number The radius of the source, which blurs its shadows. 4 by default.
---@field shadows? boolean True by default. A body that holds the light never casts one.
---@field visible? boolean True by default.

---A light. Its options are also fields.
---@class rt.Light: rt.LightOptions

---@param options? rt.LightOptions
---@return rt.Light
function lights:add(options) end

---@param light rt.Light
function lights:remove(light) end

---Removes all the lights.
function lights:clear() end

---Multiplies all that has been drawn by the ambient colour plus the lights, up to twice its own
---colour. Call it with the camera attached.
function lights:draw() end
