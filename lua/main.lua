-- What the host calls.
local files = require "files"
local host = require "host"
local program = require "program"
local saves = require "saves"

local main = {}

local reloader ---@type table? Set once a game that can be reloaded has loaded.

---@param build function
---@param ... any
---@return table|userdata
local function checked_build(build, ...)
  local result = build(...)
  if type(result) ~= "table" and host.physics.kind(result) ~= "world" then
    error("rt.build: the function must return a table or a world, not " .. type(result), 0)
  end
  return result
end

rawset(host.rt, "fs", host.guard("rt.fs", files.fs))
rawset(host.rt, "save", host.guard("rt.save", saves.api))
rawset(host.rt, "scenes", (require "helpers.scenes"))
rawset(host.rt, "timers", (require "helpers.timers"))
rawset(host.rt, "vec", (require "helpers.vec"))
rawset(host.rt.map, "new", (require "helpers.map"))
rawset(host.rt.gfx, "camera", (require "helpers.camera"))
rawset(host.rt.gfx, "sheet", (require "helpers.sheet"))
rawset(host.rt.audio, "group", require("audio").group)
rawset(host.rt.audio, "stop", require("audio").stop)
rawset(host.rt.audio, "volume", require("audio").volume)
rawset(host.rt, "build", function(build, ...)
  if type(build) ~= "function" then
    error("rt.build: the first argument must be a function, not " .. type(build), 2)
  end
  local result
  if reloader then
    result = reloader.build(checked_build, build, ...)
  else
    result = checked_build(build, ...)
  end
  return result
end)

function main.start()
  if host.reloadable then
    local module = require "reload.reloader"
    module.start()
    reloader = module
  else
    program.load()
    host.next_stamp(host.STAMP_PLAY)
  end
end

---@return string report
function main.reload() return assert(reloader).reload() end

---@param source string
function main.eval(source) require("eval").run(source) end

---@param source string
---@return string results
---@return boolean is_expression
function main.command(source) return require("eval").command(source) end

---@param body? rt.Body
---@return string
function main.describe(body) return body and require("describe").body(body) or "" end

main.check_id, main.carry_over_saves = saves.check_id, saves.carry_over

return main
