-- Saved games. Loading one restarts the game, which then takes its state from the save.
local bats = require "bats"
local braziers = require "braziers"
local dialogue = require "dialogue"
local earth = require "earth"
local hero = require "hero"
local keeper = require "keeper"

local slots = {
  NAMES = { "slot 1", "slot 2", "slot 3" },
  AUTOSAVE = "autosave", -- Written when the player leaves, if they have lit anything.
}

---@class SavedGame
---@field time integer As os.time gives it.
---@field x number
---@field y number
---@field hearts integer
---@field lit integer[] The numbers of the braziers that burn.
---@field bats table<integer, { x: number, y: number, health: integer }> By their numbers.
---@field dug? integer[][] As earth.dug.
---@field thanked boolean
---@field language integer

---@param name string
function slots.save(name)
  ---@type SavedGame
  local game = {
    time = os.time(), x = hero.body.x, y = hero.body.y, hearts = hero.hearts, lit = {}, bats = {},
    thanked = keeper.thanked, language = dialogue.language, dug = earth.dug,
  }
  for i, brazier in ipairs(braziers.all) do
    if brazier.lit then game.lit[#game.lit + 1] = i end
  end
  for _, bat in ipairs(bats.all) do
    game.bats[bat.number] = { x = bat.body.x, y = bat.body.y, health = bat.health }
  end
  rt.save.write(name, game)
end

---@param game SavedGame
local function restore(game)
  hero.body.x, hero.body.y, hero.hearts = game.x, game.y, game.hearts
  keeper.thanked, dialogue.language = game.thanked, game.language
  for _, cell in ipairs(game.dug or {}) do
    earth.remove(cell[1], cell[2])
  end
  for _, i in ipairs(game.lit) do
    if braziers.all[i] then braziers.all[i].lit = true end
  end
  for i = #bats.all, 1, -1 do
    local bat = bats.all[i]
    local saved = game.bats[bat.number]
    if saved then
      bat.body.x, bat.body.y, bat.health = saved.x, saved.y, saved.health
    else
      table.remove(bats.all, i).body:remove()
    end
  end
end

---@return table<string, SavedGame|false> games By name; false for one that is damaged.
function slots.read_all()
  local games = {}
  for _, name in ipairs(rt.save.list()) do
    local readable, game = pcall(rt.save.read, name)
    games[name] = readable and game
  end
  return games
end

---@param name string
function slots.load(name)
  rt.save.write("loading", rt.save.read(name))
  rt.restart()
end

---Call it once the level has been built, to finish what slots.load began.
function slots.finish_loading()
  local game = rt.save.read("loading")
  if not game then return end
  rt.save.remove("loading")
  restore(game)
end

return slots
