-- The pause menu, and the options and save slots that it leads to. Each is a scene.
local braziers = require "braziers"
local dialogue = require "dialogue"
local menu = require "menu"
local settings = require "settings"
local slots = require "slots"

local menus = { scenes = rt.scenes() }
local scenes = menus.scenes

---@return table
local function words() return dialogue.words().menu end

---Makes a scene that shows the rows which its method `rows` gives.
---@param name string Of its title and its hint in words.lua.
---@return table
local function new_menu(name)
  local scene = { at = 1 }
  function scene:update()
    if rt.input.pressed("menu_back") then scenes:pop() else menu.update(self, self:rows()) end
    if scenes.current ~= self then self.pointer = nil end -- The mouse may move meanwhile.
    if self.asking and self.asking.row ~= self.at then self.asking = nil end
  end
  function scene:draw()
    if scenes.current ~= self then return end
    menu.draw(self, self:rows(), words()[name], words().hints[name])
  end
  return scene
end

local options = new_menu("options")

-- It lies unseen over the options, and hands them the next key that is pressed.
local listener = {}

function listener.update()
  local key = rt.input.keys()[1]
  if rt.input.pressed("menu") then
    scenes:pop()
  elseif key and not rt.input.pressed("language") then
    scenes:pop(key)
  end
end

function listener.draw()
  menu.draw(options, options:rows(), words().options, words().hints.listening)
end

---@param key? string
function options:uncovered(key)
  if key then settings.rebind(self.rebinding, key) end
  self.rebinding = nil
end

function options.leave() settings.store() end

---@return MenuRow[]
function options:rows()
  local volume, most = settings.volume, settings.VOLUME_STEPS
  local bar = { ("●"):rep(volume), ("○"):rep(most - volume) }
  if dialogue.words().right_to_left then bar = { bar[2], bar[1] } end
  local rows = {
    {
      label = words().music,
      value = table.concat(bar),
      adjust = settings.change_volume,
      choose = function() settings.change_volume(volume < most and 1 or -most) end,
    },
  }
  for _, action in ipairs(settings.ACTIONS) do
    local keys = settings.label(action)
    if rt.input.has_pad(1) then keys = keys .. "  ·  " .. settings.label(action, true) end
    rows[#rows + 1] = {
      label = words().actions[action],
      value = action == self.rebinding and words().press_a_key or keys,
      choose = function()
        self.rebinding = action
        scenes:push(listener)
      end,
    }
  end
  rows[#rows + 1] = { label = words().reset, choose = settings.reset_keys }
  rows[#rows + 1] = { label = words().back, choose = function() scenes:pop() end }
  return rows
end

---@param game SavedGame|false|nil
---@return string
local function describe(game)
  if not game then return game == nil and words().empty or words().damaged end
  local date = os.date("%Y-%m-%d %H:%M", game.time)
  return ("%d/%d   %s   %s"):format(#game.lit, #braziers.all, ("♥"):rep(game.hearts), date)
end

local saving, loading = new_menu("save"), new_menu("load")

---@param scene table
local function read_slots(scene) scene.games, scene.asking = slots.read_all(), nil end

saving.enter, loading.enter = read_slots, read_slots

---Returns true if the player has just asked for the same thing. Otherwise it asks them to.
---@param scene table
---@param question "erase"|"overwrite"
---@return boolean
local function is_confirmed(scene, question)
  local asked = scene.asking
  scene.asking = { question = question, row = scene.at }
  return asked ~= nil and asked.question == question and asked.row == scene.at
end

---@param scene table
---@param names string[] The saves to show.
---@param chooser fun(name: string): function? Gives a row's `choose`.
---@return MenuRow[]
local function slot_rows(scene, names, chooser)
  local rows, asked = {}, scene.asking
  for i, name in ipairs(names) do
    local game = scene.games[name]
    rows[i] = {
      label = name == slots.AUTOSAVE and words().autosave or words().slot:format(i),
      value = asked and asked.row == i and words()[asked.question] or describe(game),
      choose = chooser(name),
      erase = function()
        if game == nil or not is_confirmed(scene, "erase") then return end
        rt.save.remove(name)
        read_slots(scene)
      end,
    }
  end
  rows[#rows + 1] = { label = words().back, choose = function() scenes:pop() end }
  return rows
end

---@return MenuRow[]
function saving:rows()
  return slot_rows(self, slots.NAMES, function(name)
    return function()
      if self.games[name] and not is_confirmed(self, "overwrite") then return end
      slots.save(name)
      read_slots(self)
    end
  end)
end

---@return MenuRow[]
function loading:rows()
  local names = { table.unpack(slots.NAMES) }
  names[#names + 1] = slots.AUTOSAVE
  return slot_rows(self, names, function(name)
    if self.games[name] then return function() slots.load(name) end end
  end)
end

---Keeps all that the player would lose by leaving now.
function menus.before_leaving()
  if scenes.current == options or scenes.current == listener then settings.store() end
  if braziers.count_lit() > 0 then slots.save(slots.AUTOSAVE) end
end

menus.pause = new_menu("paused")

function menus.pause:enter() self.at = 1 end

---@return MenuRow[]
function menus.pause.rows()
  return {
    { label = words().resume, choose = function() scenes:pop() end },
    { label = words().save, choose = function() scenes:push(saving) end },
    { label = words().load, choose = function() scenes:push(loading) end },
    { label = words().options, choose = function() scenes:push(options) end },
    {
      label = words().quit,
      choose = function()
        menus.before_leaving()
        rt.quit()
      end,
    },
  }
end

return menus
