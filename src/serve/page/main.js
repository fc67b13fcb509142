// Opens the view that the address names, and again whenever the game or Left changes.

import { conventions, oneOf, remember } from "./address.js";
import { open as census } from "./census.js";
import { byId, choose, onChoice } from "./dom.js";
import { open as board } from "./explorer.js";
import { open as search } from "./gallery.js";

const view = oneOf("view", ["board", "search", "census"]);

/** @param {import("./address.js").Changes} changes */
function show(changes) {
  remember(changes);
  const { game, left } = conventions();
  choose("game", game);
  choose("left", left);
  document.body.dataset.game = game;
  void { board, search, census }[view]();
}

onChoice("left", (left) => show({ left }));
onChoice("game", (game) => {
  // Domineering and Cram share their boards, but coins are no board.
  const keepsPosition = game !== "nimble" && conventions().game !== "nimble";
  show(keepsPosition ? { game } : { game, position: null });
});
document.querySelector(`nav [data-view="${view}"]`)?.setAttribute("aria-current", "page");
byId(`${view}-view`).hidden = false;
show({});
