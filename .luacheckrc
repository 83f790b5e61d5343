std = "lua54"
max_line_length = 100
exclude_files = { "build*/" }
globals = { "rt" }

-- Tests quote whole games, a statement to a line.
files["tests"] = { max_line_length = 160 }

-- Annotations declare functions and leave them empty.
files["lua/meta"] = { unused_args = false, ignore = { "241" } }
files["lua/host.meta.lua"] = files["lua/meta"]
