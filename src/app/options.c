#include "app/options.h"

#include "assets/pack.h"
#include "core/arena.h"
#include "os/process.h"
#include "physics/dynamics/step.h"

#include <stdio.h>
#include <string.h>

#define DEFAULT_HISTORY 256 /* In MiB. */

#define MOST_FPS 1000

static const char usage[] =
    "Usage: runtime GAME [options] [-- arguments]\n"
    "       runtime new FOLDER\n"
    "       runtime pack GAME [--for SYSTEM] -o FILE\n"
    "\n"
    "Plays GAME, a .lua file, a folder with main.lua or a packed game, and applies each edit as "
    "you\n"
    "save it. `new` makes a game to start from. `pack` makes one file to give to players,\n"
    "for the SYSTEM web, windows, linux or linux-arm64. Without --for, it makes a copy of this\n"
    "executable that plays the game, or a FILE.zip of the game alone.\n";

static const char flag_help[] =
    "  --headless          no window, sound or file watching; unpaced; a script error exits 1\n"
    "  --ticks N           stop after N ticks (headless default: the replay's end, else rt.quit)\n"
    "  --seed N            seed math.random (default: the replay's; else 0 headless, fresh in a "
    "window)\n"
    "  --replay FILE       take input from FILE\n"
    "  --record FILE       write the input to FILE\n"
    "  --screenshot FILE   save the last frame as a PNG of the game's size\n"
    "  --eval LUA          at the end, evaluate an expression or statements and print the results\n"
    "  --save-dir DIR      keep saves in DIR (headless default: in memory only)\n"
    "  --watchdog SECONDS  stop a tick, frame or load that runs this long (default 2; packed: "
    "never)\n"
    "  --memory MIB        the most memory that the game may hold (default 1024)\n"
    "  --history MIB       the most memory to keep for rewinding (default 256)\n"
    "  --fps N             draw at most N frames a second (headless: N to a second of play)\n"
    "  --threads N         use at most N threads for the physics (default: one a core, up to 8)\n"
    "  --notices           print the licences of the libraries and the font that are built in\n"
    "  --help, --version\n";

void options_print_help(const Options *options) {
    if (pack_is_attached()) {
        printf("Usage: %s [options] [-- arguments]\n\n%s\nKeys: F11 full screen.\n",
               options->program, flag_help);
    } else {
        printf("%s\n%s\nKeys: F1 overlay, F2 console, F5 restart, Shift+F5 redo the input under "
               "the new code,\n      F6 pause and timeline, F11 full "
               "screen, F12 screenshot.\n",
               usage, flag_help);
    }
    puts("Exit status: 0 success, 1 the game or one of its files failed, 2 wrong usage.");
}

typedef enum Flag {
    FLAG_HEADLESS,
    FLAG_HELP,
    FLAG_VERSION,
    FLAG_NOTICES,
    FLAG_TICKS, /* This flag and all that follow it take a value. */
    FLAG_SEED,
    FLAG_REPLAY,
    FLAG_RECORD,
    FLAG_SCREENSHOT,
    FLAG_EVAL,
    FLAG_SAVE_DIR,
    FLAG_WATCHDOG,
    FLAG_MEMORY,
    FLAG_HISTORY,
    FLAG_FPS,
    FLAG_THREADS,
    FLAG_OUTPUT,
    FLAG_FOR,
    FLAG_COUNT
} Flag;

static const char *const flag_names[FLAG_COUNT] = {
    "--headless", "--help",    "--version",    "--notices", "--ticks",    "--seed",
    "--replay",   "--record",  "--screenshot", "--eval",    "--save-dir", "--watchdog",
    "--memory",   "--history", "--fps",        "--threads", "-o",         "--for"};

static bool find_flag(const char *word, Flag *flag, Error *error) {
    if (strcmp(word, "-h") == 0) word = "--help";
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    Suggestion suggestion = {.wrong = name};
    for (*flag = 0; *flag < FLAG_COUNT; ++*flag) {
        if (strcmp(name, flag_names[*flag]) == 0) return true;
        suggestion_offer(&suggestion, flag_names[*flag]);
    }
    return suggestion_explain(&suggestion, "option", error);
}

static bool read_mebibytes(const char *const values[FLAG_COUNT], Flag flag, int least,
                           size_t *bytes, Error *error) {
    int64_t number;
    if (!values[flag]) return true;
    if (!text_to_integer(values[flag], &number) || number < least || number > MOST_MEMORY) {
        return error_set(error, "%s needs a whole number of MiB from %d to %d, not '%s'",
                         flag_names[flag], least, MOST_MEMORY, values[flag]);
    }
    *bytes = clamp_size((uint64_t)number * MEBIBYTE);
    return true;
}

