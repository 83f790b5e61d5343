local check = require "check"
local test = check.test

local DT = 1 / 60

local function run(timers, ticks)
  for _ = 1, ticks do
    timers:update(DT)
  end
end

test("vectors do arithmetic, with anything that has an x and a y", function()
  local a, body = rt.vec(3, 4), rt.physics.world():circle { x = 1, y = 2, r = 1 }
  check.equal(a + body, rt.vec(4, 6))
  check.equal(-(2 * a - a / 2), rt.vec(-4.5, -6))
  check.equal(a:length() + a:dot(body) + a:cross(body), 5 + 11 + 2)
  check.equal(a:distance { x = 0, y = 0 }, 5)
  check.equal(a:normalized(), rt.vec(0.6, 0.8))
  check.equal(rt.vec(0, 0):normalized(), rt.vec(0, 0))
  check.equal(a:limited(2.5), rt.vec(1.5, 2))
  check.equal(a:limited(9), a)
  check.near(rt.vec(1, 0):rotated(1):angle(), 1, 1e-12)
  check.equal(tostring(rt.vec(body):lerp(a, 0.5)), "(2, 3)")
  check.equal(a, rt.vec(3, 4))
end)

test("a timer fires on the tick at which it is due, and a repeat does not drift", function()
  local timers, once, often = rt.timers(), 0, 0
  timers:after(1, function()
    once = once + 1
  end)
  timers:every(0.007, function()
    often = often + 1
  end)
  run(timers, 59)
  check.equal(once, 0)
  run(timers, 1)
  check.equal(once, 1)
  run(timers, 360)
  check.equal(once .. " " .. often, "1 1000")
end)

