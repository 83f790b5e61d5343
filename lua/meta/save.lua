---@meta

---Values that are kept from one run to the next, in the player's data folder.
---@class rt.save
rt.save = {}

---Stores a value under a name. Once it returns, the save is on the disk. If it raises an error, the
---old save is still whole.
---@param name string With no slash, and no dot at its start.
---@param value boolean|number|string|table Tables may hold these, with no cycles.
function rt.save.write(name, value) end

---Returns the value stored under a name. It is an error if the save is damaged.
---@param name string
---@return any value A new copy of what was written, without metatables; nil if nothing was.
function rt.save.read(name) end

---The names of all the saves, sorted by their bytes. A damaged save is among them.
---@return string[]
function rt.save.list() end

---Removes a save from the disk. It is no error if there is none.
---@param name string
function rt.save.remove(name) end

---Another name for rt.save.remove.
---@param name string
function rt.save.delete(name) end
