// The search and the census.

import assert from "node:assert/strict";
import { hasPicture, hold, pick, settled, shows, site, visit } from "./browser.js";

visit("a search gives shapes that open on the board", "?view=search", async (page) => {
  await page.fill("[name=value]", "*2");
  await page.press("[name=value]", "Enter");
  await settled(page);
  await page.locator("#gallery a", { hasText: "*2" }).first().click();
  await shows(page, { value: "*2", regions: /A\s+\*2\s+11/ });
});

visit("the census has charts and counts", "?view=census", async (page) => {
  await hasPicture(page, "#outcomes");
  await hasPicture(page, "#temperatures");
  assert.match(await page.innerText("#counts table"), /\n4\s+19\s+5\s+5\s+5\s+9\s+0\s/);
});

visit("a census that is loading shows no other", "?view=census", async (page) => {
  await page.waitForSelector("#counts table");
  const release = await hold(page, /game=cram.*notation/);
  await pick(page, "game", "cram");
  assert.equal(await page.innerText("#counts"), "Loading…");
  assert.equal(await page.locator("#census-view :is(img, table)").count(), 0);
  release();
  await shows(page, { counts: /\n4\s+19\s+5\s+0\s+0\s/ });
});

visit("a part of the census that fails spoils no other", null, async (page) => {
  await page.route(/api\/stats/, (route) => route.abort());
  await page.goto(`${site}?view=census`);
  await shows(page, { counts: "This could not be loaded.", sets: /Cover/ });
  await page.unrouteAll();
  await page.click("#retry");
  await shows(page, { counts: /^Squares/ });
});

visit("a dash makes a range, and a minus a sign", "?view=search&by=temperature", async (page) => {
  for (const [typed, temperatures] of Object.entries({
    "1-2": "7/4 3/2 11/8 21/16 5/4 19/16 9/8 17/16 1",
    "3/2 to 2": "7/4 3/2",
    "-1": "−1",
    "-1--1/2": "−1/2 −1",
  })) {
    await page.fill("[name=temperature]", typed);
    await page.press("[name=temperature]", "Enter");
    await settled(page);
    const titles = await page.locator("#gallery .value").allInnerTexts();
    assert.equal(titles.join(" ").replaceAll("t = ", ""), temperatures);
  }
});

visit("a group leads to its shapes", "?view=search&cells=4", async (page) => {
  await page.selectOption("[name=by]", "value");
  await page.click("#search .primary");
  await shows(page, { found: /^\d+ values/ });
  await page.locator("#gallery li", { hasText: "±1" }).getByText("1 shape").click();
  await shows(page, { found: /^1 shape\./, gallery: /±1\s+4 squares/ });
});

visit("each shape says whether it can arise, and how", "?view=search&cells=7", async (page) => {
  await page.getByText("can arise: see how").first().click();
  await hasPicture(page, "#reach");
  await page.reload();
  await hasPicture(page, "#reach");
  await page.keyboard.press("Escape");
  await page.waitForURL((url) => !url.searchParams.has("reach"));
  // Only the ring with a corner missing has a square that no domino can cover.
  const all = await (await page.request.get(`${site}api/find?cells=7`)).json();
  const ring = all.findIndex(
    (/** @type {{ position: string }} */ it) =>
      /^(...)\|\.#\.\|(...)$/.test(it.position) && /^.\..\|.*\|.\..$/.test(it.position),
  );
  await page.goto(`${site}?view=search&cells=7&page=${Math.floor(ring / 48) + 1}`);
  await settled(page);
  assert.match(
    await page
      .locator("#gallery li")
      .nth(ring % 48)
      .innerText(),
    /cannot arise/,
  );
  await page.check("[name=reachable]");
  await page.click("#search .primary");
  await page.getByRole("link", { name: "Next page" }).click();
  await page.getByRole("link", { name: "Next page" }).click();
  await shows(page, {
    found: `Shapes 97 to ${all.length - 1}, smallest first. Click a shape to open it.`,
  });
});

visit("each game offers only what it has", "?view=search&outcome=L", async (page) => {
  await pick(page, "game", "cram");
  await shows(page, { found: /^Shapes 1 to 48/ });
  const offered = await page.locator("[name=outcome] option:enabled").allTextContents();
  assert.deepEqual(offered, ["any", "first player (N)", "second player (P)"]);
  await pick(page, "game", "nimble");
  await shows(page, { "search-view": /^Nimble has no shapes[^\n]*$/ });
  assert.ok(await page.isHidden("[data-view=search]"));
});
