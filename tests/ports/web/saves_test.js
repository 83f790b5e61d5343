// Saves, which must outlast the page.
"use strict";

const { assert, test, publish, newProfile, play } = require("./stage");

// S counts, B writes a save that is too large for localStorage, and D deletes the count.
const counter = (config) => `
  rt.config{ ${config} }
  local count = rt.save.read("côunt") or 0
  print(("count %d, big %d, closed %s"):format(count, #(rt.save.read("big") or ""), rt.save.read("closed")))
  function rt.closing() if count == 2 then rt.save.write("closed", true) end end
  function rt.update()
    if rt.input.pressed("s") then count = count + 1; rt.save.write("côunt", count) end
    if rt.input.pressed("b") then rt.save.write("big", ("x"):rep(6000000)) end
    if rt.input.pressed("d") then rt.save.remove("côunt") end
    if #rt.input.keys() > 0 then print "done" end
  end`;

async function pressAndReload(page, key) {
  await page.keyboard.press(key);
  await page.expect("done");
  await page.reload();
  await page.waitForSelector("[data-state=playing]");
}

const deny = (...names) => `for (const name of ${JSON.stringify(names)}) {
  Object.defineProperty(window, name, { get() { throw new DOMException("denied", "SecurityError"); } });
}`;

test("saves outlast a reload, even those of rt.closing, and so does deleting one", async () => {
  const page = await play(publish(counter("")).url);
  await page.expect("count 0, big 0, closed nil");
  await pressAndReload(page, "s");
  await page.expect("count 1, big 0, closed nil");
  await pressAndReload(page, "s");
  await page.expect("count 2, big 0, closed true");
  await page.keyboard.press("b");
  await page.expect("done");
  await page.keyboard.press("d");
  await page.expect("done");
  await page.waitForFunction(() => localStorage.length === 0);
  await page.reload();
  await page.expect("count 0, big 6000000, closed true");
});

test("games on one site keep their saves apart, and a new upload keeps the old one's", async () => {
  const profile = await newProfile();
  const countOnce = async (config, before) => {
    const page = await play(publish(counter(config)).url, { profile });
    await page.keyboard.press("s");
    await page.expect(`count ${before}, big 0, closed nil`, "done");
    await page.close();
  };
  await countOnce("title = 'One'", 0);
  await countOnce("title = 'Two'", 0);
  await countOnce("title = 'One', id = 'one'", 0);
  await countOnce("title = 'One, version 2', id = 'one'", 1);
});

test("saves need only one kind of storage, and with none the game still plays", async () => {
  const { url } = publish(counter(""));
  let page = await play(url, { prepare: deny("indexedDB") });
  await pressAndReload(page, "s");
  await page.expect("count 1, big 0, closed nil");
  assert.equal(await page.isVisible("#warning"), false);
  page = await play(url, { prepare: deny("indexedDB", "localStorage") });
  await page.keyboard.press("s");
  await page.expect("done");
  assert.match(await page.innerText("#warning"), /not keeping saves/);
  assert.equal(await page.getAttribute("body", "data-state"), "playing");
});
