-- Runs the real binary on files that a test writes. Each test file gets the binary and the
-- project's folder as its arguments.
local shell = {}

shell.runtime, shell.project = arg[1], arg[2]

function shell.quote(...)
  local words = {}
  for i, word in ipairs { ... } do
    words[i] = "'" .. string.gsub(word, "'", [['\'']]) .. "'"
  end
  return table.concat(words, " ")
end

-- Returns what the command prints, and its exit status.
function shell.capture(command)
  local pipe = assert(io.popen(command))
  local output = pipe:read("a")
  return output, select(3, pipe:close())
end

function shell.must(command)
  local output, status = shell.capture("exec 2>&1; " .. command)
  assert(status == 0, command .. "\n" .. output)
  return (string.gsub(output, "\n$", ""))
end

function shell.sleep(seconds)
  os.execute("sleep " .. seconds)
end

function shell.read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read("a")
end

function shell.write(path, text)
  local file = io.open(path, "wb")
  if not file then
    shell.must("mkdir -p " .. shell.quote(path:match("^(.*)/")))
    file = assert(io.open(path, "wb"))
  end
  file:write(text)
  file:close()
end

-- Replaces plain text that occurs exactly once.
function shell.replace(text, old, new)
  local first, last = text:find(old, 1, true)
  assert(first and not text:find(old, last + 1, true), "not exactly once: " .. old)
  return text:sub(1, first - 1) .. new .. text:sub(last + 1)
end

-- Changes, drops or repeats a few stretches of `text`, as math.random chooses.
function shell.mutate(text)
  for _ = 1, math.random(3) do
    local at, other = math.random(#text + 1), math.random(#text + 1)
    local added = { "", string.char(math.random(0, 255)), text:sub(other, other + math.random(20)) }
    text = text:sub(1, at - 1) .. added[math.random(3)] .. text:sub(at + math.random(0, 3))
  end
  return text
end

local Folder = {}
Folder.__index = Folder

-- A temporary folder, to be closed. `files` is main.lua's text, or texts by name.
function shell.folder(files)
  local folder = setmetatable({ path = shell.must("mktemp -d") }, Folder)
  for name, text in pairs(type(files) == "string" and { ["main.lua"] = files } or files) do
    shell.write(folder.path .. "/" .. name, text)
  end
  return folder
end

function Folder:__close()
  shell.must("rm -rf " .. shell.quote(self.path))
end

-- Runs the binary in the folder, with the variables of `self.environment`.
function Folder:run(...)
  local errors = self.path .. "/.stderr"
  local out, status = shell.capture(
    string.format(
      "cd %s && env %s timeout 100 %s 2>%s",
      shell.quote(self.path),
      self.environment or "",
      shell.quote(shell.runtime, ...),
      shell.quote(errors)
    )
  )
  local err = shell.read(errors)
  assert(not err:find("Sanitizer") and not err:find("runtime error:") and status < 124, err)
  return { out = out, err = err, status = status }
end

-- Runs `files` headless.
function shell.headless(files, ...)
  local folder <close> = shell.folder(files)
  return folder:run("main.lua", "--headless", ...)
end

-- The pixels of a picture: its width, its height, and a function that gives "#rrggbb".
function shell.png(path)
  local picture = shell.capture("pngtopnm " .. shell.quote(path))
  local width, height, first = picture:match("^P6%s+(%d+)%s+(%d+)%s+255%s()")
  assert(width, "no picture in " .. path)
  return tonumber(width),
    tonumber(height),
    function(x, y)
      local at = first + (y * width + x) * 3
      return string.format("#%02x%02x%02x", picture:byte(at, at + 2))
    end
end

return shell
