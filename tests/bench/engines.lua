-- The engines that a benchmark can run: the runtime, and whichever peers are at hand.
local recorded_stage = require "rigid.recorded_stage"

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

-- The flags that link a program with the Box2D that its `benchmark` program was built from. That
-- program is BUILD/bin/benchmark.
local function box2d_flags(program)
  local build = (program:match("^(.*)/") or ".") .. "/.."
  local cache <close> = io.open(build .. "/CMakeCache.txt")
  local source = cache and cache:read("a"):match("box2d_SOURCE_DIR:STATIC=([^\n]+)")
  return source and ("-I%s %s -pthread"):format(quote(source .. "/include"), quote(build .. "/src/libbox2d.a"))
end

-- Returns, by key, a table with each engine's `label`, and either `command`, which gives the shell
-- command for a scene, or `missing`, which says why there is none.
function engines.find(here, build, options)
  local work = build .. "/bench"
  assert(succeeds("mkdir -p " .. quote(work)), "cannot make " .. work)
  local function peers(file)
    return quote(here .. "/peers/" .. file)
  end

  local function compile(name, command)
    local program = quote(work .. "/" .. name)
    return succeeds(command .. " -lm -o " .. program) and program
  end

  local function driver(label, source, flags, missing, variant)
    local object, compiler = quote(work .. "/driver.o"), source:match("%.cpp$") and "c++" or "cc"
    local program = flags and compile(source:match("%w+"), ("cc -O2 -c %s -o %s && %s -O2 %s %s %s"):format(
      peers("driver.c"), object, compiler, peers(source), object, flags))
    if not program then return { label = label, missing = missing } end
    return {
      label = label,
      command = function(_, scene)
        write_scene(scene, work .. "/scene.txt")
        return ("%s %s < %s"):format(program, variant or "", quote(work .. "/scene.txt"))
      end,
    }
  end

  local function runtime(label, game, threads, mode)
    return {
      label = label,
      command = function(name)
        return ("%s %s --headless --watchdog 60 --threads %d -- %s %s"):format(
          quote(build .. "/runtime"), quote(here .. "/" .. game), threads, name, mode or "")
      end,
    }
  end

  local box2d = options.box2d and box2d_flags(options.box2d)
  local no_box2d = "give --box2d PROGRAM, the path of Box2D's bin/benchmark in its build folder"
  local no_chipmunk = "install libchipmunk-dev"
  local found = {
    runtime = runtime("runtime", "game.lua", 1),
    one_thread = runtime("runtime", "rigid.lua", 1, "states"),
    two_threads = runtime("runtime, 2 threads", "rigid.lua", 2, "states"),
    chipmunk = driver("Chipmunk 7, tree", "chipmunk.c", "-lchipmunk", no_chipmunk),
    chipmunk_hash = driver("Chipmunk 7, hash", "chipmunk.c", "-lchipmunk", no_chipmunk, "hash"),
    box2d2 = driver("Box2D 2.4", "box2d2.cpp", "-lbox2d", "install libbox2d-dev and g++"),
    box2d = driver("Box2D", "box2d3.c", box2d, no_box2d),
    box2d_tuned = driver("Box2D, stiffer", "box2d3.c", box2d, no_box2d, "tuned"),
    box2d_benchmark = { label = "Box2D's benchmark", missing = no_box2d },
    box2d_two_threads = { label = "Box2D, 2 threads", missing = no_box2d },
    box2d_player = { label = "Box2D, our scene", missing = no_box2d },
    bump = { label = "bump.lua, LuaJIT", missing = "install luajit and give --bump FILE" },
  }
  for workers, key in ipairs(options.box2d and { "box2d_benchmark", "box2d_two_threads" } or {}) do
    found[key].missing = nil
    -- The program leaves a file of results in the current folder.
    found[key].command = function(name)
      return ('program=$(realpath %s) && cd %s && "$program" --benchmark=%s --workers=%d --repeats=1'):format(
        quote(options.box2d), quote(work), name, workers)
    end
  end
  local player = box2d and compile("box2d_player", ("cc -O2 %s %s"):format(peers("box2d_player.c"), box2d))
  if player then
    found.box2d_player.missing = nil
    found.box2d_player.command = function(_, scene)
      recorded_stage.write(scene, work .. "/scene.txt")
      return ("%s < %s"):format(player, quote(work .. "/scene.txt"))
    end
  end
  if options.bump and succeeds("luajit " .. quote(options.bump)) then
    found.bump.missing = nil
    found.bump.command = function(name)
      return ("luajit %s %s %s %s"):format(
        peers("bump_driver.lua"), quote(options.bump), quote(here .. "/scenes.lua"), name)
    end
  end
  return found
end

-- It leaves the list sorted.
function engines.median(list)
  table.sort(list)
  return (list[(#list + 1) // 2] + list[#list // 2 + 1]) / 2
end

-- Lua has no clock for real time that is finer than a second.
function engines.now()
  local date <close> = assert(io.popen("date +%s.%N"))
  return date:read("n")
end

-- Runs a command. Returns the seconds that its timed steps took, and the states that it printed.
-- If it prints "start" as it begins, that is real time, as Box2D's benchmark program measures and
-- as threads need. Otherwise it is the processor time that it reports.
function engines.run(command)
  local output = assert(io.popen(command))
  local started, seconds, states = nil, nil, {}
  for line in output:lines() do
    local x, y, vx, vy, angle = line:match("^(%S+)%s(%S+)%s(%S+)%s(%S+)%s(%S+)$")
    if line == "start" then
      started = engines.now()
    elseif line:find("^seconds ") then
      seconds = started and engines.now() - started or tonumber(line:match(" (.*)"))
    elseif line:find("^run 0 : ") then
      seconds = line:match(": (%S+)") / 1000
    elseif x and tonumber(x) then
      states[#states + 1] = { x = x + 0, y = y + 0, vx = vx + 0, vy = vy + 0, angle = angle + 0 }
    end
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
