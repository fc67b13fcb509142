// Games against the computer and between two people.

import assert from "node:assert/strict";
import { defaultSite, hold, pick, playOut, says, settled, shows, site, visit } from "./browser.js";

visit("a game is won, undone and lost against perfect play", "?position=3x3", async (page) => {
  await pick(page, "mode", "play");
  await shows(page, { turn: "Your move, as Vertical: 2 of the 6 moves win." });
  assert.equal(await page.locator("#marks .loses").count(), 4);
  await playOut(page);
  await shows(page, { turn: "The computer has no move. You win!" });
  await page.click("#undo");
  await page.click("#undo");
  await shows(page, { position: "...|...|...", turn: /as Vertical/ });
  await playOut(page, false);
  await shows(page, { turn: "You have no move. The computer wins." });
});

visit("Nimble and Cram are played too", "?game=nimble&position=1,3&mode=play", async (page) => {
  await shows(page, { value: "*2", turn: "Your move: 1 of the 4 moves wins." });
  assert.equal(await page.getAttribute("#marks .wins", "aria-label"), "Coin from 3 to 1: wins");
  await page.click("#hand-over");
  await shows(page, { position: "{1,1}" });
  await playOut(page);
  await shows(page, { position: "{}", turn: /The computer wins/ });
  await page.goto(`${site}?game=cram&position=1x4&mode=play`);
  await shows(page, { value: "*2" });
  await playOut(page);
  await shows(page, { position: ".##.", turn: /You win/ });
});

visit("two people play 8x8 while nothing is known", null, async (page) => {
  await hold(page, /\/api\//);
  await page.goto(`${site}?position=8x8&mode=play&replies=off`);
  await page.click('#marks button[data-key="v1.1"]');
  await page.click('#marks button[data-key="h8.7"]');
  await says(page, "turn", /Vertical to move: which moves win is unknown/);
  assert.equal(await page.locator(".domino").count(), 2);
  assert.equal(await page.locator("#marks button").count(), 52);
  await page.click("#new-game");
  assert.equal(await page.locator("#marks button").count(), 56);
  await page.selectOption("#rows", "5");
  await page.selectOption("#columns", "7");
  assert.equal(await page.locator("#marks button").count(), 28);
});

visit("the page's legal moves are the server's", null, async (page) => {
  for (const turn of ["to_move=vertical", "to_move=horizontal", "game=cram"]) {
    const asked = `position=..x./.x../x.../..x.&${turn}`;
    await page.goto(`${site}?${asked}`);
    await settled(page);
    const moves = await (await page.request.get(`${site}api/moves?${asked}`)).json();
    assert.equal(await page.locator("#marks button").count(), moves.length);
    assert.equal(await page.locator("#marks .unknown").count(), 0);
  }
});

visit("the computer says whether it knew or guessed", "?position=3x3&mode=play", async (page) => {
  await page.click("#hand-over");
  await shows(page, { reply: /was perfect/, turn: /as Horizontal: every move loses/ });
  await page.evaluate(() => (sessionStorage.hurried = true));
  await hold(page, /one=true/);
  for (const start of ["position=10x10", "position=9x9&game=cram", "position=16x16"]) {
    await page.goto(`${site}?${start}&mode=play&computer=first`);
    await says(page, "reply", /best guess/);
    assert.equal(await page.locator(".domino").count(), 1);
  }
});

visit("two people can ask the computer for one move", "?position=3x3&mode=play", async (page) => {
  await page.uncheck("#replies");
  await page.click("#hand-over");
  await shows(page, { turn: "Horizontal to move: every move loses." });
  await page.locator("#marks button").first().click();
  await shows(page, { turn: /^Vertical to move/ });
});

visit("a failure is told, and the game goes on after it", null, async (page) => {
  const error = "tables/--my_tables/cells-09.values: it is cut short";
  /** @type {[(route: import("playwright-core").Route) => Promise<void>, string][]} */
  const failures = [
    [(route) => route.abort(), "does not answer"],
    [(route) => route.fulfill({ status: 500, json: { error, code: 1 } }), error],
  ];
  for (const [fail, words] of failures) {
    await page.goto(`${site}?position=3x3&mode=play`);
    await settled(page);
    await page.route(/\/(api|page)\//, fail);
    await page.locator("#marks .wins").first().click();
    await settled(page);
    assert.ok((await page.innerText("#failure")).includes(words));
    await page.unrouteAll();
    await page.click("#retry");
    await shows(page, { turn: /^Your move/, reply: /perfect/ });
    assert.ok(await page.isHidden("#failure"));
  }
});

/**
 * The dominoes that fit, each as its name and its squares' places in the position's text.
 * @param {string} position
 * @param {"v" | "h"} way
 */
function dominoes(position, way) {
  const step = way === "v" ? 9 : 1;
  return [...position].flatMap((square, at) =>
    square === "." && position[at + step] === "."
      ? [{ name: `${way}${Math.floor(at / 9) + 1}.${(at % 9) + 1}`, squares: [at, at + step] }]
      : [],
  );
}

/** The computer has no time for its first moves, as on a slow machine, and enough for the rest. */
const GUESSED_MOVES = 3;

for (const [style, seed] of /** @type {const} */ ([
  ["random", 1],
  ["random", 2],
  ["greedy", 3],
  ["greedy", 4],
])) {
  visit(`the computer wins 8x8 against ${style} play, seed ${seed}`, null, async (page) => {
    let [dice, searches] = [Number(seed), 0];
    const roll = () => (dice = (dice * 48271) % 0x7fffffff) % 1000;
    await page.route(/one=true/, (route) =>
      searches++ < GUESSED_MOVES
        ? route.fulfill({ status: 422, json: { error: "the time budget ran out", code: 3 } })
        : route.continue(),
    );
    await hold(page, /api\/query/);
    await page.goto(`${defaultSite}?position=8x8&mode=play&computer=first&hints=off`);
    for (;;) {
      await says(page, "turn", /^You|You win/);
      const position = await page.inputValue("#position");
      const scored = dominoes(position, "h").map(({ name, squares }) => {
        const left = [...position].map((it, at) => (squares.includes(at) ? "#" : it)).join("");
        const lead = dominoes(left, "h").length - dominoes(left, "v").length;
        return { name, score: (style === "greedy" ? 1000 * lead : 0) + roll() };
      });
      if (!(await page.locator("#marks button").count())) break;
      await page.click(
        `#marks button[data-key="${scored.sort((a, b) => b.score - a.score)[0].name}"]`,
      );
    }
    assert.equal(await page.innerText("#turn"), "You have no move. The computer wins.");
  });
}
