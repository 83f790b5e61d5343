# Shared by the benchmarks that need a window. It takes the build folder from the arguments, starts a
# virtual display, and sets `here`, `runtime` and `scratch`.
# shellcheck shell=bash
set -euo pipefail
export LC_ALL=C
unset WAYLAND_DISPLAY SDL_VIDEODRIVER

here=$(cd "$(dirname "$0")" && pwd)
runtime=$(cd "$1" && pwd)/runtime
shift
scratch=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null; rm -rf "$scratch"' EXIT

mkfifo "$scratch/display" "$scratch/output"
Xvfb -displayfd 1 -noreset -screen 0 1280x900x24 >"$scratch/display" 2>/dev/null &
read -r number <"$scratch/display"
export DISPLAY=:$number

# Reads numbers, and prints the median and the range.
median() {
    sort -g | awk '{ v[NR] = $1 } END { printf "%.1f (%.1f to %.1f)", v[int((NR + 1) / 2)], v[1], v[NR] }'
}

# Starts a command whose output `await` reads.
launch() {
    "$@" >"$scratch/output" 2>"$scratch/errors" &
    game=$!
    exec 3<"$scratch/output"
}

await() {
    local line
    while read -r -t 60 -u 3 line; do [ "$line" != "$1" ] || return 0; done
    echo "the game never printed '$1'" >&2
    cat "$scratch/errors" >&2
    exit 1
}

stop() {
    kill "$game"
    wait "$game" || true
    exec 3<&-
}

megabytes() {
    awk -v field="$1:" '$1 == field { print $2 / 1024 }' "/proc/$game/status"
}

microseconds() {
    now=${EPOCHREALTIME/./}
}

# Reads what busy.lua prints, and prints what the frames from one tick to another cost.
frame_costs() {
    awk -v first="$1" -v last="$2" '
        $1 > first && $1 <= last && !($1 == last && ended++) { n++; sum += $2 - time; if ($2 - time > most) most = $2 - time }
        { time = $2 }
        END { printf "%.2f a frame, %.1f at most", sum / n, most }' "$scratch/frames"
}

# Starts busy.lua, or a pack of it, and waits until it has reached a tick. The arguments are the
# game, the number of tables, the tick, and any options for the runtime.
play_busy() {
    : >"$scratch/frames"
    "$runtime" "$1" "${@:4}" -- "$2" >"$scratch/frames" &
    game=$!
    until [ "$(tail -n 2 "$scratch/frames" | awk 'NR == 1 { print $1 }')" -ge "$3" ] 2>/dev/null; do sleep 1; done
}
