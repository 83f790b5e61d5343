-- What the host calls.
local host = require "host"
local modules = require "modules"
local sandbox = require "sandbox"

local main = {}

rawset(host.rt, "fs", host.guard("rt.fs", require("files").fs))

function main.start()
  host.next_stamp(host.STAMP_LOAD)
  sandbox.enter(sandbox.new(modules))
  modules.dofile(host.main_file)
  if sandbox.current.rt.init then sandbox.current.rt.init() end
  host.next_stamp(host.STAMP_PLAY)
end

return main
