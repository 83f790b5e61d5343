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
---@field x? number An unturned box's or capsule's left edge, a circle's centre, or else the origin.
---@field y? number Likewise, the top edge, the centre or the origin.
---@field vx? number
---@field vy? number
---@field mass? number 1 by default. It is spread over the body's shape and parts by area.
---@field density? number Mass for each square pixel. When it is given, `mass` follows the shapes.
---@field restitution? number Bounciness, from 0 (the default) to 1.
---@field friction? number 0 by default.
---@field drag? number Speed and spin decay by e^(-drag t). 0 by default.
---@field gravity_scale? number 1 by default.
---@field rotates? boolean Whether collisions turn a dynamic body. False by default.
---@field angle? number About the centre of a box or capsule, or else about x, y. 0 by default.
---@field spin? number Radians a second. 0 by default.
---@field rolling_friction? number Slows a circle that rolls. 0 by default.
---@field max_slope? number The steepest floor for `move`, from 0 (the default) to π/2.
---@field step_height? number The highest step that `move` walks up and down. 0 by default.
---@field surface_speed? number Makes it a conveyor belt whose top runs to the right, in px/s.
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
---@field points number[] `{x1, y1, x2, y2, ...}` from x, y: 3 to 1,024 corners, convex or not.

---@class rt.CapsuleOptions: rt.BodyOptions
---@field w number
---@field h number

---@class rt.ChainOptions: rt.BodyOptions
---@field points number[] `{x1, y1, x2, y2, ...}` from x, y: two points or more.
---@field loop? boolean Whether the last point is joined to the first. False by default.

---@class rt.PartOptions
---@field x? number As for a body, but relative to the x of the unturned body.
---@field y? number
---@field angle? number Relative to the body. 0 by default.
---@field density? number Mass for each square pixel. By default, the part is as dense as its body.
---@field restitution? number This and the next five start as the body's.
---@field friction? number
---@field sensor? boolean
---@field layer? string
---@field ignore? string[]
---@field color? rt.Color|false
---@field name? string
---@field data? any The game's own.

---@class rt.BoxPartOptions: rt.PartOptions
---@field w number
---@field h number

---@class rt.CirclePartOptions: rt.PartOptions
---@field r number

---@class rt.PolygonPartOptions: rt.PartOptions
---@field points number[] As for a polygon body.

---@class rt.Filter
---@field layer? string|string[] Only bodies of these layers.
---@field ignore? string[] No bodies of these layers.
---@field sensors? boolean True by default for queries, and false for rays.
---@field into? table Receives the result, in place of a new table.

---@class rt.Hit
---@field body rt.Body
---@field part? rt.Part Nil for the body's own shape.
---@field x number The point of contact.
---@field y number
---@field nx number The normal of the surface that was hit.
---@field ny number
---@field fraction number How far along the path, from 0 to 1.

---@class rt.Touch
---@field body rt.Body The other body.
---@field part? rt.Part The other body's part, or nil for its own shape.
---@field own_part? rt.Part Likewise, of the body that was asked.
---@field x number The point of contact.
---@field y number
---@field nx number The normal of the other body's surface.
---@field ny number
---@field force number How hard they press on each other, as mass × px/s².

---@class rt.Contact
---@field kind "begin"|"end"|"break"
---@field a rt.Body The older body, or for a break, the joint's `a`.
---@field b rt.Body Nil for the break of a joint to the world.
---@field part_a? rt.Part Nil for the body's own shape.
---@field part_b? rt.Part
---@field joint? rt.Joint The joint that broke.
---@field x number The point of contact.
---@field y number
---@field nx number The normal, from b to a.
---@field ny number
---@field speed number How fast they were closing, before any bounce. 0 for an end.
---@field impulse number How hard two solids met, as mass × px/s. 0 for an end, and for a sensor.

---@class rt.World
---@field gravity number[] `{x, y}`. Reading gives a copy.
---@field bounds? number[] `{x, y, w, h}`. Reading gives a copy.
---@field sleep boolean
local World = {}

---@class rt.Body
---@field type rt.BodyType
---@field x number Assigning a position teleports.
---@field y number
---@field w number Nil unless it is a box or capsule.
---@field h number Nil unless it is a box or capsule.
---@field r number Nil unless it is a circle.
---@field points number[] Nil unless it is a polygon or chain. Reading gives a copy.
---@field loop boolean Nil unless it is a chain.
---@field vx number The game's own storage, unless the body is dynamic.
---@field vy number
---@field mass number With its parts. Assigning it clears `density`.
---@field density? number
---@field restitution number
---@field friction number
---@field drag number
---@field gravity_scale number
---@field rotates boolean
---@field angle number Assigning it teleports.
---@field spin number The game's own storage, unless the body is dynamic and rotates.
---@field rolling_friction number
---@field max_slope number
---@field step_height number
---@field surface_speed number
---@field sensor boolean
---@field one_way boolean
---@field layer string
---@field ignore string[] Reading gives a sorted copy.
---@field color rt.Color|false Reads as "#rrggbb", "#rrggbbaa" or false.
---@field name? string
---@field data any
---@field shape "box"|"circle"|"polygon"|"capsule"|"chain" Can only be read.
---@field removed boolean Can only be read.
---@field sleeping boolean Can only be read.
local Body = {}

