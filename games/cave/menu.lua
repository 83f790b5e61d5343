-- A list of choices on a panel, worked with the keyboard, a pad, the mouse or a finger.
local dialogue = require "dialogue"

local WIDTH, ROW, HEADER, FOOTER, PADDING = 620, 38, 70, 48, 30
local GOLD, WHITE, GREY = "#ffcf5c", "#f5efe6", "#9a92ad"

-- These cannot be rebound, so that the player can always find the way back.
rt.input.bind{
  menu = { "escape", "pad_start" },
  menu_back = { "escape", "pad_start", "pad_b", "mouse_right" },
  menu_choose = { "enter", "space", "pad_a" },
  menu_erase = { "delete", "pad_x" },
  menu_up = { "up", "w", "pad_up", "pad_left_stick_up" },
  menu_down = { "down", "s", "pad_down", "pad_left_stick_down" },
  menu_less = { "left", "a", "pad_left", "pad_left_stick_left", "wheel_down" },
  menu_more = { "right", "d", "pad_right", "pad_left_stick_right", "wheel_up" },
}

---@class MenuRow
---@field label string
---@field value? string Shown across from the label.
---@field choose? fun()
---@field erase? fun()
---@field adjust? fun(steps: integer)

---@class Menu
---@field at integer The row that the player is on.
---@field pointer? rt.Vec Where the mouse was in the last tick.

local menu = {}

---@param rows MenuRow[]
---@return number left
---@return number top
---@return number height
local function panel(rows)
  local width, height = rt.gfx.size()
  local tall = HEADER + #rows * ROW + FOOTER
  return (width - WIDTH) / 2, (height - tall) / 2, tall
end

---@param rows MenuRow[]
---@param point rt.Vec
---@return integer?
local function row_at(rows, point)
  local left, top = panel(rows)
  local i = math.floor((point.y - top - HEADER) / ROW) + 1
  return point.x >= left and point.x <= left + WIDTH and rows[i] and i or nil
end

---@param self Menu
---@param rows MenuRow[]
function menu.update(self, rows)
  local input = rt.input
  if input.repeated("menu_up") then self.at = (self.at - 2) % #rows + 1 end
  if input.repeated("menu_down") then self.at = self.at % #rows + 1 end
  local pointer = rt.vec(input.mouse())
  local pointed = row_at(rows, pointer)
  local clicked = pointed and input.pressed("mouse_left")
  if clicked or self.pointer and pointer ~= self.pointer then self.at = pointed or self.at end
  self.pointer = pointer

  local row = rows[self.at]
  local forwards = dialogue.words().right_to_left and -1 or 1
  if row.adjust and input.repeated("menu_less") then row.adjust(-forwards) end
  if row.adjust and input.repeated("menu_more") then row.adjust(forwards) end
  if row.erase and input.pressed("menu_erase") then row.erase() end
  if row.choose and (clicked or input.pressed("menu_choose")) then row.choose() end
end

---@param self Menu
---@param rows MenuRow[]
---@param title string
---@param hint string
function menu.draw(self, rows, title, hint)
  local left, top, height = panel(rows)
  rt.gfx.rect(0, 0, left * 2 + WIDTH, top * 2 + height, "#00000090")
  rt.gfx.rounded_rect(left, top, WIDTH, height, 14, "#120e1ff4")
  rt.gfx.rounded_rect(left, top, WIDTH, height, 14, "#c99a4a", 2)
  local middle = left + WIDTH / 2
  rt.gfx.text(title, middle, top + 18, { size = 28, align = "center", color = "#9fe8ff" })

  local near, far = { left + PADDING, "left" }, { left + WIDTH - PADDING, "right" }
  if dialogue.words().right_to_left then near, far = far, near end
  for i, row in ipairs(rows) do
    local y, current = top + HEADER + (i - 1) * ROW, i == self.at
    if current then rt.gfx.rounded_rect(left + 14, y, WIDTH - 28, ROW - 2, 8, "#c99a4a38") end
    local color = current and GOLD or (row.choose or row.adjust) and WHITE or GREY
    rt.gfx.text(row.label, near[1], y + 6, { size = 20, align = near[2], color = color })
    rt.gfx.text(row.value or "", far[1], y + 7, { size = 18, align = far[2], color = color })
  end
  rt.gfx.text(hint, middle, top + height - 34, { size = 15, align = "center", color = GREY })
end

return menu
