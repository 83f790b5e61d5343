---@meta
-- Annotations for rt.physics. Units are pixels, seconds and radians. y points down, so angles go
-- clockwise.

---@class rt.physics
local physics = {}

---@alias rt.BodyType
---| "static" # Stays put.
---| "kinematic" # Moved by the script, with `move` or `push`.
---| "dynamic" # Moved by `world:step`.

---@class rt.WorldOptions
---@field gravity? number[] `{x, y}`. None by default.
---@field bounds? number[] `{x, y, w, h}` of walls around the world. None by default.
---@field sleep? boolean Whether still bodies sleep. True by default.

---@class rt.BodyOptions
---@field type? rt.BodyType "static" by default.
---@field x? number An unturned box's left edge, a circle's centre or a polygon's origin.
---@field y? number An unturned box's top edge, a circle's centre or a polygon's origin.
---@field vx? number
---@field vy? number
---@field mass? number 1 by default.
---@field restitution? number Bounciness, from 0 (the default) to 1.
---@field friction? number 0 by default.
---@field drag? number Speed and spin decay by e^(-drag t). 0 by default.
---@field gravity_scale? number 1 by default.
---@field rotates? boolean Whether collisions turn a dynamic body. False by default.
---@field angle? number About a box's centre, or a polygon's x, y. 0 by default.
---@field spin? number Radians a second. 0 by default.
---@field rolling_friction? number Slows a circle that rolls. 0 by default.
---@field max_slope? number The steepest floor for `move`, from 0 (the default) to π/2.
---@field sensor? boolean It reports overlaps, and neither blocks nor is blocked.
---@field one_way? boolean It blocks only what comes from above.
---@field layer? string "default" by default.
---@field ignore? string[] The layers that it passes through.
---@field color? rt.Color|false For `world:draw`; false hides it.
---@field name? string For `world:find`.
---@field data? any The game's own.

---@class rt.BoxOptions: rt.BodyOptions
---@field w number
---@field h number

---@class rt.CircleOptions: rt.BodyOptions
---@field r number

---@class rt.PolygonOptions: rt.BodyOptions
---@field points number[] `{x1, y1, x2, y2, ...}` from x, y: 3 to 16 corners of a convex shape.

---@class rt.Filter
---@field layer? string|string[] Only bodies of these layers.
---@field ignore? string[] No bodies of these layers.
---@field sensors? boolean True by default for queries, and false for rays.
---@field into? table Receives the result, in place of a new table.

---@class rt.Hit
---@field body rt.Body
---@field x number The point of contact.
---@field y number
---@field nx number The normal of the surface that was hit.
---@field ny number
---@field fraction number How far along the path, from 0 to 1.

---@class rt.Contact
---@field kind "begin"|"end"
---@field a rt.Body The older body.
---@field b rt.Body
---@field x number The point of contact.
---@field y number
---@field nx number The normal, from b to a.
---@field ny number
---@field speed number How fast they were closing, before any bounce. 0 for an end.

---@class rt.World
---@field gravity number[] `{x, y}`. Reading gives a copy.
---@field bounds? number[] `{x, y, w, h}`. Reading gives a copy.
---@field sleep boolean
local World = {}

---@class rt.Body
---@field type rt.BodyType
---@field x number Assigning a position teleports.
---@field y number
---@field w number Nil unless it is a box.
---@field h number Nil unless it is a box.
---@field r number Nil unless it is a circle.
---@field points number[] Nil unless it is a polygon. Reading gives a copy.
---@field vx number The game's own storage, unless the body is dynamic.
---@field vy number
---@field mass number
---@field restitution number
---@field friction number
---@field drag number
---@field gravity_scale number
---@field rotates boolean
---@field angle number Assigning it teleports.
---@field spin number The game's own storage, unless the body is dynamic and rotates.
---@field rolling_friction number
---@field max_slope number
---@field sensor boolean
---@field one_way boolean
---@field layer string
---@field ignore string[] Reading gives a sorted copy.
---@field color rt.Color|false Reads as "#rrggbb", "#rrggbbaa" or false.
---@field name? string
---@field data any
---@field shape "box"|"circle"|"polygon" Can only be read.
---@field removed boolean Can only be read.
---@field sleeping boolean Can only be read.
local Body = {}

