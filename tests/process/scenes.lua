-- Paints small scenes for tests to look at. All that the tests of a file ask for at once are painted
-- side by side in one screenshot, since starting OpenGL takes longer than painting them.
local batch = require "batch"
local check = require "check"
local png = require "png"
local shell = require "shell"

local scenes = { SIDE = 100, test = batch.test }

local SIDE, COLUMNS = scenes.SIDE, 8

-- More files for the scenes to load, by name.
scenes.files = {
  ["quarters.png"] = png.of("rg bk", 10),
  ["holed.png"] = png.of("r_ _b", 10),
}

local Picture = {}
Picture.__index = Picture

function Picture:at(x, y)
  return self.pixel(self.left + x, self.top + y)
end

function Picture:channels(x, y)
  local value = tonumber(self:at(x, y):sub(2), 16)
  return value >> 16, value >> 8 & 255, value & 255
end

-- Takes x, y, colour triples. Drivers round blended colours differently, so each channel may be off
-- by 2.
function Picture:shows(...)
  local list = { ... }
  for i = 1, #list, 3 do
    local x, y, expected = table.unpack(list, i, i + 2)
    for channel, value in ipairs { self:channels(x, y) } do
      if math.abs(value - tonumber(expected:sub(2 * channel, 2 * channel + 1), 16)) > 2 then
        error(("expected %s at %d, %d; got %s"):format(expected, x, y, self:at(x, y)), 2)
      end
    end
  end
end

-- For black on white: how many pixels' worth of ink there is, how many pixels are grey, and the
-- left, top, right and bottom of it all.
function Picture:ink()
  local area, greys, left, top, right, bottom = 0, 0, SIDE, SIDE, 0, 0
  for y = 0, SIDE - 1 do
    for x = 0, SIDE - 1 do
      local darkness = 1 - self:channels(x, y) / 255
      area = area + darkness
      if darkness > 0.1 then
        greys = greys + (darkness < 0.9 and 1 or 0)
        left, right = math.min(left, x), math.max(right, x + 1)
        top, bottom = math.min(top, y), math.max(bottom, y + 1)
      end
    end
  end
  return area, greys, table.concat({ left, top, right, bottom }, " ")
end

-- How many pixels differ from the other picture's by more than `tolerance` in some channel.
function Picture:differences(other, tolerance)
  local count = 0
  for y = 0, SIDE - 1 do
    for x = 0, SIDE - 1 do
      if self:at(x, y) ~= other:at(x, y) then
        local r, g, b = self:channels(x, y)
        local r2, g2, b2 = other:channels(x, y)
        local gap = math.max(math.abs(r - r2), math.abs(g - g2), math.abs(b - b2))
        count = count + (gap > tolerance and 1 or 0)
      end
    end
  end
  return count
end

-- Each of `bodies` is code that draws on a white square of SIDE pixels, with rt.gfx as `g`. Returns
-- a picture for each. `options` may give a `driver`, for SDL_RENDER_DRIVER or "card", and `pixel_art`.
function scenes.paint_with(options, ...)
  return table.unpack(batch.ask { options = options, bodies = { ... } })
end

function scenes.paint(...)
  return scenes.paint_with({ driver = "opengl" }, ...)
end

local GAME = [[
  rt.config{ width = %d, height = %d, pixel_art = %s }
  local g, quarters, holed = rt.gfx, rt.gfx.image("quarters.png"), rt.gfx.image("holed.png")
  local scenes = { %s }
  function rt.draw()
    g.clear("#fff")
    for i, scene in ipairs(scenes) do
      local x, y = (i - 1) %% COLUMNS * SIDE, (i - 1) // COLUMNS * SIDE
      g.clip(x, y, SIDE, SIDE)
      g.push{ x = x, y = y }
      scene()
      g.pop()
      g.blend()
      g.mask()
    end
  end
]]

-- Under another name, Mesa's emulation gets the shaders that the runtime uses on a real card.
-- Mesa never frees that name.
local ENVIRONMENTS = { card = "SDL_RENDER_DRIVER=opengl force_gl_renderer=Card MESA_DEBUG=silent ASAN_OPTIONS=detect_leaks=0" }

local function paint_all(options, bodies, pictures)
  local functions = "function()\n" .. table.concat(bodies, "\nend, function()\n") .. "\nend"
  local height = (#bodies + COLUMNS - 1) // COLUMNS * SIDE
  local source = GAME:gsub("COLUMNS", COLUMNS):gsub("SIDE", SIDE)
  scenes.files["main.lua"] = source:format(COLUMNS * SIDE, height, options.pixel_art, functions)
  local folder <close> = shell.folder(scenes.files)
  folder.environment = ENVIRONMENTS[options.driver] or "SDL_RENDER_DRIVER=" .. options.driver
  local result = folder:run("main.lua", "--headless", "--ticks", "1", "--screenshot", "out.png")
  check.equal(result.err, "")
  local _, _, pixel = shell.png(folder.path .. "/out.png")
  for i, picture in ipairs(pictures) do
    picture.pixel, picture.left, picture.top = pixel, (i - 1) % COLUMNS * SIDE, (i - 1) // COLUMNS * SIDE
  end
end

local function serve(requests)
  local groups, answers = {}, {}
  for i, request in ipairs(requests) do
    local options = { driver = request.options.driver, pixel_art = request.options.pixel_art or false }
    local key = options.driver .. tostring(options.pixel_art)
    groups[key] = groups[key] or { options = options, bodies = {}, pictures = {} }
    answers[i] = {}
    for j, body in ipairs(request.bodies) do
      answers[i][j] = setmetatable({}, Picture)
      table.insert(groups[key].bodies, body)
      table.insert(groups[key].pictures, answers[i][j])
    end
  end
  for _, group in pairs(groups) do
    paint_all(group.options, group.bodies, group.pictures)
  end
  return answers
end

function scenes.done()
  batch.done(serve)
end

return scenes
