// What the page looks like, on a desktop and on a phone.

import assert from "node:assert/strict";
import { PHONE, hasPicture, hold, pick, settled, shows, site, square, visit } from "./browser.js";

visit(
  "every view fits a phone, where a tap covers a square",
  "?position=2x8",
  async (page) => {
    await square(page, 1, 8).tap();
    await shows(page, { position: ".......#|........" });
    for (const [view, last] of [
      ["Board", "#thermograph img"],
      ["Search", "#gallery a"],
      ["Census", "#counts table"],
    ]) {
      await page.getByRole("link", { name: view, exact: true }).tap();
      await page.waitForSelector(last);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, view);
    }
  },
  PHONE,
);

visit(
  "on a phone the status and the marks can be read",
  null,
  async (page) => {
    await hold(page, /\/api\//);
    await page.goto(`${site}?position=8x8&mode=play`);
    const mark = page.locator("#marks button").last();
    assert.ok(Number((await mark.boundingBox())?.width) >= 20);
    for (const scroll of [0, 400]) {
      await page.evaluate((scroll) => scrollTo(0, scroll), scroll);
      const box = await page.locator("#turn").boundingBox();
      assert.ok(box && box.y >= 0 && box.y + box.height <= PHONE.viewport.height);
    }
  },
  PHONE,
);

visit(
  "a finger on the board scrolls the page",
  "?position=4x4",
  async (page) => {
    await settled(page);
    const box = await square(page, 3, 2).boundingBox();
    assert.ok(box);
    const screen = await page.context().newCDPSession(page);
    for (const rise of [0, 20, 40, 60, 80, 100]) {
      const touchPoints = [{ x: box.x + 20, y: box.y + 20 - rise }];
      await screen.send("Input.dispatchTouchEvent", {
        type: rise ? "touchMove" : "touchStart",
        touchPoints,
      });
    }
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await page.waitForFunction(() => scrollY > 0);
    await shows(page, { position: "....|....|....|...." });
  },
  PHONE,
);

visit("a game tree starts narrow", "?position=4x4", async (page) => {
  const width = async () => {
    await settled(page);
    await hasPicture(page, "#tree");
    return page
      .locator("#tree img")
      .evaluate((/** @type {HTMLImageElement} */ it) => it.naturalWidth);
  };
  assert.ok((await width()) <= 1600);
  await page.selectOption("#branches", "all");
  await page.selectOption("#depth", "2");
  await page.reload();
  assert.ok((await width()) > 1600);
});

visit("Left's wall has Left's colour on the board", "?position=2x3", async (page) => {
  for (const left of ["vertical", "horizontal"]) {
    await pick(page, "left", left);
    await settled(page);
    const svg = decodeURIComponent((await page.getAttribute("#thermograph img", "src")) ?? "");
    const [, red, blue] = /fill="#(..)..(..)"\/>\n<text[^>]*>Left starts/.exec(svg) ?? [];
    const tile = await page
      .locator(`.tile.${left}`)
      .evaluate((it) => getComputedStyle(it).backgroundColor);
    const [tileRed, , tileBlue] = tile.match(/\d+/g)?.map(Number) ?? [];
    assert.ok(red && blue);
    assert.equal(red > blue, tileRed > tileBlue, left);
  }
});

visit("the page follows the system's theme", "", async (page) => {
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    await page.emulateMedia({ colorScheme });
    const [ground, ink] = await page.locator("#analysis").evaluate((card) => {
      const { backgroundColor, color } = getComputedStyle(card);
      return [backgroundColor, color].map((it) => Number(/\d+/.exec(it)));
    });
    assert.ok(colorScheme === "dark" ? ink - ground > 150 : ground - ink > 150);
  }
});