---Makes a world.
---@param options? rt.WorldOptions
---@return rt.World
function physics.world(options) end

---Adds a box. x, y is its top-left corner when unturned; it turns about its centre.
---@param options rt.BoxOptions
---@return rt.Body
function World:box(options) end

---Adds a circle. x, y is its centre.
---@param options rt.CircleOptions
---@return rt.Body
function World:circle(options) end

---Adds a convex polygon. Its points are relative to x, y, and turn about it.
---@param options rt.PolygonOptions
---@return rt.Body
function World:polygon(options) end

---Advances the dynamic bodies. Nothing else calls it.
---@param dt number Seconds, from 0 to 10.
function World:step(dt) end

---Paints the bodies in creation order, except those with `color = false`.
function World:draw() end

---Lists the bodies in creation order.
---@param into? table Receives the result, in place of a new table.
---@return rt.Body[]
function World:bodies(into) end

---Finds the oldest body of a name.
---@param name string
---@return rt.Body?
function World:find(name) end

---Lists the bodies that overlap a rectangle, in creation order.
---@param x number
---@param y number
---@param w number
---@param h number
---@param filter? rt.Filter
---@return rt.Body[]
function World:query_rect(x, y, w, h, filter) end

---Lists the bodies that overlap a circle, in creation order.
---@param x number
---@param y number
---@param r number
---@param filter? rt.Filter
---@return rt.Body[]
function World:query_circle(x, y, r, filter) end

---Lists the bodies that a point is inside, in creation order.
---@param x number
---@param y number
---@param filter? rt.Filter
---@return rt.Body[]
function World:query_point(x, y, filter) end

---Finds the first hit on a line. It skips sensors, and shapes that it starts in.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param filter? rt.Filter
---@return rt.Hit?
function World:raycast(x1, y1, x2, y2, filter) end

---Takes the unread events of this tick and the last, oldest first.
---@param into? table Receives the result. The event tables in it are reused too.
---@return rt.Contact[]
function World:contacts(into) end

---Moves a kinematic body, sliding along what blocks it.
---@param dx number
---@param dy number
---@return rt.Body? blocked_x
---@return rt.Body? blocked_y
---@return number? nx The normal of the last block.
---@return number? ny
function Body:move(dx, dy) end

---Finds the first thing on a straight line that would block a move.
---@param dx number
---@param dy number
---@param into? table Receives the hit, in place of a new table.
---@return rt.Hit?
function Body:cast(dx, dy, into) end

---Finds the oldest solid that the body would overlap at an offset, or where it is.
---@param dx? number
---@param dy? number
---@return rt.Body?
function Body:overlaps(dx, dy) end

---Moves and turns a kinematic body whatever is in the way, carrying riders and shoving others.
---@param dx number
---@param dy number
---@param turn? number Added to its angle.
---@return rt.Body[]? crushed
function Body:push(dx, dy, turn) end

---Starts the body down through the one-way platforms that it stands on.
---@return boolean dropped False if it stands on anything else, or on nothing.
function Body:drop_through() end

---Adds an impulse, divided by the mass, to a dynamic body's velocity.
---@param x number
---@param y number
---@param at_x? number The point that it acts at, which spins a body that rotates.
---@param at_y? number
function Body:apply_impulse(x, y, at_x, at_y) end

---Where to draw the body in this frame, between its last two ticks.
---@return number x
---@return number y
function Body:draw_position() end

---The angle to draw the body at in this frame, between its last two ticks.
---@return number
function Body:draw_angle() end

---Takes the body out of its world. Its fields can still be read.
function Body:remove() end
