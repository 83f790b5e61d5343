// Memory, the stack, dates and file formats, which all work differently in WebAssembly.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { runToEnd } = require("./browser");
const { project, assert, test, runtime, writeGame, publishPath, publish, newProfile, play } = require("./stage");

// Headless, the game must print in the web player just what it prints here, in a time zone.
async function assertSame(files, timezoneId = "UTC") {
  const game = writeGame(files);
  process.env.TZ = timezoneId;
  const options = ["--headless", "--ticks", "0"];
  const expected = runtime(game, ...options, "--watchdog", "60");
  const result = await runToEnd(await newProfile({ timezoneId }), publishPath(game).url, options);
  assert.deepEqual(result, { status: 0, out: expected, err: "" });
  return expected;
}

test("memory starts small, and grows for Lua and for the runtime in turns", async () => {
  const prepare = () => {
    const { instantiate } = WebAssembly;
    WebAssembly.instantiate = async (...given) => {
      const instance = await instantiate(...given);
      window.memory = Object.values(instance.exports).find((each) => each instanceof WebAssembly.Memory);
      return instance;
    };
  };
  // Strings and tables are in the arena, and the pixels of images come from malloc.
  const page = await play(publish(`
    function rt.update()
      if not rt.input.pressed("g") then return end
      local kept, list = {}, {}
      for round = 1, 12 do
        kept[round] = string.char(64 + round):rep(8 << 20)
        for i = 1, 20000 do list[#list + 1] = { round } end
        rt.gfx.image(round .. ".qoi")
      end
      local sum = 0
      for _, each in ipairs(list) do sum = sum + each[1] end
      for round, text in ipairs(kept) do assert(text == string.char(64 + round):rep(8 << 20)) end
      print("sum " .. sum)
    end`, largeImages(12)).url, { prepare });
  const mebibytes = () => page.evaluate(() => memory.buffer.byteLength / 2 ** 20);
  assert.ok((await mebibytes()) < 100, `it starts with ${await mebibytes()} MiB`);
  await page.keyboard.press("g");
  await page.expect(`sum ${20000 * 78}`);
  const grown = await mebibytes();
  assert.ok(grown > 12 * (8 + 4) && grown < 500, `it grows to ${grown} MiB`);
});

// 1.qoi, 2.qoi and so on, each of 4 MiB once it is decoded.
function largeImages(count) {
  const header = Buffer.from("716f6966" + "000003e0" + "00000420" + "0400", "hex"); // 992 by 1056
  const image = Buffer.concat([header, Buffer.alloc(16 * 1056, 0xfd), Buffer.from("0000000000000001", "hex")]);
  return Object.fromEntries(Array.from({ length: count }, (_, i) => [`${i + 1}.qoi`, image]));
}

test("running out of memory or of stack is an error in Lua, as it is elsewhere", async () => {
  const printed = await assertSame({ "main.lua": `
    rt.config{ memory = 64 }
    local function try(f) print(pcall(f) or "failed") end
    local function plain() return 1 + plain() end
    local function protected() assert(pcall(protected)) end
    local function wrapped() coroutine.wrap(wrapped)() end
    local function replaced() return (("x"):gsub("x", replaced)) end
    local function sorted() table.sort({ 1, 2 }, sorted) end
    local endless = setmetatable({}, { __index = function(t, k) return t[k] + 1 end })
    for _, f in ipairs { plain, protected, wrapped, replaced, sorted } do try(f) end
    try(function() return endless.x end)
    try(function() assert(load(("("):rep(1e5))) end)
    try(function() return ("a"):rep(1e5):match(("a?"):rep(1e5)) end)
    try(function() local t = {} for i = 1, 2000 do t = { t } end rt.save.write("deep", t) end)
    try(function() return ("x"):rep(1 << 30) end)
    try(function() return ("x"):rep(1 << 40) end)
    try(function() local t = {} for i = 1, 1e9 do t[i] = {} end end)
    local t = {}
    for i = 1, 990 do t = { t } end
    rt.save.write("deep", t)
    print(#rt.save.read("deep"))` });
  assert.equal(printed, `${"failed\n".repeat(12)}1\n`);
});

test("every format of image, sound and text file loads", async () => {
  const files = {};
  for (const folder of ["tests/data/images", "tests/lua/data/sounds"]) {
    for (const name of fs.readdirSync(path.join(project, folder))) {
      files[name] = fs.readFileSync(path.join(project, folder, name));
    }
  }
  const hex = (text) => Buffer.from(text.replaceAll(" ", ""), "hex");
  files["a.gif"] = hex("474946383961 0100 0100 800000 ff0000 000000 2c00000000 0100 0100 00 0202440100 3b");
  files["a.tga"] = hex("000002 0000000000 00000000 0100 0100 1800 0000ff");
  files["a.bmp"] = hex("424d 3e000000 00000000 3a000000 28000000 01000000 01000000 0100 0800" +
    "00000000 04000000 00000000 00000000 01000000 00000000 0000ff00 00000000");
  files["a.png"] = fs.readFileSync(path.join(project, "games/arena/halo.png"));
  files["a.wav"] = fs.readFileSync(path.join(project, "games/platformer/sounds/coin.wav"));
  const names = Object.keys(files).filter((name) => /\.(jpg|webp|gif|tga|bmp|png|wav|ogg|opus|mp3|flac)$/.test(name));
  files["é.png"] = files["a.png"];
  files["wide.lua"] = Buffer.from("\ufeffreturn 'é😀'", "utf16le");
  const printed = await assertSame({ ...files, "main.lua": `
    for _, name in ipairs { ${names.map((name) => `"${name}"`)} } do
      local is_image, image = pcall(rt.gfx.image, name)
      print(name, is_image and image.width .. "x" .. image.height or rt.audio.sound(name).duration)
    end
    print(select(2, pcall(rt.gfx.image, "E\\u{301}.png")))
    print((require "wide"), rt.gfx.measure("Wavy Привет"))` });
  assert.match(printed, /a\.bmp\t1x1[^]*é\.png[^]*é😀/);
});

test("dates are as they are elsewhere, even after 2038", async () => {
  const printed = await assertSame({ "main.lua": `
    local all, lines = ("aAbBcCdDeFgGhHIjmMnprRStTuUVwWxXyYz%"):gsub(".", "%%%0|") .. "%Ec%Od", {}
    for year = 1995, 2100, 3 do
      for _, day in ipairs { -2, 0, 1, 2, 4, 60, 200 } do
        local date = { year = year, month = 1, day = day, hour = year % 30, min = -day, isdst = day == 4 or nil }
        local time = os.time(date)
        lines[#lines + 1] = table.concat({ time, date.year, date.yday, date.wday, tostring(date.isdst),
                                           os.date(all, time), os.date("!%Z" .. all, time) }, " ")
      end
    end
    print(table.concat(lines, "\\n"))
    print(os.date("!%F", 1 << 32), os.difftime(1 << 40, 0), (pcall(os.date, "%c", 1 << 62)))` }, "America/St_Johns");
  assert.match(printed, /-0230[^]*2106-02-07/);
});
