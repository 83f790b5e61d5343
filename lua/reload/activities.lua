-- Tells the journal when the game's code is not playing, but loading or building. Such calls are
-- not recorded. Each function that runs is marked instead, so that a reload knows whether an edit
-- to it could change what a load or an rt.build makes.
local host = require "host"

local journal = host.journal

local activities = { LOAD = 1, BUILD = 2 }

---@class Activity
---@field thread thread
---@field kind integer
---@field in_play boolean

---Those under way, oldest first. A build that yields can outlast one that began before it.
---@type Activity[]
local under_way = {}

local function tell_journal()
  local newest = under_way[#under_way] or {}
  journal.set_loading(newest.thread, newest.kind, newest.in_play)
end

local ENDING = {
  __close = function(activity)
    for i = #under_way, 1, -1 do
      if under_way[i] == activity then table.remove(under_way, i) end
    end
    tell_journal()
  end,
}

---@param kind integer LOAD or BUILD.
---@param in_play boolean It may call functions that play has already called.
---@return table activity It lasts until it is closed.
function activities.begin(kind, in_play)
  local activity = { thread = coroutine.running(), kind = kind, in_play = in_play }
  under_way[#under_way + 1] = activity
  tell_journal()
  return setmetatable(activity, ENDING)
end

---@return boolean
function activities.is_loading()
  return under_way[1] ~= nil and under_way[#under_way].kind == activities.LOAD
end

---@param definition Definition
---@param kind integer
---@return boolean
function activities.has_run_in(definition, kind)
  return not definition.sites[1] or journal.has_run_in(definition.probe, kind)
end

local OWN_STAMPS = host.STAMP_LOAD // 2
local next_own_stamp = OWN_STAMPS

local RESUMING = {
  __close = function(before)
    next_own_stamp = math.min(host.next_stamp(before.stamp), host.STAMP_LOAD - 1)
    if next_own_stamp > OWN_STAMPS * 3 // 2 then next_own_stamp = OWN_STAMPS end
    journal.pause(before.paused)
  end,
}

---Until the result is closed, what is made counts as the runtime's own, and nothing is recorded or
---traced. So the game's objects get the same stamps whether or not the reloader had work to do.
---@return table guard
function activities.begin_own_work()
  local paused, stamp = journal.pause(true), host.next_stamp(next_own_stamp)
  return setmetatable({ paused = paused, stamp = stamp }, RESUMING)
end

return activities
