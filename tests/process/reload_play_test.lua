-- Edits that reach what play has made, and code that is waiting. The cases are in tests/data/edits.
local check = require "check"
local edit_cases = require "edit_cases"
local shell = require "shell"

edit_cases.test(shell.project .. "/tests/data/edits/constructors.txt")
edit_cases.test(shell.project .. "/tests/data/edits/waiting.txt")

check.done()
