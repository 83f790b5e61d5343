---@meta
-- luacheck: no unused args, ignore 241

---The part of the host table that recordings and the names of objects are built on.
---@class host
local host = {}
---@param object userdata
---@return integer? hash Of its bytes, if its metatable has `__plain_data`.
function host.hash_content(object) end

---A compact copy of what some objects held. They are numbered from 1.
---@class host.Recording
---@field fields fun(self: host.Recording, number: integer): table, table? With its metatable.
---@field number fun(self: host.Recording, object: any): integer? Ask only once the list is final.
---@field changed_tables fun(self: host.Recording, only_lists_and_sets?: boolean): integer[]
---@field size fun(self: host.Recording, number: integer): integer How many entries it had.
---@field replace fun(self: host.Recording, number: integer, object: any)

---Records some objects and all that they lead to.
---@param objects any[] Distinct objects. Those that they lead to are added, in order of number.
---@param first_stamp integer Older objects are not added, and are recorded like plain values.
---@param read fun(object: any, number: integer): table Gives the fields of what is not a table.
---@return host.Recording
function host.record(objects, first_stamp, read) end

---@class host.ComparedSide
---@field recording host.Recording
---@field tags table<integer, integer> Of what is not a table. Only equal tags match; 0 never does.
---@field shown integer[] Objects that must not be settled.
---@field sealed integer[] The same, and no match is drawn from what they hold.
---@field worlds integer[]

---Two matched recordings. A matched pair with the same fields is "settled".
---@class host.Comparison
local Comparison = {}

---Lists the objects that are not settled, and those on the way to them, with parents first.
---@param side "old"|"new"
---@return integer[] numbers
---@return integer[] parents The place of each one's parent in these lists, or 0 for the root.
---@return any[] keys Under which its parent holds it.
---@return integer[] matches The number of its match, negated if it is settled, or 0.
function Comparison:shown(side) end

---The fields and metatable of a new object, with the old objects in place of settled ones.
---@param number integer
---@param swaps table If the object is unmatched, it gets the settled objects that it refers to.
---@return table
---@return table?
function Comparison:new_fields(number, swaps) end

---@param swaps table It gets every settled new object, with its match.
function Comparison:swap_settled(swaps) end

---Puts the settled old objects in the new recording's list, and gives them their matches' stamps.
---@return integer retuned How many of them it has also given new plain values.
function Comparison:adopt_settled() end

---Matches two recordings as far as that is beyond doubt.
---@param old host.ComparedSide
---@param new host.ComparedSide
---@param known table<integer, integer> The pairs to start from, by old number.
---@param most_shown integer Past this many, tables with only new plain values count as settled.
---@return host.Comparison
function host.compare(old, new, known, most_shown) end


---The number in the name that tostring has given each object. Its keys are weak.
---@type table<any, integer>
host.object_names = {}

---@param namer? fun(object: any): integer While it is set, it numbers the objects that are named.
function host.set_namer(namer) end
