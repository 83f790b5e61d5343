/* Objects of rt.gfx that are made from a table of options, such as lights, meshes and emitters.
 *
 * Such an object is a plain table, and keeps its options in another plain table under the key
 * "options". So a reload merges them field by field, as it does the game's own tables. Each option
 * reads and assigns as a field of the object, and a wrong value is an error that changes nothing.
 * C holds no copy of them: a method reads them all into a struct whenever it is called. */
#pragma once

#include "bindings/args.h"

#include <lauxlib.h>

#define MOST_OPTIONS 40
#define LARGEST_OPTION 256 /* Bytes in the field that an option is read into. */

typedef struct Option Option;

/* Checks the value on top of the stack and stores it in `field`. It may leave
 * more values on the stack. */
typedef void OptionReader(lua_State *L, const char *where, const Option *option, void *field);

struct Option {
    const char *name;
    OptionReader *read;
    size_t offset;    /* Of its field, in the struct that object_read fills. */
    double low, high; /* For the reader. */

    /* Its default: `text` if that is set; else `number`, for a reader of numbers or booleans (or if
     * `numeric` is set); else nil, which leaves the field alone. Assigning nil brings it back. */
    double number;
    const char *text;
    bool numeric;
    bool required; /* It has no default, and nil is given to the reader, which refuses it. */
};

OptionReader option_number;  /* A double, from `low` to `high`. */
OptionReader option_whole;   /* An int, likewise. */
OptionReader option_boolean; /* A bool. */
OptionReader option_color;   /* A Color. */

typedef struct ObjectClass {
    const char *name;      /* For messages, and the name of its metatable in the registry. */
    const Option *options; /* Each of these lists ends with an entry that has no name. */
    const luaL_Reg *methods;
    const luaL_Reg
        *computed; /* Fields that can only be read, as functions of the object; or NULL. */
} ObjectClass;

/* Makes the class's metatable. Call it while `rt` is being made. `class` must be static. */
void object_define(lua_State *L, const ObjectClass *class);

/* Pushes a new object with the options at `index`, which may be nil. The table of options is
 * copied; tables within it are shared. The caller may add keys of its own with lua_rawset. */
void object_new(lua_State *L, const ObjectClass *class, int index, const char *where);

bool object_is(lua_State *L, int index, const ObjectClass *class);

/* Reads all the options of the object at `index` into `fields`. It is an error if the value is not
 * of that class, or a table within its options has been given a wrong value. */
void object_read(lua_State *L, const ObjectClass *class, int index, const char *where,
                 void *fields);

/* Pushes one option of the object at `index`, and returns its Lua type. */
int object_push_option(lua_State *L, int index, const char *name);

/* Raises the error for a method that was called on the wrong value, such as with a dot. */
_Noreturn void fail_self(lua_State *L, int index, const char *where, const char *name);

/* Makes a metatable in the registry that games cannot get at, and leaves it on the stack. Objects
 * that have it are left out of a replay's checks, since a game may change them while it draws. */
void push_drawing_metatable(lua_State *L, const char *name, const luaL_Reg *metamethods);
