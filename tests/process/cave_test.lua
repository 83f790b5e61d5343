-- Plays games/cave. Bats are chaotic, so the whole game is played by a bot, and each rule is tried in
-- a small scene.
local check = require "check"
local shell = require "shell"
local test = check.test

local GAME = shell.project .. "/games/cave"
local folder <close> = shell.folder {}
shell.must("cp -r " .. shell.quote(GAME, folder.path .. "/game"))

-- Plays with `code` at the end of main.lua, where it sees that file's locals, and returns what the
-- expression `report` gives at the end.
local function play(code, keys, ticks, report, ...)
  local main = ("%s\n%s\nfunction _G.report() return %s end"):format(shell.read(GAME .. "/main.lua"), code, report)
  shell.write(folder.path .. "/game/main.lua", main)
  shell.write(folder.path .. "/keys", keys .. "\n" .. ticks .. " end")
  folder.environment = "ASAN_OPTIONS=detect_leaks=0" -- The graphics driver does not free all that it takes.
  local result = folder:run("game", "--headless", "--seed", "1", "--replay", "keys", "--eval", "report()", ...)
  check.equal(result.err, "")
  return (result.out:gsub("\t", " "):gsub("\n$", ""))
end

local function taps(key, ...)
  local lines = {}
  for i, tick in ipairs { ... } do
    lines[i] = ("%d press %s\n%d release %s\n"):format(tick, key, tick + 1, key)
  end
  return table.concat(lines)
end

local function picture(code, keys, ticks, report)
  local said = play(code, keys, ticks, report or "0", "--screenshot", "a.png")
  local pixel = select(3, shell.png(folder.path .. "/a.png"))
  return function(x, y)
    local r, g, b = pixel(math.floor(x), math.floor(y)):match("(%x%x)(%x%x)(%x%x)")
    return tonumber(r, 16), tonumber(g, 16), tonumber(b, 16)
  end, said
end

