-- The box in which the keeper's words type themselves out. The game waits while it is open.
local languages = require "words"

local LETTERS_A_SECOND = 45
local LEFT, TOP, WIDTH, HEIGHT, PADDING = 130, 384, 700, 132, 24

local dialogue = {
  language = 1,
  speech = nil, ---@type string? Its name in words.lua.
  page = 1,
  shown = 0, -- How many characters have appeared.
}

---@return table words Those of the player's language.
function dialogue.words() return languages[dialogue.language] end

function dialogue.next_language() dialogue.language = dialogue.language % #languages + 1 end

---@return boolean
function dialogue.is_open() return dialogue.speech ~= nil end

---@param speech string
function dialogue.say(speech) dialogue.speech, dialogue.page, dialogue.shown = speech, 1, 0 end

---Empty if an edit has removed the page.
---@return table spans
local function page() return dialogue.words()[dialogue.speech][dialogue.page] or {} end

---@return boolean
local function is_all_shown()
  local length = 0
  for _, span in ipairs(page()) do
    length = length + utf8.len(type(span) == "table" and span[1] or span)
  end
  return dialogue.shown >= length
end

---@param dt number
function dialogue.update(dt)
  dialogue.shown = dialogue.shown + LETTERS_A_SECOND * dt
  if not rt.input.pressed("talk") then return end
  if not is_all_shown() then
    dialogue.shown = 1000
  elseif dialogue.page < #dialogue.words()[dialogue.speech] then
    dialogue.page, dialogue.shown = dialogue.page + 1, 0
  else
    dialogue.speech = nil
  end
end

function dialogue.draw()
  local words, x, width = dialogue.words(), LEFT + PADDING, WIDTH - 2 * PADDING
  rt.gfx.rounded_rect(LEFT, TOP, WIDTH, HEIGHT, 14, "#120e1fe8")
  rt.gfx.rounded_rect(LEFT, TOP, WIDTH, HEIGHT, 14, "#c99a4a", 2)
  -- Given a width, Arabic starts at the right by itself.
  rt.gfx.text(words.keeper, x, TOP + 14, { size = 18, width = width, color = "#9fe8ff" })
  rt.gfx.text(page(), x, TOP + 44, {
    size = 22, width = width, line_height = 1.4, color = "#f5efe6", reveal = dialogue.shown,
  })
  if is_all_shown() then
    local tip = words.right_to_left and x + 8 or x + width - 8
    local y = TOP + HEIGHT - 24 + math.sin(rt.time * 6) * 2
    rt.gfx.polygon({ tip - 7, y, tip + 7, y, tip, y + 9 }, "#ffcf5c")
  end
end

return dialogue