---@class rt.Part
---@field x number Relative to the x of the unturned body.
---@field y number
---@field w number Nil unless it is a box or capsule.
---@field h number Nil unless it is a box or capsule.
---@field r number Nil unless it is a circle.
---@field points number[] Nil unless it is a polygon. Reading gives a copy.
---@field angle number Relative to the body.
---@field density? number Nil if it is as dense as its body.
---@field restitution number
---@field friction number
---@field sensor boolean
---@field layer string
---@field ignore string[] Reading gives a sorted copy.
---@field color rt.Color|false
---@field name? string
---@field data any
---@field body rt.Body Can only be read.
---@field shape "box"|"circle"|"polygon"|"capsule" Can only be read.
---@field removed boolean Can only be read.
local Part = {}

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

---Adds a polygon, which may be concave. Its points are relative to x, y, and turn about it.
---@param options rt.PolygonOptions
---@return rt.Body
function World:polygon(options) end

---Adds a capsule: a box whose two shorter sides are rounded. It is placed as a box is.
---@param options rt.CapsuleOptions
---@return rt.Body
function World:capsule(options) end

---Adds a static or kinematic line through some points, for terrain. It is solid from both sides.
---@param options rt.ChainOptions
---@return rt.Body
function World:chain(options) end

---Pins two bodies together at one point, about which they turn.
---@param options rt.HingeOptions
---@return rt.Joint
function World:hinge(options) end

---Lets one body slide along a line on another, without turning.
---@param options rt.SliderOptions
---@return rt.Joint
function World:slider(options) end

---Keeps two anchors at a distance.
---@param options rt.RodOptions
---@return rt.Joint
function World:rod(options) end

---Keeps two anchors from going farther apart than a distance.
---@param options rt.RodOptions
---@return rt.Joint
function World:rope(options) end

---Keeps two anchors softly at a distance.
---@param options rt.SpringOptions
---@return rt.Joint
function World:spring(options) end

---Holds two bodies together at one point and at one angle.
---@param options rt.WeldOptions
---@return rt.Joint
function World:weld(options) end

---Lets `b` turn, and move on a spring along a line on `a`.
---@param options rt.WheelOptions
---@return rt.Joint
function World:wheel(options) end

---Pulls a point of a body towards a target, which you move by assigning `x` and `y`.
---@param options rt.GrabOptions
---@return rt.Joint
function World:grab(options) end

---Ties two hinges or sliders together, so that one drives the other.
---@param options rt.GearOptions
---@return rt.Joint
function World:gear(options) end

---Hangs two bodies from the ends of one rope, which passes over two fixed points.
---@param options rt.PulleyOptions
---@return rt.Joint
function World:pulley(options) end

---Lists the joints in creation order.
---@param into? table Receives the result, in place of a new table.
---@return rt.Joint[]
function World:joints(into) end

---Advances the dynamic bodies. Nothing else calls it.
---@param dt number Seconds, from 0 to 10.
function World:step(dt) end

---Paints the bodies and their parts in creation order, and then the joints, except
---those with `color = false`.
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

---Finds every hit on a line, nearest first. A concave polygon or a chain may be hit more than once.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param filter? rt.Filter
---@return rt.Hit[]
function World:raycast_all(x1, y1, x2, y2, filter) end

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

---Pushes a dynamic body for the whole of the next step.
---@param x number Mass × px/s².
---@param y number
---@param at_x? number The point that it acts at, which turns a body that rotates.
---@param at_y? number
function Body:apply_force(x, y, at_x, at_y) end

---Turns a dynamic body that rotates, for the whole of the next step.
---@param torque number Mass × px²/s², clockwise.
function Body:apply_torque(torque) end

---The centre of mass, in the world.
---@return number x
---@return number y
function Body:center() end

---Lists the solids that pressed on the body in the last step. At least one of each pair is dynamic.
---@param into? table Receives the result. The tables in it are reused too.
---@return rt.Touch[]
function Body:touching(into) end

---Adds a box to the body.
---@param options rt.BoxPartOptions
---@return rt.Part
function Body:add_box(options) end

---Adds a circle to the body.
---@param options rt.CirclePartOptions
---@return rt.Part
function Body:add_circle(options) end

---Adds a capsule to the body.
---@param options rt.BoxPartOptions
---@return rt.Part
function Body:add_capsule(options) end

---Adds a polygon to the body.
---@param options rt.PolygonPartOptions
---@return rt.Part
function Body:add_polygon(options) end

---Lists the parts that were added, in creation order.
---@param into? table Receives the result, in place of a new table.
---@return rt.Part[]
function Body:parts(into) end

---Where to draw the body in this frame, between its last two ticks.
---@return number x
---@return number y
function Body:draw_position() end

---The angle to draw the body at in this frame, between its last two ticks.
---@return number
function Body:draw_angle() end

---Takes the body out of its world, with its parts and joints. Its fields can still be read.
function Body:remove() end

---Takes the part off its body. Its fields can still be read.
function Part:remove() end
