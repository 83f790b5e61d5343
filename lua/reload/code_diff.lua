-- Compares two versions of a function, to find what became of a call or a block.
--
-- A function is read as a list of "actions": its calls, stores, tests and declarations of locals,
-- each written out much as it is in the source. Two lists are aligned as a diff aligns lines.
local bytecode = require "reload.bytecode"
local host = require "host"
local probes = require "reload.probes"

local op = bytecode.op

local code_diff = {}

local LONGEST_TEXT = 80
local MOST_PAIRS_TRIED = 250000
local MARGIN = 50

---@class Action
---@field pc integer
---@field head string What is called or assigned to.
---@field operands string The arguments, or the value.
---@field text string Both.
---@field is_call? boolean
---@field declares? Local

---@param text string
---@return string
local function shortened(text) return #text > LONGEST_TEXT and tostring(host.hash(text)) or text end

---Follows what is in the registers, one instruction after another.
---@class Reading
---@field definition Definition
---@field actions Action[]
---@field active Local[] The locals in scope.
---@field temporaries table<integer, string>
local Reading = {}
Reading.__index = Reading

---@param register integer
---@return string
function Reading:value(register)
  local variable = self.active[register + 1]
  return variable and variable.name or self.temporaries[register] or "?"
end

---@param first integer
---@param count integer Less than 0 for an unknown number, of which the first is given.
---@return string
function Reading:values(first, count)
  local texts = {}
  for i = 1, count < 0 and 1 or count do
    texts[i] = self:value(first + i - 1)
  end
  return table.concat(texts, ",")
end

---@param place integer
---@return string
function Reading:constant(place) return tostring(self.definition.constants[place]) end

