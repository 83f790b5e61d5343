-- Games that are packed for Windows, read by objdump and played under Wine.
local check = require "check"
local display = require "display"
local png = require "png"
local shell = require "shell"
local wine = require "wine"
local test = check.test

local TITLE = "Ünï 游戏 😀"
local EXE = "my gämes/游戏 1.exe"

local folder = shell.folder {
  ["game/icon.png"] = png.of("rrbb rrbb", 8),
  ["game/main.lua"] = [[
    rt.config{ title = "]] .. TITLE .. [[", id = "packed", icon = "icon.png", width = 200, height = 100 }
    local x = rt.save.read("x") or 0
    function rt.update()
      if rt.input.pressed("d") then x = x + 50 end
    end
    function rt.closing() rt.save.write("x", x) end
    function rt.draw()
      rt.gfx.clear("#0000ff")
      rt.gfx.rect(x, 0, 50, 50, "#ff0000")
      if not rt.args[1] then print("=" .. rt.tick, x) end
    end
    if rt.args[1] then print(rt.args[1]) io.stderr:write("größe\n") end
  ]],
  ["plain/main.lua"] = "print(require 'aux', require 'what?', require 'Case', require 'case')",
  ["plain/aux.lua"] = "return 1",
  ["plain/what?.lua"] = "return 2",
  ["plain/Case.lua"] = "return 3",
  ["plain/case.lua"] = "return 4",
}
local function pack(game, output)
  local result = folder:run("pack", game, "--for", "windows", "-o", output)
  check.equal(result.status, 0, result.err)
  return folder.path .. "/" .. output
end
local packed, plain = pack("game", EXE), pack("plain", "plain.exe")

local function headers(path)
  return shell.must("x86_64-w64-mingw32-objdump -p " .. shell.quote(path))
end

test("it needs only the system's libraries, and opens no console", function()
  local system = " advapi32 dwrite gdi32 imm32 kernel32 msvcrt ole32 oleaut32 setupapi shell32 "
    .. "user32 version winmm "
  local text = headers(packed)
  check.contains(text, "DLL Name: KERNEL32.dll")
  for library in text:lower():gmatch("dll name: (%S+)") do
    check.contains(system, " " .. library:gsub("%.dll$", "") .. " ")
  end
  check.contains(text, "(Windows GUI)")
  check.contains(headers(wine.runtime), "(Windows CUI)")
end)

test("Windows finds its title, and its icon at each size", function()
  local function describe(path)
    return wine.run(folder, wine.probe, "describe", wine.path(path)).out
  end
  shell.write(folder.path .. "/square/icon.png", png.of("rb _g", 3))
  shell.write(folder.path .. "/square/main.lua", "rt.config{ icon = 'icon.png' }")
  local corners = ("ffff0000 ff0000ff 00000000\n"):rep(3)
  check.equal(describe(pack("square", "square.exe")), "square\n" .. corners)
  check.equal(describe(packed), TITLE .. "\n" .. ("00000000 00000000 00000000\n"):rep(3))
  check.equal(describe(plain), "plain\n" .. ("ff38a0f0 ff38a0f0 00000000\n"):rep(3))
  check.contains(describe(wine.runtime), "runtime\nff38a0f0 ff38a0f0 00000000\n")
end)

test("it plays in a window with keys, and its save under %APPDATA% outlasts it", function()
  local data = wine.run(folder, "cmd", "/c", "echo %APPDATA%").out:match("^C:(.-)\r\n")
  local saves = wine.prefix .. "/drive_c" .. data:gsub("\\", "/") .. "/runtime-saves/packed"
  shell.must("rm -rf " .. shell.quote(saves))
  local game <close> = wine.launch({}, packed)
  game:advance()
  wine.focus(game, " 😀$")
  check.equal(display.xdotool("getwindowname " .. game.window), TITLE)
  display.xdotool("key d")
  display.await_pixels(game, 25, 25, "#0000ff", 75, 25, "#ff0000")
  local repacked = wine.run(folder, wine.runtime, "pack", "game", "-o", EXE)
  check.contains(repacked.err, EXE .. ": It is in use by another program")
  check.equal(wine.quit(game), 0)
  check.contains(shell.read(saves .. "/x.save"), "\n50\n")
  local again = wine.run(folder, packed, "--ticks", "1")
  check.equal(again.out, "=1\t50\n", again.err)
end)

test("its output reaches a pipe byte for byte, and its parent's console as text", function()
  local result = wine.run(folder, packed, "--headless", "--ticks", "1", "--", 'ж "😀"\\')
  check.equal(result.out .. result.err, 'ж "😀"\\\ngröße\n')
  local command = '"' .. wine.path(packed) .. '" --headless --ticks 1 -- жук'
  result = wine.run(folder, wine.probe, "console", command)
  check.equal(result.out, "жук\ngröße\n\n")
  check.equal(result.status, 0)
end)

test("with no console, a failure to start shows a message box", function()
  shell.write(folder.path .. "/cüt.exe", shell.read(packed):sub(1, -100))
  local result = wine.run(folder, wine.probe, "click", "cüt.exe")
  check.equal(result.out, "cüt.exe\ncüt.exe: it is cut short\n\n")
  check.equal(result.status, 1)
end)

test("names that Windows forbids work inside a pack, which Linux opens too", function()
  local expected = "1\t2\t3\t4\tcase.lua\n"
  check.equal(wine.run(folder, plain, "--headless", "--ticks", "0").out, expected)
  check.equal(folder:run(plain, "--headless", "--ticks", "0").out, expected)
end)

test("runtime.exe packs the same bytes as Linux does, for every player", function()
  local outputs = { windows = "exe", web = "zip", linux = "bin" }
  for target, extension in pairs(outputs) do
    local here, there = "here." .. extension, "neuer ördner/there." .. extension
    check.equal(folder:run("pack", "game", "--for", target, "-o", here).status, 0)
    local result =
      wine.run(folder, wine.runtime, "pack", "game\\", "--for", target, "-o", (there:gsub("/", "\\")))
    check.equal(result.status, 0, result.err)
    shell.must("cd " .. shell.quote(folder.path) .. " && cmp " .. shell.quote(here, there))
  end
  check.equal(wine.run(folder, wine.runtime, "pack", "game", "-o", "here.exe").status, 0)
  assert(shell.read(folder.path .. "/here.exe") == shell.read(packed))
  check.contains(wine.run(folder, wine.runtime, "pack", "game", "-o", "Game").err, "end in .exe")
end)

folder:__close()
wine.close()
check.done()
