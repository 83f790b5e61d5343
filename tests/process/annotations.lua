-- Reads the annotations of lua/meta: for the reference, and for the test that holds them to the truth.
local shell = require "shell"

local annotations = {}

-- Splits "TYPE words" after the type, which may hold spaces inside brackets or after a colon.
local function split_type(text)
  local at = 1
  while at <= #text do
    local _, last = text:find("^%b()", at)
    last = last or select(2, text:find("^%b<>", at)) or select(2, text:find("^%b{}", at))
    if not last and text:find("^ ", at) and not text:find("^:", at - 1) then break end
    at = (last or at) + 1
  end
  return text:sub(1, at - 1), text:sub(at + 1)
end

local function read_value(text)
  local name, optional, rest = text:match("^([%w_.]+)(%??) (.*)")
  local kind, doc = split_type(rest)
  return { name = name, optional = optional == "?", type = kind, doc = doc }
end

local TAGS = {}

function TAGS.class(block, text)
  block.kind, block.name, block.parent = "class", text:match("^([%w.]+):? ?(%S*)")
end

function TAGS.alias(block, text)
  block.kind, block.name, block.type = "alias", text:match("^(%S+) ?(.*)")
end

function TAGS.field(block, text)
  -- "[string] any" allows fields that the game names, as a shader's uniforms.
  if not text:find("^%[") then table.insert(block.fields, read_value(text)) end
end

function TAGS.param(block, text)
  table.insert(block.parameters, read_value(text))
end

TAGS["return"] = function(block, text)
  local kind, rest = split_type(text)
  local name, doc = rest:match("^(%S*) ?(.*)")
  table.insert(block.results, { type = kind, name = name, doc = doc })
end

-- The blocks of one file, in order. Each has a `kind` of "class", "alias" or "function".
local function read_file(text, owners)
  local blocks = {}
  for paragraph in (text .. "\n"):gmatch("(.-)\n\n") do
    local block = { doc = {}, fields = {}, parameters = {}, results = {}, choices = {} }
    for line in paragraph:gmatch("[^\n]+") do
      local tag, rest = line:match("^%-%-%-@(%a+) ?(.*)")
      local owner, joint, name = line:match("^function ([%w_.]+)([.:])([%w_]+)%(")
      if TAGS[tag] then
        TAGS[tag](block, rest)
      elseif line:find("^%-%-%-|") then
        table.insert(block.choices, { line:match("| (%S+) # (.*)") })
      elseif not tag and line:find("^%-%-%-") then
        table.insert(block.doc, line:sub(4))
      elseif owner then
        block.kind, block.name, block.is_method = "function", name, joint == ":"
        block.class = owners[owner] or owner
      elseif line:find("= {}$") then
        owners[line:match("([%w_.]+) = {}$")] = block.name
      end
    end
    if block.kind then blocks[#blocks + 1] = block end
  end
  return blocks
end

-- A list of { name = "gfx", blocks = ... }.
function annotations.read(project)
  local files = {}
  for name in shell.must("LC_ALL=C ls " .. shell.quote(project .. "/lua/meta")):gmatch("(%S+)%.lua") do
    local text = shell.read(project .. "/lua/meta/" .. name .. ".lua")
    files[#files + 1] = { name = name, blocks = read_file(text, {}) }
  end
  return files
end

return annotations
