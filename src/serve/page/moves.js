// The legal moves: as marks on the board, and as a list under it.

import { Squares } from "./board.js";
import { byId, make } from "./dom.js";
import { lie, placed } from "./grid.js";
import { refill, useArrows } from "./keys.js";
import { thumbnail } from "./picture.js";
import { typeset } from "./words.js";

const [frame, marks, list] = [byId("board"), byId("marks"), byId("moves")];
useArrows(marks);
useArrows(list);

/**
 * @param {import("./board.js").Board} board
 * @param {import("./api.js").Move[]} moves
 * @param {{ hints: boolean, playing: boolean, play: (area: import("./board.js").Area) => void }} how
 */
export function showMoves(board, moves, { hints, playing, play }) {
  const verdict = (/** @type {import("./api.js").Move} */ move) => (move.wins ? "wins" : "loses");
  const spots = moves.flatMap((move) => board.areas(move).map((area) => ({ move, area })));
  // In reading order, so that the first to get the focus gives nothing away.
  spots.sort(
    (a, b) =>
      a.area.row - b.area.row || a.area.column - b.area.column || a.area.height - b.area.height,
  );
  const markers = spots.map(({ move, area }) => {
    const label = board.describe(area) + (hints ? `: ${verdict(move)}` : "");
    const button = make("button", {
      class: `mark ${hints ? verdict(move) : "plain"}`,
      "aria-label": label,
      title: label,
    });
    button.disabled = !playing;
    button.addEventListener("click", () => play(area));
    return placed(
      make("div", { class: `spot ${board instanceof Squares ? lie(area) : ""}` }, button),
      area,
    );
  });
  refill(marks, hints || playing ? markers : [], frame);

  const cards = moves.map((move) => {
    const [area] = board.areas(move);
    const button = make(
      "button",
      {
        "aria-label": `${board.describe(area)}: ${verdict(move)}, and leaves the value ${typeset(move.value)}`,
      },
      board instanceof Squares
        ? thumbnail(board, area)
        : make("strong", {}, `${move.from} → ${move.to}`),
      make(
        "span",
        { class: "field" },
        make("i", { class: `mark ${verdict(move)}` }),
        verdict(move),
      ),
      make("span", { class: "value", title: typeset(move.value) }, typeset(move.value)),
    );
    button.addEventListener("click", () => {
      frame.focus();
      play(area);
    });
    return make("li", {}, button);
  });
  refill(list, hints ? cards : [], list);
}
