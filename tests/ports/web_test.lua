-- The web player, in Chromium. Playwright drives that, so the tests are in JavaScript, in web/.
local shell = require "shell"

os.exit(os.execute(("node --test-reporter=spec '%s/tests/ports/web/all.js'"):format(shell.project)) == true)
