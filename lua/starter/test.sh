#!/bin/sh
# Plays test.replay with no window, and checks how the game ends.
cd "$(dirname "$0")" || exit
"${RUNTIME:-runtime}" . --headless --replay test.replay --eval 'assert(score == 1); print("passed")'
