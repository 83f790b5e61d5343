std = "lua54"
max_line_length = 100
exclude_files = { "build*" }
globals = { "rt" }

-- Annotations declare functions and leave them empty.
files["lua/meta"] = { unused_args = false, ignore = { "241" } }