---@param pc integer
---@param head string
---@param operands string
---@return Action
function Reading:add(pc, head, operands)
  local action = { pc = pc, head = head, operands = operands, text = head .. " " .. operands }
  self.actions[#self.actions + 1] = action
  return action
end

---@param pc integer
---@param register integer
---@param text string
function Reading:assign(pc, register, text)
  if self.active[register + 1] then self:add(pc, self:value(register), text) end
  self.temporaries[register] = shortened(text)
end

---The field that an instruction of one of the four kinds of GET or SET names.
---@param kind integer From 0: of an upvalue, by a register, by a number, by a name.
---@param holder integer
---@param key integer
---@return string
function Reading:field(kind, holder, key)
  local owner = kind == 0 and self.definition.upvalues[holder + 1].name or self:value(holder)
  return owner .. "." .. (kind == 1 and self:value(key) or kind == 2 and key or self:constant(key))
end

---What an instruction computes, if all that it does is to put a value in its register A.
---@param instruction integer
---@return string?
function Reading:expression(instruction)
  local operation, a, b, c = bytecode.decode(instruction)
  if operation == op.MOVE then return self:value(b) end
  if operation == op.LOADK then return self:constant(instruction >> 15) end
  if operation < op.GETUPVAL then return operation .. "#" .. (instruction >> 15) end
  if operation == op.GETUPVAL then return self.definition.upvalues[b + 1].name end
  if operation >= op.GETTABUP and operation <= op.GETFIELD then
    return self:field(operation - op.GETTABUP, b, c)
  end
  if operation == op.NEWTABLE or operation == op.CLOSURE or operation == op.VARARG then
    return "#" .. operation
  end
  if operation == op.CONCAT then return self:values(a, b) end
  if operation >= op.UNM and operation <= op.LEN then return operation .. self:value(b) end
  if operation < op.ADDI or operation > op.SHR then return nil end
  local is_constant = operation >= op.ADDK and operation <= op.BXORK
  local other = operation >= op.ADD and self:value(c) or is_constant and self:constant(c) or c
  return self:value(b) .. "#" .. operation .. "#" .. other
end

---@param pc integer
---@param instruction integer
function Reading:read(pc, instruction)
  local operation, a, b, c, k = bytecode.decode(instruction)
  local expression = self:expression(instruction)
  if expression then
    self:assign(pc, a, expression)
  elseif operation == op.SETUPVAL then
    self:add(pc, self.definition.upvalues[b + 1].name, self:value(a))
  elseif operation >= op.SETTABUP and operation <= op.SETFIELD then
    self:add(pc, self:field(operation - op.SETTABUP, a, b), k and self:constant(c) or self:value(c))
  elseif operation == op.SELF then
    self.temporaries[a + 1] = self:value(b)
    self.temporaries[a] = self:field(k and 3 or 1, b, c)
  elseif operation == op.CALL or operation == op.TAILCALL or operation == op.TFORCALL then
    local call = self:add(pc, self:value(a) .. "()", self:values(a + 1, b - 1))
    call.is_call, self.temporaries[a] = true, shortened(call.text)
  elseif operation >= op.EQ and operation <= op.TESTSET then
    local other = operation <= op.LE and self:value(b) or operation == op.EQK and self:constant(b)
    self:add(pc, "if " .. self:value(a), operation .. tostring(k) .. (other or b))
  end
end

---@param definition Definition
---@return Action[]
local function read_actions(definition)
  local self =
    setmetatable({ definition = definition, actions = {}, active = {}, temporaries = {} }, Reading)
  local code, count = bytecode.instructions(definition)
  local active, locals, next_local, resume = self.active, definition.locals, 1, 0
  for pc = 0, count - 1 do
    while active[1] and active[#active].last <= pc do
      active[#active] = nil
    end
    while locals[next_local] and locals[next_local].first <= pc do
      local variable = locals[next_local]
      self:add(pc - 1, "local " .. variable.name, self:value(#active)).declares = variable
      active[#active + 1], next_local = variable.last > pc and variable or nil, next_local + 1
    end
    resume = pc < resume and resume or pc + (probes.size_at(definition, code[pc]) or 0)
    if pc >= resume then self:read(pc, code[pc]) end
  end
  return self.actions
end

---Pairs the actions that give the best sum, in order. Equal texts count for more than equal heads.
---@param olds Action[]
---@param news Action[]
---@param matches table<Action, Action>
local function align_middle(olds, news, matches)
  local function worth(i, j)
    return olds[i].text == news[j].text and 3 or olds[i].head == news[j].head and 1 or 0
  end
  local best = { [#olds + 1] = {} }
  for i = #olds, 1, -1 do
    local row, below = {}, best[i + 1]
    for j = #news, 1, -1 do
      row[j] = math.max(below[j] or 0, row[j + 1] or 0, (below[j + 1] or 0) + worth(i, j))
    end
    best[i] = row
  end
  local i, j = 1, 1
  while olds[i] and news[j] do
    if worth(i, j) > 0 and best[i][j] == (best[i + 1][j + 1] or 0) + worth(i, j) then
      matches[olds[i]], matches[news[j]] = news[j], olds[i]
      i, j = i + 1, j + 1
    elseif best[i][j] == (best[i + 1][j] or 0) then
      i = i + 1
    else
      j = j + 1
    end
  end
end

---Offers unmatched items in pairs, in order, wherever two lists have equally many of them after the
---same matched pair.
---@param olds any[]
---@param news any[]
---@param anchor_of fun(item: any, is_old: boolean): any For a matched item, the same value as for
---its match. For an unmatched one nil, or false to leave it out.
---@param offer fun(old: any, new: any)
function code_diff.pair_in_gaps(olds, news, anchor_of, offer)
  local gaps = {}
  for side, list in ipairs { olds, news } do
    local anchor = gaps ---@type any
    for _, item in ipairs(list) do
      local own = anchor_of(item, side == 1)
      anchor = own or anchor
      if own == nil then
        gaps[anchor] = gaps[anchor] or { {}, {} }
        table.insert(gaps[anchor][side], item)
      end
    end
  end
  for _, gap in next, gaps do
    for i, old in ipairs(#gap[1] == #gap[2] and gap[1] or {}) do
      offer(old, gap[2][i])
    end
  end
end

---Between the same two pairs, as many calls or declarations on each side have only been renamed.
---@param diff CodeDiff
---@param kind "is_call"|"declares"
local function pair_renamed(diff, kind)
  local function anchor_of(action, is_old)
    if diff.matches[action] then return is_old and action or diff.matches[action] end
    if not action[kind] then return false end
  end
  code_diff.pair_in_gaps(diff.olds, diff.news, anchor_of, function(old, new)
    if kind == "is_call" or old.operands == new.operands then
      diff.matches[old], diff.matches[new] = new, old
    end
  end)
end

---@class CodeDiff
---@field olds Action[]
---@field news Action[]
---@field matches table<Action, Action> In both directions.

---@param old Definition
---@param new Definition
---@return CodeDiff
function code_diff.compare(old, new)
  local olds, news, matches = read_actions(old), read_actions(new), {}
  local function pair(i, j)
    local same = old.behaviour == new.behaviour or olds[i].text == news[j].text
    if same then
      matches[olds[i]], matches[news[j]] = news[j], olds[i]
    end
    return same
  end
  local shorter, first, back = math.min(#olds, #news), 1, 0
  while first <= shorter and pair(first, first) do
    first = first + 1
  end
  while first + back <= shorter and olds[#olds - back].text == news[#news - back].text do
    back = back + 1
  end
  -- Of several like calls the earliest must be chosen, so that a coroutine skips none of the new
  -- code. align_middle does that, and so it is left the nearer part of the common ending.
  back = math.max(back - MARGIN, 0)
  for i = 0, back - 1 do
    pair(#olds - i, #news - i)
  end
  local old_middle = table.move(olds, first, #olds - back, 1, {})
  local new_middle = table.move(news, first, #news - back, 1, {})
  if #old_middle * #new_middle <= MOST_PAIRS_TRIED then
    align_middle(old_middle, new_middle, matches)
  end
  local diff = { olds = olds, news = news, matches = matches }
  pair_renamed(diff, "declares")
  pair_renamed(diff, "is_call")
  return diff
end

---Whether two versions do the same things in the same order, some with other operands.
---@param old Definition
---@param new Definition
---@return boolean
function code_diff.keeps_order(old, new)
  local olds, news, replaced = read_actions(old), read_actions(new), {}
  if #olds ~= #news then return false end
  for i, action in ipairs(olds) do
    if action.head ~= news[i].head then return false end
    replaced[action.text] = replaced[action.text] or action.text ~= news[i].text
  end
  for i, action in ipairs(news) do
    if action.text ~= olds[i].text and replaced[action.text] then return false end
  end
  return true
end

---The actions of a block, and the test that leads into it.
---@param actions Action[]
---@param site Site
---@return Action[]
local function actions_in(actions, site)
  local inside = {}
  for i, action in ipairs(actions) do
    if action.pc >= site.start and action.pc < site.stop then
      inside[1] = inside[1] or actions[i - 1] or action
      inside[#inside + 1] = action
    end
  end
  return inside
end

---Gives each site of `new` the key of the site of `old` that it was, if there is one.
---@param old Definition
---@param new Definition
function code_diff.match_sites(old, new)
  local is_same = old.behaviour == new.behaviour
  for i = 1, math.min(#old.sites, #new.sites, is_same and math.maxinteger or 1) do
    new.sites[i].key = old.sites[i].key
  end
  if is_same or not (old.sites[2] and new.sites[2]) then return end
  local diff, candidates, sizes = code_diff.compare(old, new), {}, {}
  local owners = {} ---@type table<Action, Site[]>
  for j = 2, #new.sites do
    for _, action in ipairs(actions_in(diff.news, new.sites[j])) do
      owners[action], sizes[new.sites[j]] = owners[action] or {}, (sizes[new.sites[j]] or 0) + 1
      table.insert(owners[action], new.sites[j])
    end
  end
  for i = 2, #old.sites do
    local actions, shared = actions_in(diff.olds, old.sites[i]), {}
    for _, action in ipairs(actions) do
      for _, site in ipairs(owners[diff.matches[action]] or {}) do
        shared[site] = (shared[site] or 0) + 1
      end
    end
    for site, count in pairs(shared) do
      candidates[#candidates + 1] =
        { old = old.sites[i], new = site, score = count / (#actions + sizes[site]) }
    end
  end
  table.sort(candidates, function(a, b) return a.score > b.score end)
  local taken = {}
  for _, each in ipairs(candidates) do
    if not taken[each.old] and not taken[each.new] then
      taken[each.old], taken[each.new], each.new.key = true, true, each.old.key
    end
  end
end

return code_diff