static bool read_values(Options *options, const char *const values[FLAG_COUNT], Error *error) {
    options->game.headless = values[FLAG_HEADLESS];
    options->help = values[FLAG_HELP];
    options->version = values[FLAG_VERSION];
    options->notices = values[FLAG_NOTICES];
    options->game.replay = values[FLAG_REPLAY];
    options->game.record = values[FLAG_RECORD];
    options->game.save_dir = values[FLAG_SAVE_DIR];
    options->screenshot = values[FLAG_SCREENSHOT];
    options->eval = values[FLAG_EVAL];
    options->game.has_seed = values[FLAG_SEED];

    const char *text = values[FLAG_TICKS];
    if (text && !(text_to_integer(text, &options->ticks) && options->ticks >= 0)) {
        return error_set(error, "--ticks needs a whole number from 0 up, not '%s'", text);
    }
    text = values[FLAG_SEED];
    if (text && !text_to_integer(text, &options->game.seed)) {
        return error_set(error, "--seed needs a whole number, not '%s'", text);
    }
    text = values[FLAG_WATCHDOG];
    if (text && !(text_to_number(text, &options->game.watchdog) && options->game.watchdog > 0)) {
        return error_set(error, "--watchdog needs a number of seconds above 0, not '%s'", text);
    }
    text = values[FLAG_FPS];
    if (text &&
        !(text_to_number(text, &options->fps) && options->fps >= 1 && options->fps <= MOST_FPS))
        return error_set(error, "--fps needs a number from 1 to %d, not '%s'", MOST_FPS, text);
    text = values[FLAG_THREADS];
    if (text && !(text_to_integer(text, &options->threads) && options->threads >= 1 &&
                  options->threads <= THREAD_LIMIT)) {
        return error_set(error, "--threads needs a whole number from 1 to %d, not '%s'",
                         THREAD_LIMIT, text);
    }
    if (!read_mebibytes(values, FLAG_MEMORY, LEAST_MEMORY, &options->game.memory, error) ||
        !read_mebibytes(values, FLAG_HISTORY, 0, &options->game.history, error)) {
        return false;
    }
    options->output = values[FLAG_OUTPUT];
    return !values[FLAG_FOR] || target_from_name(values[FLAG_FOR], &options->target, error);
}

/* Refuses flags that do not apply to the task, and checks that its required arguments are there. */
static bool check_task(const Options *options, const char *const values[FLAG_COUNT], Error *error) {
    Task task = options->task;
    if (options->help || options->version || options->notices || task == TASK_WELCOME) return true;
    for (Flag flag = 0; flag < FLAG_COUNT; flag++) {
        bool for_loading = flag == FLAG_WATCHDOG || flag == FLAG_MEMORY;
        bool fits = flag == FLAG_OUTPUT || flag == FLAG_FOR
                        ? task == TASK_PACK
                        : task == TASK_PLAY || (task == TASK_PACK && for_loading);
        if (values[flag] && !fits) {
            return error_set(error, "%s is not for %s", flag_names[flag],
                             task == TASK_PLAY  ? "playing"
                             : task == TASK_NEW ? "new"
                                                : "pack");
        }
    }
    if (!options->game.path || !options->game.path[0])
        return error_set(error, task == TASK_NEW ? "new needs a folder" : "no game was given");
    return task != TASK_PACK || (options->output && options->output[0]) ||
           error_set(error, "pack needs -o FILE");
}

static Task choose_task(int count, char **words) {
    if (pack_is_attached()) return TASK_PLAY;
    if (count < 2) return TASK_WELCOME;
    return strcmp(words[1], "new") == 0    ? TASK_NEW
           : strcmp(words[1], "pack") == 0 ? TASK_PACK
                                           : TASK_PLAY;
}

bool options_parse(Options *options, int count, char **words, Error *error) {
    *options = (Options){.task = choose_task(count, words),
                         .program = count ? words[0] : "runtime",
                         .ticks = -1,
                         .game = {.path = pack_is_attached() ? process_executable() : NULL,
                                  .history = DEFAULT_HISTORY * MEBIBYTE}};
    const char *values[FLAG_COUNT] = {0};
    for (int i = options->task == TASK_PLAY ? 1 : 2; i < count; i++) {
        const char *word = words[i];
        if (strcmp(word, "--") == 0) {
            options->game.arguments = words + i + 1;
            options->game.argument_count = count - i - 1;
            break;
        }
        if (word[0] != '-') {
            if (options->game.path) {
                return error_set(error, "unexpected '%s' (arguments for the game go after --)",
                                 word);
            }
            options->game.path = word;
            continue;
        }
        Flag flag;
        if (!find_flag(word, &flag, error)) return false;
        const char *name = flag_names[flag], *equals = strchr(word, '=');
        if (flag < FLAG_TICKS) {
            if (equals) return error_set(error, "%s takes no value", name);
            values[flag] = word;
            continue;
        }
        if (values[flag]) return error_set(error, "%s is given twice", name);
        if (!equals && (i + 1 == count || strncmp(words[i + 1], "--", 2) == 0)) {
            return error_set(error, "%s needs a value", name);
        }
        values[flag] = equals ? equals + 1 : words[++i];
    }
    return read_values(options, values, error) && check_task(options, values, error);
}
