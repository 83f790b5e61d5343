/* What the files of rt.gfx share. Private to src/bindings. */
#pragma once

#include "bindings/args.h"
#include "bindings/gfx/state.h"

#define WHITE ((Color){255, 255, 255, 255})

Blend check_blend(lua_State *L, int index, const char *where, const char *name);

/* Notes the line of the game that has called the running function. */
void note_caller(lua_State *L, SourcePlace *place);

/* Raises "where: problem", at an earlier line than the caller's. */
_Noreturn void fail_at(lua_State *L, const SourcePlace *place, const char *where,
                       const char *problem);

/* Raises an error unless just `count` transforms are pushed. */
void check_pushes_undone(lua_State *L, const DrawList *draw_list, int count);
