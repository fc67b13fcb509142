// The address is the whole state: a reload, Back, Forward and a link all restore it.

import assert from "node:assert/strict";
import { pick, playOut, settled, shows, site, square, visit } from "./browser.js";

visit("a shared link opens the same position", "?position=2x2", async (page) => {
  await square(page, 2, 2).click();
  await pick(page, "left", "horizontal");
  await pick(page, "to_move", "horizontal");
  await settled(page);
  const other = await page.context().newPage();
  await other.goto(page.url());
  await shows(other, { position: "..|.#", value: "*", turn: /^Horizontal to move/ });
  assert.ok(await other.isChecked("[name=left][value=horizontal]"));
  await other.goto(`${site}?position=..#|.#.|##.&left=horizontal`);
  await shows(other, { position: "..#|.#.|##.", value: "−1*" });
  await other.close();
});

visit("a finished game keeps its winner", "?position=5x5&mode=play", async (page) => {
  await playOut(page);
  const end = {
    turn: "You have no move. The computer wins.",
    position: await page.inputValue("#position"),
  };
  await shows(page, end);
  for (const detour of [
    () => page.reload(),
    () =>
      page
        .goBack()
        .then(() => shows(page, { turn: /^Your move, as Vertical/ }))
        .then(() => page.goForward()),
    () => pick(page, "mode", "edit").then(() => pick(page, "mode", "play")),
    () => page.click("#hand-over", { force: true }),
    () => page.uncheck("#replies").then(() => page.check("#replies")),
    () => pick(page, "left", "horizontal"),
    () => page.click("[data-view=census]").then(() => page.click("[data-view=board]")),
  ]) {
    await detour();
    await shows(page, end);
  }
  await page.click("#new-game");
  await shows(page, { position: Array(5).fill(".....").join("|"), turn: /as Vertical/ });
});

visit("a reload keeps the history, the side and the switches", "?position=4x4", async (page) => {
  await square(page, 1, 1).click();
  await pick(page, "mode", "play");
  await page.uncheck("#hints");
  await page.click("#hand-over");
  await shows(page, { turn: "Your move, as Horizontal." });
  const before = await page.inputValue("#position");
  await page.locator("#marks button").first().click();
  await settled(page);
  await page.reload();
  await shows(page, { turn: "Your move, as Horizontal.", reply: /perfect/ });
  assert.equal(await page.locator(".domino").count(), 3);
  await page.click("#undo");
  await shows(page, { position: before, turn: "Your move, as Horizontal." });
  await page.uncheck("#replies");
  await page.reload();
  await shows(page, { turn: "Horizontal to move." });
  assert.ok(!(await page.isChecked("#replies")) && !(await page.isChecked("#hints")));
  await page.click("#undo");
  await shows(page, { position: "#...|....|....|...." });
  await page.click("#undo");
  await shows(page, { position: "....|....|....|...." });
});

visit("coins keep their rows", "?game=nimble&position=1,3,5", async (page) => {
  await page.getByRole("button", { name: "Coin 1, square 7" }).click();
  await page.getByRole("button", { name: "Coin 2, square 0" }).click();
  await page.reload();
  await shows(page, { position: "{5,7}", value: "*2" });
  assert.deepEqual(await page.locator(".coin").allInnerTexts(), ["7", "0", "5"]);
});

visit("a link with an illegal move says so", "?position=3x3&moves=v1.1_h1.1", async (page) => {
  await shows(page, { position: "#..|#..|...", notice: /Move 2 of this link is not legal/ });
});

visit("Back and a reload return to the place in the results", "?view=search", async (page) => {
  await page.fill("[name=cells]", "8");
  await page.press("[name=cells]", "Enter");
  await page.getByRole("link", { name: "Next page" }).click();
  await settled(page);
  const last = page.locator("#gallery a").last();
  await last.scrollIntoViewIfNeeded();
  const [place, shape] = [await page.evaluate(() => scrollY), await last.getAttribute("href")];
  assert.ok(place > 0);
  await last.click();
  await shows(page, { regions: /\s8\s/ });
  for (const step of [() => page.reload().then(() => page.goBack()), () => page.reload()]) {
    await step();
    await shows(page, { found: /^Shapes 49 to 96/ });
    assert.equal(await page.inputValue("[name=cells]"), "8");
    assert.equal(await last.getAttribute("href"), shape);
    await page.waitForFunction((place) => scrollY === place, place);
  }
});
