#include "sim/eval.h"

#include "script/watchdog.h"
#include "sim/checksum.h"

#include <stdio.h>
#include <string.h>

static int eval_job(lua_State *L) {
    const char *const *source = lua_touserdata(L, 1);
    script_push_entry(L, "eval");
    lua_pushstring(L, *source);
    lua_call(L, 1, 0);
    return 0;
}

Outcome game_eval(Game *game, const char *source) {
    return game_run_tool(game, eval_job, &source);
}

typedef struct Request {
    const char *source;
    BodyPlace body;
    Report *answer;
    bool changed;
} Request;

/* Appends the string on top of the stack to the answer, and removes any final newline. */
static void finish_answer(lua_State *L, Report *answer) {
    size_t used = strlen(answer->text);
    snprintf(answer->text + used, sizeof answer->text - used, "%s", lua_tostring(L, -1));
    used = strlen(answer->text);
    if (used && answer->text[used - 1] == '\n') answer->text[used - 1] = '\0';
}

static int command_job(lua_State *L) {
    Request *request = lua_touserdata(L, 1);
    watchdog_restart(false);
    uint64_t before = checksum_game(L, CHECKSUM_ALL_CODE);
    script_push_entry(L, "command");
    lua_pushstring(L, request->source);
    lua_call(L, 1, 2);
    watchdog_restart(false);
    request->changed = !lua_toboolean(L, -1) || checksum_game(L, CHECKSUM_ALL_CODE) != before;
    lua_pop(L, 1);
    finish_answer(L, request->answer);
    return 0;
}

Outcome game_command(Game *game, const char *source, Report *answer, bool *changed) {
    Script *script = &game->host.script;
    Request request = {source, .answer = answer};
    answer->text[0] = '\0';
    script->echo = answer->text;
    script->echo_size = sizeof answer->text;
    Outcome outcome = game_run_tool(game, command_job, &request);
    script->echo = NULL;
    *changed = request.changed;
    return outcome;
}

static int describe_job(lua_State *L) {
    const Request *request = lua_touserdata(L, 1);
    script_push_entry(L, "describe");
    inspect_push_body(L, request->body);
    lua_call(L, 1, 1);
    finish_answer(L, request->answer);
    return 0;
}

Outcome game_describe(Game *game, BodyPlace body, Report *fields) {
    fields->text[0] = '\0';
    return game_run_tool(game, describe_job, &(Request){.body = body, .answer = fields});
}

static int checksum_job(lua_State *L) {
    uint64_t *hash = lua_touserdata(L, 1);
    watchdog_restart(false);
    *hash = checksum_game(L, CHECKSUM_TICKED_CODE);
    return 0;
}

Outcome game_checksum(Game *game, uint64_t *hash) {
    return game_run_tool(game, checksum_job, hash);
}
