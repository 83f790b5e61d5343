-- luacheck: globals love
function love.conf(settings)
  settings.window.vsync = 0
  settings.modules.audio = false -- The runtime opens no sound device for this game either.
end
