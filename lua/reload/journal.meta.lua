---@meta
-- luacheck: no unused args, ignore 241
-- What src/script/reload offers to the reloader. src/script/reload/journal.h explains the journal.

---@class host
---@field journal host.Journal

---@class host.Journal
---@field GONE lightuserdata Stands for a recorded object that the game no longer holds.
local journal = {}

---One run of a function or a block.
---@class Record
---@field number integer Its place in the journal, until that is next pruned.
---@field parent? integer The number of the record that it ran inside.
---@field serial integer It never changes.
---@field site_key integer
---@field layout integer
---@field first_stamp integer With `end_stamp`, the range of the objects that it made.
---@field end_stamp integer
---@field subject integer The stamp of its first local, if that was a table; or 0.
---@field result integer The stamp of its first result, or 0.
---@field fingerprint integer A hash of its site and its plain arguments.
---@field subject_fingerprint integer A hash of its site and of which table its subject was.
---@field calls integer
---@field sets_up boolean Its function's name says that it sets something up.
---@field is_fresh boolean Its subject was made in the same tick.
---@field has_failed boolean

---Some fields of a table, as they were when a call began.
---@class RecordedTable
---@field object table The table itself, or an empty stand-in if it is gone.
---@field fields table
---@field metatable any
---@field is_gone boolean
---@field is_fresh boolean It was made in the call's own tick.
---@field is_whole boolean No field is left out, other than functions of a table that is not fresh.

---The values with which a call began.
---@class RecordedCall
---@field closure any
---@field upvalues table Packed.
---@field locals table Packed, and followed by the extra arguments.
---@field tables RecordedTable[]

---Starts the journal. Call it before any probe runs.
function journal.open() end

---@param definition Definition
---@param site_count integer
---@return function probe
function journal.new_probe(definition, site_count) end

---@param probe function
---@param function_id integer
---@param sites Site[]
---@param earlier? function The probe of the version before, from which it learns what play showed.
function journal.configure(probe, function_id, sites, earlier) end

---Loads a dump of a definition, and puts the probes into it.
---@param dump string
---@param definition Definition
---@return function
function journal.load(dump, definition) end

---@param closure any
---@return Definition?
function journal.definition_of(closure) end

---Every closure of the game's code, some garbage included. The collector must be stopped.
---@return function[]
function journal.closures() end

---@param probe function
---@param activity integer
---@return boolean
function journal.has_run_in(probe, activity) end

---@param probe function
---@param site integer
---@return boolean is_routine It runs tick after tick for the same subject.
---@return boolean is_overloaded It constructs, and runs too often to be recorded.
function journal.site_facts(probe, site) end

---While `thread` is not suspended, functions are marked with `activity` and not recorded.
---@param thread? thread
---@param activity? integer
---@param in_play? boolean Functions whose probes are already off are to be marked too.
function journal.set_loading(thread, activity, in_play) end

---Stops or resumes recording and tracing.
---@param paused boolean
---@return boolean before
function journal.pause(paused) end

---Says that these stamps went to a module that was first required in play.
---@param first_stamp integer
---@param end_stamp integer
function journal.add_late_load(first_stamp, end_stamp) end

---The records that ran one of these functions, have one of these serial numbers, read a file or a
---map, or were given one of these objects.
---@param function_ids table<integer, any>
---@param serials table<integer, any>
---@param files_changed boolean
---@param objects? table
---@return integer[] numbers In order.
function journal.select(function_ids, serials, files_changed, objects) end

---Drops the records that have left nothing among these objects.
---@param objects any[] All that the game holds.
---@return table<integer, any> by_stamp Those that play made.
function journal.prune(objects) end

---@param number integer
---@return Record
function journal.record(number) end

---@param number integer
---@param by_stamp table<integer, any>
---@return RecordedCall
function journal.values(number, by_stamp) end

---Sets the tick, the time, the random numbers and the pointer to what a record saw.
---@param number integer
function journal.enter_state(number) end

---The objects of the load that records name. Swaps must be made in this table as in the game.
---@return table
function journal.pins() end

---@param object table
---@param stamp integer
function journal.set_stamp(object, stamp) end

---@class Observer
---@field on_store fun(holder: any, key: any, accumulates: boolean)
---@field on_call fun(callee: function, ...): function?
---@field watched table<function, any> Besides these, it is shown C calls on older userdata.
---@field fingerprints table<integer, true> Filled in.
---@field callees table<integer, true> Filled with the ids of functions, and with 0 for any file.

---Runs a function in a coroutine of its own, under an observer.
---@param observer Observer
---@param most_instructions integer
---@param callee function
---@param ... any
---@return "returned"|"yielded"|"failed" status
---@return integer first_stamp
---@return integer product_count
---@return integer instructions
---@return any[] userdata Those that it made, newest first.
---@return any ... Its results, or its error.
function journal.trace(observer, most_instructions, callee, ...) end

---Reads the bytes of a userdata, or with `bytes` writes them.
---@param object userdata
---@param bytes? string
---@return string
function journal.userdata_bytes(object, bytes) end

---@param thread thread Suspended.
---@param level integer Of a Lua function.
---@return integer pc
---@return boolean has_close It, or a function that it has called, holds a <close> variable.
function journal.frame_position(thread, level) end

---@class FrameLayout
---@field old_count integer How many registers lie below the function that it has called.
---@field count integer How many are to.
---@field result_count integer That the call is to give, or -1 for all.
---@field values any[] Of the new registers.
---@field captured table<integer, integer> The new place of each old local that closures share.

---Makes a waiting function go on in another closure, after the call at `pc`.
---@param thread thread
---@param level integer
---@param closure function
---@param pc integer
---@param layout? FrameLayout Nil leaves the registers as they are.
function journal.replace_frame(thread, level, closure, pc, layout) end
