-- The engines that a benchmark can run: the runtime, and whichever peers are at hand.
local engines = {}

function engines.quote(text)
  return "'" .. text:gsub("'", "'\\''") .. "'"
end

local quote = engines.quote

local function succeeds(command)
  return os.execute(command .. " >/dev/null 2>&1")
end

-- Writes a scene as peers/driver.c reads it, with its bounds as four walls.
local function write_scene(scene, path)
  local file = assert(io.open(path, "w"))
  local function line(...)
    file:write(table.concat({ ... }, " "), "\n")
  end
  local function thing(dynamic, body)
    local w, h = body.w or 0, body.h or 0
    line(dynamic, body.x + w / 2, body.y + h / 2, w, h, body.r or 0, body.vx or 0, body.vy or 0,
      body.angle or 0)
  end
  line(scene.settle or 0, scene.ticks, scene.sleep and 1 or 0, scene.gravity, scene.restitution,
    scene.friction, scene.rotates and 1 or 0)
  for _, at in ipairs { -50, scene.w } do thing(0, { x = at, y = -50, w = 50, h = scene.h + 100 }) end
  for _, at in ipairs { -50, scene.h } do thing(0, { x = 0, y = at, w = scene.w, h = 50 }) end
  for _, wall in ipairs(scene.walls) do thing(0, wall) end
  for _, body in ipairs(scene.bodies) do thing(1, body) end
  file:close()
end

-- Returns, by key, a table with each engine's `label`, and either `command`, which gives the shell
-- command for a scene, or `missing`, which says why there is none.
function engines.find(here, build, options)
  local work = build .. "/bench"
  assert(succeeds("mkdir -p " .. quote(work)), "cannot make " .. work)
  local function peers(file)
    return quote(here .. "/peers/" .. file)
  end

  local function driver(label, source, flags, missing, variant)
    local program, object = quote(work .. "/" .. source:match("%w+")), quote(work .. "/driver.o")
    local compiler = source:match("%.cpp$") and "c++" or "cc"
    local built = flags and succeeds(("cc -O2 -c %s -o %s && %s -O2 %s %s %s -lm -o %s"):format(
      peers("driver.c"), object, compiler, peers(source), object, flags, program))
    if not built then return { label = label, missing = missing } end
    return {
      label = label,
      command = function(_, scene)
        write_scene(scene, work .. "/scene.txt")
        return ("%s %s < %s"):format(program, variant or "", quote(work .. "/scene.txt"))
      end,
    }
  end

  local prefix = options.box2d3 and quote(options.box2d3)
  local box2d3 = prefix and ("-I%s/include -L%s/lib -Wl,-rpath,%s/lib -lbox2d"):gsub("%%s", function()
    return prefix
  end)
  local no_box2d3 = "give --box2d3 PREFIX, where Box2D 3.1 is installed"
  local no_chipmunk = "install libchipmunk-dev"
  local found = {
    runtime = {
      label = "runtime",
      command = function(name)
        return ("%s %s --headless --watchdog 60 -- %s"):format(
          quote(build .. "/runtime"), quote(here .. "/game.lua"), name)
      end,
    },
    chipmunk = driver("Chipmunk 7", "chipmunk.c", "-lchipmunk", no_chipmunk),
    chipmunk_hash = driver("Chipmunk 7, hash", "chipmunk.c", "-lchipmunk", no_chipmunk, "hash"),
    box2d2 = driver("Box2D 2.4", "box2d2.cpp", "-lbox2d", "install libbox2d-dev and g++"),
    box2d3 = driver("Box2D 3", "box2d3.c", box2d3, no_box2d3),
    box2d3_tuned = driver("Box2D 3, tuned", "box2d3.c", box2d3, no_box2d3, "tuned"),
    bump = { label = "bump.lua, LuaJIT", missing = "install luajit and give --bump FILE" },
  }
  if options.bump and succeeds("luajit " .. quote(options.bump)) then
    found.bump.missing = nil
    found.bump.command = function(name)
      return ("luajit %s %s %s %s"):format(
        peers("bump_driver.lua"), quote(options.bump), quote(here .. "/scenes.lua"), name)
    end
  end
  return found
end

-- Runs a command. Returns the seconds that it reports, and the bodies' last states.
function engines.run(command)
  local output = assert(io.popen(command))
  local seconds, states = nil, {}
  for line in output:lines() do -- Chipmunk prints a banner first.
    seconds = tonumber(line)
    if seconds then break end
  end
  for x, y, vx, vy, angle in output:lines("n", "n", "n", "n", "n") do
    states[#states + 1] = { x = x, y = y, vx = vx, vy = vy, angle = angle }
  end
  if not output:close() or not seconds then error("failed: " .. command, 0) end
  return seconds, states
end

-- The most memory that the runtime's process has had, in bytes, by the end of a scene. It is read
-- while the process waits for its long output to be taken.
function engines.peak_memory(command)
  local output = assert(io.popen("echo $$; exec " .. command))
  local process = output:read("l")
  assert(output:read("l"), "failed: " .. command)
  local status = assert(io.open("/proc/" .. process .. "/status"))
  local kibibytes = status:read("a"):match("VmHWM:%s*(%d+)")
  status:close()
  output:read("a")
  output:close()
  return 1024 * assert(kibibytes)
end

return engines