test("an action may add, cancel and clear timers", function()
  local timers, log = rt.timers(), {}
  local function note(text)
    return function()
      log[#log + 1] = text
    end
  end
  local doomed
  timers:after(0, function()
    doomed:cancel()
    timers:after(0, note("added"))
  end)
  doomed = timers:after(0, note("cancelled"))
  timers:after(0, note("third"))
  run(timers, 2)
  timers:every(0.001, function()
    note("clearing")()
    timers:clear()
  end)
  timers:after(0, note("cleared"))
  run(timers, 2)
  check.equal(table.concat(log, " "), "third added clearing")
end)

test("a tween waits, eases, ends exactly, and tells", function()
  local timers, thing, done = rt.timers(), { x = 0 }, 0
  local options = { delay = 0.5, ease = "in" }
  function options.done()
    done = done + 1
  end
  timers:tween(1, thing, { x = 0.3 }, options)
  options.ease = "out"
  thing.x = 0.1
  run(timers, 60)
  check.near(thing.x, 0.15, 1e-9)
  run(timers, 40)
  check.equal(thing.x .. " " .. done, "0.3 1")
end)

test("a tween takes its fields from those that were running, as it starts", function()
  local timers, thing, done = rt.timers(), { x = 0, y = 0 }, false
  timers:tween(0, thing, { y = -1 }, { delay = 0.75 })
  timers:tween(1, thing, { x = 60, y = 60 }, { done = function() done = true end })
  run(timers, 30)
  timers:tween(0.1, thing, { x = 0 })
  run(timers, 3)
  check.near(thing.x, 15, 1e-9)
  check.near(thing.y, 33, 1e-9)
  run(timers, 30)
  check.equal(thing.x .. " " .. thing.y .. " " .. tostring(done), "0.0 -1.0 true")
end)

test("every easing leaves its start and nears its goal", function()
  for ease in ("linear in out in_out back elastic bounce"):gmatch("%S+") do
    local timers, thing = rt.timers(), { x = 0 }
    timers:tween(1, thing, { x = 1 }, { ease = ease })
    timers:update(0.001)
    check.near(thing.x, 0, 0.01, ease)
    timers:update(0.998)
    check.near(thing.x, 1, 0.01, ease)
  end
end)

test("a tween moves a body, until it is removed", function()
  local timers, body = rt.timers(), rt.physics.world():box { x = 0, y = 0, w = 1, h = 1 }
  timers:tween(1, body, { x = 60 }, { done = error })
  run(timers, 30)
  body:remove()
  run(timers, 60)
  check.near(body.x, 30, 1e-9)
end)

test("the top scene is played, and all are drawn", function()
  local scenes, log = rt.scenes(), {}
  local function scene(name)
    local result = {}
    for method in ("enter leave update draw"):gmatch("%a+") do
      result[method] = function(self, argument)
        assert(self == result)
        log[#log + 1] = name .. "." .. method .. (argument or "")
      end
    end
    return result
  end
  local play, pause = scene("play"), scene("pause")
  scenes:update(1)
  scenes:switch(play, 7)
  scenes:push(pause)
  scenes:update(2)
  scenes:draw(3)
  check.equal(scenes.current, pause)
  scenes:switch {}
  scenes:pop()
  check.equal(
    table.concat(log, " "),
    "play.enter7 pause.enter pause.update2 play.draw3 pause.draw3 pause.leave play.leave"
  )
  check.fails("there is no scene", scenes.pop, scenes)
end)

test("a camera follows with its lag, inside its limits", function()
  local camera = rt.gfx.camera { lag = 0.5, zoom = 2, limits = { 0, 0, 5000, 100 } }
  camera:follow(1000, 0)
  check.equal(camera.x .. " " .. camera.y, "1000.0 50.0")
  for _ = 1, 30 do
    camera:follow(2000, 0)
  end
  check.near(camera.x, 2000 - 1000 / math.exp(1), 1e-6)
  camera.x = -500
  check.equal(table.concat({ camera:visible() }, " "), "0.0 -100.0 400.0 300.0")
  check.equal(table.concat({ camera:to_world(400, 300) }, " "), "200.0 50.0")
  check.equal(table.concat({ camera:to_canvas(200, 50) }, " "), "400.0 300.0")
end)

test("a camera that has no position yet reads as the middle of its view, and can be moved", function()
  local camera = rt.gfx.camera { lag = 1 }
  camera.x = camera.x + 10
  check.equal(table.concat({ camera:to_world(0, 0) }, " ") .. " " .. camera.y, "10.0 0.0 300.0")
  camera:follow(410, 5000)
  check.equal(camera.y, 5000)
end)

test("an animation loops, or stops on its last frame", function()
  local sheet = rt.gfx.sheet("data/strip.png", 1, 1)
  for loop, expected in pairs { [true] = "3113113", [false] = "3111111" } do
    local animation, seen = sheet:animation { frames = { 3, 1, 1 }, fps = 10, loop = loop }, ""
    for _ = 1, 7 do
      seen = seen .. animation.frame
      check.equal(animation.done, not loop and #seen > 3)
      run(animation, 6)
    end
    check.equal(seen, expected)
  end
end)

test("text is measured as it is laid out", function()
  local width, height = rt.gfx.measure("Hello world", { size = 20 })
  check.equal(height, 25)
  check.equal(select(2, rt.gfx.measure("Hello world", { size = 20, width = width })), 25)
  check.equal(select(2, rt.gfx.measure("Hello world", { size = 20, width = width - 1 })), 50)
  check.equal(rt.gfx.measure("Hello world", { size = 40 }), 2 * width)
  check.equal(rt.gfx.measure(""), 0)
end)

test("lines break after spaces and hyphens, and keep punctuation with its letter", function()
  -- The first line as it should be, what would also fit on it, and the rest, which is narrower.
  for _, case in ipairs {
    { "wide words", "   ", "end" },
    { "somewhat-", "l", "ike" },
    { "down to", " -", "five" },
    { "一二三四", "「", "五」" },
    { "一二三四", "チ", "ョ" },
    { "一二三四", "五", "。" },
    { "一二三四，", "a", "bc" },
  } do
    local text, room = table.concat(case), rt.gfx.measure(case[1] .. case[2])
    local width, height = rt.gfx.measure(text, { width = room + 0.01 })
    check.equal(width .. " " .. height, rt.gfx.measure(case[1]) .. " 40.0", text)
  end
  local width = rt.gfx.measure("word")
  check.equal(select(2, rt.gfx.measure("word   \r\nword", { width = width })), 40)
  check.equal(rt.gfx.measure("\u{feff}wo\u{ad}rd\u{fe0f}"), rt.gfx.measure("wo") + rt.gfx.measure("rd"))
end)

test("misuse names the call, at the game's line, and suggests what was meant", function()
  local timers, camera, sheet = rt.timers(), rt.gfx.camera(), rt.gfx.sheet("data/strip.png", 1, 1)
  for source, message in pairs {
    ["rt.vec(1)"] = "rt.vec: 'y' must be a number, not nil",
    ["return rt.vec(1, 2) + 1"] = "must be something with an x and a y",
    ["rt.vec(1, 2):lenght()"] = "vec: unknown field 'lenght' (did you mean 'length'?)",
    ["camera.zom = 2"] = "camera: unknown field 'zom' (did you mean 'zoom'?)",
    ["camera.follow(1, 2)"] = "call it with a colon",
    ["camera:attach()"] = "camera:attach: drawing only works inside rt.draw",
    ["rt.gfx.camera{ limit = {} }"] = "unknown option 'limit' (did you mean 'limits'?)",
    ["timers:every(0, print)"] = "'seconds' must be from 0.001",
    ["timers:after(1)"] = "'action' must be a function, not nil",
    ["timers:tween(1, {}, { x = 1 })"] = "'object.x' must be a number, not nil",
    ["timers:tween(1, {}, {}, { ease = 'cubic' })"] = "'ease' must be 'linear', 'in'",
    ["sheet:draw(4, 0, 0)"] = "sheet:draw: 'frame' must be from 1 to 3, not 4",
    ["rt.input.down('lshift')"] = "(did you mean 'left_shift'?)",
    ["rt.input.down('rctrl')"] = "(did you mean 'right_ctrl'?)",
    ["rt.input.down('mouse1')"] = "(did you mean 'mouse_left'?)",
    ["sheet.count = 1"] = "'count' can only be read",
    ["return sheet.image.w"] = "image: unknown field 'w'",
    ["rt.gfx.sheet('data/strip.png', 9, 9)"] = "is 3 by 1 pixels, too small for one frame",
    ["rt.gfx.measure('a', { font = 'a.ttf' })"] = "'font' must be a font from rt.gfx.font",
  } do
    local misuse = assert(load("local timers, camera, sheet = ... " .. source, "=game"))
    check.fails(message, misuse, timers, camera, sheet)
    check.fails("game:1: ", misuse, timers, camera, sheet)
  end
end)

check.done()