-- It walks downhill on a map of the distances to the nearest unlit brazier.
local BOT = [[
  local STEP, distances, lit = 32, nil, nil
  local function key(x, y) return x * 100 + y end
  local function survey()
    local queue = {}
    distances, lit = {}, braziers.count_lit()
    local function visit(x, y, distance)
      if distances[key(x, y)] or #level.world:query_circle(x * STEP, y * STEP, 15, { layer = "stone" }) > 0 then return end
      distances[key(x, y)], queue[#queue + 1] = distance, { x, y, distance }
    end
    for _, each in ipairs(braziers.all) do
      if not each.lit then visit(each.body.x // STEP, each.body.y // STEP, 0) end
    end
    for _, cell in ipairs(queue) do
      local x, y, distance = table.unpack(cell)
      assert(x > 0 and y > 0 and x * STEP < level.width and y * STEP < level.height, "the cave has a way out")
      visit(x + 1, y, distance + 1) visit(x - 1, y, distance + 1) visit(x, y + 1, distance + 1) visit(x, y - 1, distance + 1)
    end
  end
  function rt.input.direction()
    if lit ~= braziers.count_lit() then survey() end
    local best, way = math.huge, rt.vec(0, 0)
    for i = 0, 15 do
      local x, y = hero.body.x // STEP + i % 4 - 1, hero.body.y // STEP + i // 4 - 1
      local to = rt.vec(x * STEP, y * STEP) - hero.body
      local cost = (distances[key(x, y)] or math.huge) * STEP + to:length() / 2
      if cost < best then best, way = cost, to:normalized():rotated(math.sin(rt.time * 3) * 0.3) end
    end
    return way:unpack()
  end
  function rt.input.pressed(name) return name == "swing" or name == "talk" and dialogue.speech == "rescued" end
  hero.MOST_HEARTS, hero.hearts = 30, 30
]]

test("a bot lights every brazier, the bats go, and the keeper thanks it", function()
  local report = "braziers.count_lit(), #bats.all, dialogue.speech"
  check.equal(play(BOT, "", 1800, report, "--fps", "2"), "4 0 thanks")
end)

local BESIDE_BAT = "local bat, count = bats.all[4], #bats.all hero.body.x, hero.body.y = bat.body.x + 50, bat.body.y"

test("a hit flashes a bat white and throws sparks, and a second one ends it", function()
  local report = "camera:to_canvas(bat.body.x, bat.body.y + 8)"
  local pixel, place = picture(BESIDE_BAT, taps("space", 1), 6, report)
  local x, y = place:match("(%S+) (%S+)")
  assert(math.min(pixel(tonumber(x), tonumber(y))) > 220)
  check.equal(play(BESIDE_BAT, taps("space", 1), 6, "bat.health, effects.sparks.count"), "1 30")
  check.equal(play(BESIDE_BAT .. " bat.health = 1", taps("space", 1), 30, "count - #bats.all, bat.body.removed"), "1 true")
end)

test("bats bite, and the keeper rescues a hero with no hearts", function()
  check.equal(play(BESIDE_BAT, "", 60, "hero.hearts, hero.pain > 0"), "2 true")
  local report = "hero.hearts, dialogue.speech, rt.vec(hero.body) == level.places('@')[1]"
  check.equal(play(BESIDE_BAT .. " hero.hearts = 1", "", 60, report), "3 rescued true")
end)

test("the torch lights the floor, and a boulder casts a shadow", function()
  -- The boulder is at about 864, 608. The hero is 100 pixels to its left, and the camera is on the hero.
  local pixel = picture("hero.body.x, hero.body.y = 764, 608", "", 2)
  local lit, shaded = pixel(480 + 150, 270 - 60), pixel(480 + 160, 270)
  assert(lit > 60 and shaded < lit / 2, lit .. " " .. shaded)
end)

test("the keeper speaks English from the left and Arabic from the right", function()
  local near = "hero.body.x = hero.body.x - 120"
  local function inked_halves(pixel)
    local inked = { false, false }
    for x = 150, 810 do
      for y = 430, 460 do
        if math.min(pixel(x, y)) > 200 then inked[x < 480 and 1 or 2] = true end
      end
    end
    return tostring(inked[1]) .. " " .. tostring(inked[2])
  end
  check.equal(inked_halves(picture(near, taps("e", 1), 16)), "true false")
  check.equal(inked_halves(picture(near, taps("e", 1) .. taps("tab", 3), 16)), "false true")
  check.equal(play(near, taps("e", 1, 5, 10), 12, "dialogue.speech, dialogue.page"), "task 2")
  check.equal(play(near, taps("e", 1, 5, 10, 15, 20), 22, "dialogue.is_open()"), "false")
  check.equal(play("", taps("e", 1), 5, "dialogue.is_open()"), "false")
end)

-- Taps the keys of a string in turn, one every two ticks. Returns the replay and its length.
local function typed(names)
  local lines, tick = {}, 1
  for name in names:gmatch("%S+") do
    lines[#lines + 1], tick = taps(name, tick), tick + 2
  end
  return table.concat(lines), tick
end

local function use_menus(code, names, report, saves)
  local keys, ticks = typed(names)
  return play("local settings = require 'settings' " .. code, keys, ticks, report, "--fps", "2", "--save-dir", saves)
end

test("the options set the music's volume and rebind keys, which are kept for the next run", function()
  -- Up becomes I. Then Swing takes Talk's E, and Talk gets Space in exchange.
  local keys = "escape up up enter left left down enter i down down down down enter e enter escape escape escape"
  local report = "settings.music.volume, settings.label('up'), settings.label('swing'), settings.label('talk')"
  check.equal(use_menus("", keys, report .. ", menus.scenes.current == cave", "options"), "0.4 I E Space true")
  check.equal(use_menus("local y = hero.body.y", "w i", report .. ", y - hero.body.y", "options"), "0.4 I E Space 3.5")
  check.equal(use_menus("", "escape up up enter up up enter", report, "options"), "0.4 W Space E")
end)

test("a game is saved in a slot, loaded in another run, and erased only when asked twice", function()
  local progress = "braziers.all[2].lit, hero.hearts, hero.body.x = true, 2, 700 table.remove(bats.all, 1).body:remove()"
  local names = "table.concat(rt.save.list(), ',')"
  check.equal(use_menus(progress, "escape down enter down enter", names, "slots"), "slot 2")
  local report = "braziers.all[2].lit, hero.hearts, hero.body.x, bats.all[1].number, " .. names
  check.equal(use_menus("", "escape down down enter down enter", report, "slots"), "true 2 700.0 2 slot 2")
  check.equal(use_menus("", "escape down enter down enter delete", "#rt.save.read('slot 2').lit", "slots"), "1")
  check.equal(use_menus("", "escape down enter down delete delete", names, "slots"), "")
  check.equal(play(progress, "5 close", 9, names), "autosave")
end)

test("swings dig a way through the earth, and a saved game keeps it", function()
  local start, report = "hero.body.x, hero.body.y = 1480, 640 ", "hero.body.x > 1800, #earth.dug > 10"
  check.equal(play(start, "1 press d", 300, report, "--fps", "2"), "false false")
  local swing = "function rt.input.pressed(name) return name == 'swing' end function rt.closing() slots.save('loading') end"
  check.equal(play(start .. swing, "1 press d\n300 close", 301, report, "--fps", "2", "--save-dir", "dug"), "true true")
  check.equal(play("", "", 1, report .. ", earth.map:get_tile('earth', table.unpack(earth.dug[1]))", "--save-dir", "dug"), "true true nil")
end)

check.done()
