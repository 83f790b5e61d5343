-- Makes the pages of docs/api from the annotations.
local annotations = require "annotations"

local reference = {}

local TITLES = {
  audio = "Sound",
  camera = "Cameras",
  canvas = "Canvases and pixels",
  effects = "Shaders, meshes and lights",
  gfx = "Shapes, transforms and masks",
  helpers = "Vectors, timers and scenes",
  images = "Images",
  input = "Input",
  joints = "Joints",
  map = "Maps",
  particles = "Particles",
  physics = "Physics",
  rt = "The loop, set-up and files",
  save = "Saves",
  text = "Text",
}
local NOTICE = "<!-- `./dev docs` writes this page from lua/meta. -->"

local function cell(text)
  return (text:gsub("|", "\\|"))
end

local function add_table(lines, heading, values)
  if not values[1] then return end
  lines[#lines + 1] = "| " .. heading .. " | Type | Meaning |\n| --- | --- | --- |"
  for _, value in ipairs(values) do
    local row = ("| `%s` | `%s%s` | %s |"):format(
      value.name,
      cell(value.type),
      value.optional and "?" or "",
      cell(value.doc)
    )
    lines[#lines] = lines[#lines] .. "\n" .. row
  end
end

local function heading_of(block)
  if block.kind ~= "function" then return block.name end
  local owner = block.is_method and block.class:match("%w+$"):lower() .. ":" or block.class .. "."
  return owner .. block.name
end

local function add_function(lines, block)
  local parameters, results, notes = {}, {}, {}
  for i, parameter in ipairs(block.parameters) do
    parameters[i] = ("%s%s: %s"):format(
      parameter.name,
      parameter.optional and "?" or "",
      parameter.type
    )
  end
  for i, result in ipairs(block.results) do
    results[i] = (result.name ~= "" and result.name .. ": " or "") .. result.type
  end
  for _, values in ipairs { block.parameters, block.results } do
    for _, value in ipairs(values) do
      if value.doc ~= "" then notes[#notes + 1] = ("- `%s`: %s"):format(value.name, value.doc) end
    end
  end
  local gives = results[1] and " → " .. table.concat(results, ", ") or ""
  lines[#lines + 1] = ("`%s(%s)%s`"):format(
    heading_of(block),
    table.concat(parameters, ", "),
    gives
  )
  lines[#lines + 1] = block.doc[1] and table.concat(block.doc, "\n")
  lines[#lines + 1] = notes[1] and table.concat(notes, "\n")
end

local function add_type(lines, block)
  lines[#lines + 1] = block.doc[1] and table.concat(block.doc, "\n")
  if (block.parent or "") ~= "" then
    lines[#lines + 1] = "It has the fields of `" .. block.parent .. "`."
  end
  if (block.type or "") ~= "" then lines[#lines + 1] = "`" .. block.type .. "`" end
  for i, choice in ipairs(block.choices) do
    local item = ("- `%s`: %s"):format(choice[1], choice[2])
    lines[#lines + (i == 1 and 1 or 0)] = i == 1 and item or lines[#lines] .. "\n" .. item
  end
  add_table(lines, "Field", block.fields)
end

-- The text of each page, by its name in docs/api.
function reference.pages(project)
  local pages, index = {}, {}
  for _, file in ipairs(annotations.read(project)) do
    local title = assert(TITLES[file.name], "no title for " .. file.name)
    local lines, names = { NOTICE, "# " .. title }, {}
    for _, block in ipairs(file.blocks) do
      lines[#lines + 1] = "## " .. heading_of(block)
      if block.kind == "function" then
        add_function(lines, block)
        if not block.is_method then
          names[#names + 1] = "`" .. heading_of(block):match("[%w_]+$") .. "`"
        end
      else
        add_type(lines, block)
      end
    end
    pages[file.name .. ".md"] = table.concat(lines, "\n\n") .. "\n"
    index[#index + 1] = ("| [%s](%s.md) | %s |"):format(title, file.name, table.concat(names, ", "))
  end
  pages["README.md"] = table.concat({
    NOTICE,
    "# API reference",
    "The runtime adds one global, `rt`. Units are pixels, seconds and radians, and y points down.\n"
      .. "A `?` marks what may be nil or left out.",
    "| Page | Functions |\n| --- | --- |\n" .. table.concat(index, "\n") .. "\n",
  }, "\n\n")
  return pages
end

return reference
