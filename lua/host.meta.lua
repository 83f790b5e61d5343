---@meta host

---What C offers to the runtime's own Lua. Games never see it.
---@class host
---@field rt table The table of which each environment gets a copy.
---@field main_file string
---@field reloadable boolean
---@field inherited_saves string What saves.carry_over gave before rt.restart.
---@field STAMP_LOAD integer Objects with a lower stamp are the runtime's.
---@field STAMP_PLAY integer Objects with this stamp or higher were made in play.
---@field sound_meta table The metatable of sounds, for lua/audio.lua to fill.
---@field getinfo function debug.getinfo, made safe for games.
---@field setmetatable function For games: src/script/weak.h says how it differs.
---@field collectgarbage function Likewise.
local host = {}

---@param path string
---@return string? bytes
---@return string problem
---@return boolean missing
function host.read(path) end

---@param folder string
---@return string? names Each ends in a zero byte.
---@return string problem
function host.list(folder) end

---@param path string
---@return function? chunk
---@return string name The clean path; or, with no chunk, the problem.
---@return string|boolean text With no chunk, whether the file is missing.
---@return string? warning
function host.compile(path) end

---@return string[] replaced The assets that have changed since the last report.
---@return string[] problems Why others have not.
function host.asset_news() end

---@return table<integer, integer> versions Of each asset that has been replaced, by its id.
function host.asset_versions() end

---Makes maps read as they were when host.asset_versions gave this, or with nil as they are.
---@param versions? table<integer, integer>
function host.use_asset_versions(versions) end

---@param value any
---@return number duration Nothing, unless the value is a sound.
---@return "sound"|"music" kind
function host.sound_facts(value) end

---@param text string|number
---@param to_stderr? boolean
function host.write(text, to_stderr) end

function host.flush() end

---@param muted boolean
---@return boolean before
function host.mute(muted) end

---Starts the watchdog's limit afresh, or lifts it.
---@param limited boolean
function host.watch(limited) end

---Calls a C function that the watchdog must not jump out of.
---@param action function
---@param ... any
---@return any ...
function host.shielded(action, ...) end

---@return integer seconds The start of the run plus rt.time.
function host.time() end

---The tick, the time, the input, the random generator and the next stamp.
---@return string
function host.run_state() end

---@param run_state string
function host.set_run_state(run_state) end

---@param stamp? integer
---@return integer before
function host.next_stamp(stamp) end

---An object's place in creation order, or 0 for a value that has none.
---@param value any
---@return integer
function host.stamp(value) end

---@param from any
---@param to any
function host.copy_stamp(from, to) end

---Gives `rt` the current environment's rt, config, actions and audio.
---@param parts table[]
function host.set_parts(parts) end

---Says from where a sweep of weak tables finds all that the game can reach.
---@param root table
function host.set_root(root) end

---Makes unknown fields of `module` errors.
---@param name string
---@param module table
---@return table module
function host.guard(name, module) end

---What a walk has visited. `seen[object]` is true if the first walk did, false if only a later one
---did, and otherwise nil. It keeps those objects alive.
---@class Seen
---Those of the first walk, nearest to the root first. Do not change the list.
---@field objects fun(self: Seen): any[]
---@field [any] boolean?

---Visits all that `root` leads to, other than the runtime's own objects.
---@param root table
---@param swaps? table Each of its keys is replaced by its value, wherever it is held.
---@param seen? Seen From an earlier walk. That is not visited again, and the rest is marked false.
---@return Seen seen
---@return function[] functions Those written in Lua.
---@return thread[] threads
function host.walk(root, swaps, seen) end

---@param thread thread
---@return function? first If the coroutine has not started.
function host.first_function(thread) end

---@param source table
---@return table
function host.copy(source) end

---@param value any
---@return integer
function host.hash(value) end

