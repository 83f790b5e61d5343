-- What the player chooses in the options, which is kept from one run to the next.
local VOLUME_STEPS = 10

local settings = {
  ACTIONS = { "up", "down", "left", "right", "swing", "talk" }, -- Those that can be rebound.
  VOLUME_STEPS = VOLUME_STEPS,
  volume = 6,
}

-- As player 1's own actions, the first four steer rt.input.direction.
function settings.reset_keys()
  rt.input.bind({
    up = { "w", "up", "pad_up", "pad_left_stick_up" },
    down = { "s", "down", "pad_down", "pad_left_stick_down" },
    left = { "a", "left", "pad_left", "pad_left_stick_left" },
    right = { "d", "right", "pad_right", "pad_left_stick_right" },
    swing = { "space", "mouse_left", "pad_x" },
    talk = { "e", "enter", "pad_a" },
  }, 1)
end

settings.reset_keys()

local readable, stored = pcall(rt.save.read, "settings")
if readable and stored then
  settings.volume = stored.volume
  rt.input.bind(stored.keys, 1)
end

settings.music = rt.audio.group("music")
settings.music.volume = settings.volume / VOLUME_STEPS
rt.audio.music("sounds/theme.ogg"):play{ loop = true, group = settings.music }

function settings.store()
  local bound, keys = rt.input.bindings(1), {}
  for _, action in ipairs(settings.ACTIONS) do
    keys[action] = bound[action]
  end
  rt.save.write("settings", { volume = settings.volume, keys = keys })
end

---@param steps integer
function settings.change_volume(steps)
  settings.volume = math.min(math.max(settings.volume + steps, 0), VOLUME_STEPS)
  settings.music.volume = settings.volume / VOLUME_STEPS
end

---@param keys string[]
---@param on_pad boolean
---@return integer index Of the first key of that kind.
local function first_key(keys, on_pad)
  for i, key in ipairs(keys) do
    if (key:find("^pad_") ~= nil) == on_pad then return i end
  end
  return #keys + 1
end

---@param action string
---@param on_pad? boolean
---@return string label Of the action's main key or button.
function settings.label(action, on_pad)
  local keys = rt.input.bindings(1)[action]
  return rt.input.label(keys[first_key(keys, on_pad or false)])
end

---Makes `key` the action's main key or button. Any action that had it gets the old one instead, so
---that no key does two things and no action is left with none.
---@param action string
---@param key string
function settings.rebind(action, key)
  local bound = rt.input.bindings(1)
  local place = first_key(bound[action], key:find("^pad_") ~= nil)
  local old = bound[action][place]
  for _, other in ipairs(settings.ACTIONS) do
    for i, taken in ipairs(bound[other]) do
      if taken == key then bound[other][i] = old end
    end
    if other == action then bound[other][place] = key end
    rt.input.bind({ [other] = bound[other] }, 1)
  end
end

return settings
