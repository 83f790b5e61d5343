-- What a player holds: the keyboard and mouse, or one of the pads.
--
-- The keyboard and the first pad are both the runtime's player 1. They have actions of their own
-- here, so that they can be two players.
rt.input.bind{
  left = { "a", "left" },
  right = { "d", "right" },
  up = { "w", "up" },
  down = { "s", "down" },
  keys_start = { "enter", "mouse_left" },
  keys_bomb = { "space", "mouse_right" },
  pad_start = { "pad_start", "pad_a" },
  pad_bomb = { "pad_left_trigger", "pad_right_trigger", "pad_right_shoulder" },
  pause = { "escape", "p", "pad_back" },
}

---@alias Device integer 0 for the keyboard and mouse, or else a pad's number.

local controls = { KEYBOARD = 0, PADS = 4 }

---@param device Device
---@param action "start"|"bomb"
---@return boolean
function controls.pressed(device, action)
  if device == controls.KEYBOARD then return rt.input.pressed("keys_" .. action) end
  return rt.input.pressed("pad_" .. action, device)
end

---@return Device? device One whose start button has just gone down.
function controls.starter()
  for device = controls.KEYBOARD, controls.PADS do
    if controls.pressed(device, "start") then return device end
  end
end

---@param device Device
---@return rt.Vec thrust No longer than 1.
function controls.thrust(device)
  if device ~= controls.KEYBOARD then return rt.vec(rt.input.stick("left", device)) end
  return rt.vec(rt.input.axis("left", "right"), rt.input.axis("up", "down")):limited(1)
end

---@param device Device
---@param from rt.Point The ship.
---@param camera rt.Camera
---@return number? angle Nil while the stick is let go.
---@return boolean firing
function controls.aim(device, from, camera)
  if device == controls.KEYBOARD then
    return (rt.vec(camera:to_world(rt.input.mouse())) - from):angle(), rt.input.down("mouse_left")
  end
  local stick = rt.vec(rt.input.stick("right", device))
  if stick:length() == 0 then return nil, false end
  return stick:angle(), true
end

return controls