---@param fields table
---@return integer digest A hash of the plain fields, other than `id`.
---@return integer size
---@return integer? length If its whole-number keys are exactly 1 to this.
---@return any[]? links The keys of the fields that hold an object, or are one.
function host.scan(fields) end

---Raw equality, except that NaN equals NaN and 1 is not 1.0.
---@param a any
---@param b any
---@return boolean
function host.identical(a, b) end

---@param a table
---@param b table
---@return any[]? keys Those whose values are not identical.
function host.differences(a, b) end

---A save as it was when the run began.
---@param id? string
---@param name string
---@return string? text Nil if there was none.
---@return string? problem
function host.first_save(id, name) end

---The saves that there were when the run began.
---@param id? string
---@return string? names Each ends in a zero byte.
---@return string problem
function host.first_save_names(id) end

---@param value any
---@return string? text
---@return "size"|"depth"|"cycle"|"key"|"value" fault
---@return any culprit The key or value that cannot be saved.
---@return any ... The first keys on the way to it.
function host.encode_save(value) end

---@param text string
---@return any value Nil if the text is not one whole value.
function host.decode_save(text) end

---Does nothing while muted.
---@param id? string
---@param name string
---@param text? string Nil deletes it.
---@return string? problem
function host.store_save(id, name, text) end

---The checks of the bindings. Each blames the game's call, and returns the value.
---@class host.check
---@field number fun(value: any, where: string, name: string, low?: number, high?: number): number
---@field whole fun(value: any, where: string, name: string, low: integer, high: integer): integer
---@field choice fun(value: any, where: string, name: string, choices: string[]): string
---@field options fun(value: any, where: string, names: string[]): table
---@field wrong fun(value: any, where: string, name: string, expected: string): any, any It fails.
---@field unknown fun(key: any, where: string, fields: string[]) It always fails.
host.check = {}

---@return number alpha As given to rt.draw; 1 outside it.
---@return number dt
function host.frame() end

---Puts the point x, y of the world at the screen's top left.
---@param where string
---@param x number
---@param y number
---@param zoom number
---@param angle number
function host.look(where, x, y, zoom, angle) end

---@param where string
---@param sheet table
---@param frame integer
---@param ... any As for image:draw.
function host.draw_frame(where, sheet, frame, ...) end

---The methods of every map.
---@type table<string, function>
host.map_methods = {}

---Loads a map from Tiled's JSON, for rt.map.new.
---@param description string
---@return rt.Map
function host.map_describe(description) end

---@param functions table<string, function> Those that `call_map_helper` calls, by name.
function host.map_hand_over(functions) end

---Reads a world. An entry has a `path` or a `regexp`, and `x`, `y`, `step_x` and `step_y`.
---@param path string
---@return table[]
function host.map_world(path) end

---The path of a map's file.
---@param map rt.Map
---@return string
function host.map_name(map) end

---Checks the tiles of a whole layer, and packs them.
---@param map table
---@param rows table[]
---@return string
function host.map_fill(map, rows) end

---Works out the bodies of all of a map's tiles, for a map that is added at `x`, `y`.
---@param map rt.Map
---@param x number
---@param y number
---@return Wall[]
function host.map_walls(map, x, y) end

---Likewise for one cell by itself, as if it held `cell`.
---@param map rt.Map
---@param x number
---@param y number
---@param layer string
---@param column integer
---@param row integer
---@param cell integer
---@return Wall[]
function host.map_cell_walls(map, x, y, layer, column, row, cell) end

---Worlds and bodies as flat tables of plain values, with the defaults left out.
---@class host.physics
---@field kind fun(value: any): "world"|"body"|nil
---@field fields fun(object: any): table
---@field assign fun(object: any, fields: table)
---@field owner fun(body: rt.Body): rt.World
---@field bodies fun(world: rt.World): rt.Body[]
---@field adopt fun(world: rt.World, body: rt.Body) Also revives a removed body.
---@field reorder fun(world: rt.World, bodies: rt.Body[])
host.physics = {}

return host
