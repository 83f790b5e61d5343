-- Lets tests share runs of the binary, which is slow to start under the sanitizers. The tests go
-- on side by side, and what they all ask for next is served at once.
local check = require "check"

local batch = {}

local waiting = {}

local function resume(thread, answer)
  local _, request = assert(coroutine.resume(thread, answer))
  if request then waiting[#waiting + 1] = { thread = thread, request = request } end
end

function batch.test(name, body)
  resume(coroutine.create(function() check.test(name, body) end))
end

-- For a test: returns the answer to `request`.
batch.ask = coroutine.yield

-- Finishes the tests. `serve` takes a list of requests, and returns one of answers.
function batch.done(serve)
  while waiting[1] do
    local round, requests = waiting, {}
    waiting = {}
    for i, each in ipairs(round) do
      requests[i] = each.request
    end
    local answers = serve(requests)
    for i, each in ipairs(round) do
      resume(each.thread, answers[i])
    end
  end
  check.done()
end

return batch
