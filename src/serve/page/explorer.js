// The board view: its state, its controls, and play against the computer.
//
// Every change makes a new moment and goes through `update`, which draws what needs no server and
// then asks for the rest. An answer to an older moment is dropped.

import { PLAYERS, conventions, oneOf, parameter, remember } from "./address.js";
import { analyse, regionsOf, showThermograph } from "./analysis.js";
import { ask, newestOnly, pause } from "./api.js";
import { Squares, Strip, times } from "./board.js";
import { byId, choose, make, onChoice, typed } from "./dom.js";
import { drawBoard, onStroke } from "./grid.js";
import { showMoves } from "./moves.js";
import { showPicture } from "./picture.js";
import { capital, counted, opponent, sentence } from "./words.js";

/**
 * @typedef {import("./board.js").Board} Board
 * @typedef {{ board: Board, toMove: import("./address.js").Player, byComputer: boolean }} Moment
 */

const FIRST_BOARD = "..#...|..#...|.#.###|#..#..|...#.#";
const FIRST_STRIP = "{2,4,7}";
/** The most rows and columns that the lists offer, and that are drawn at all. */
const [OFFERED_SIDE, MOST_SIDE] = [16, 32];
/** Time to see one's own move before the reply. */
const THINKING_MS = 600;
/** After this, what was said of the last position must not stand any longer. */
const SLOW_MS = 300;
const RULES = {
  domineering: "Vertical and Horizontal take turns to place a domino their own way.",
  cram: "The players take turns to place a domino, either way.",
  nimble: "The players take turns to slide one coin any distance to the left.",
};

const [rows, columns, depth] = ["rows", "columns", "depth"].map((id) =>
  typed(id, HTMLSelectElement),
);
const [replies, hints, text] = ["replies", "hints", "position"].map((id) =>
  typed(id, HTMLInputElement),
);
const [view, turn, notice] = ["board-view", "turn", "notice"].map(byId);
const [run, runTree] = [newestOnly(), newestOnly()];

/** @type {Moment} */
let now = { board: Squares.from(FIRST_BOARD), toMove: "vertical", byComputer: false };
/** @type {Moment[]} Those that a person acted in, which are the ones to undo to. */
let past = [];
let playing = false;
/** @type {{ empty: boolean } | null} */
let stroke = null;

/** @param {Partial<Moment>} changes */
function change(changes) {
  if (!now.byComputer) past.push(now);
  now = { ...now, byComputer: false, ...changes };
  notice.textContent = "";
  update();
}

/** @param {import("./board.js").Area} area */
function play(area) {
  playing = true;
  const byComputer = replies.checked && !now.byComputer;
  change({ board: now.board.after(area), toMove: opponent(now.toMove), byComputer });
}

/** @param {import("./api.js").Move[]} moves */
function describeTurn(moves) {
  const side = conventions().game === "domineering" ? capital(now.toMove) : "";
  const versus = playing && replies.checked;
  if (moves.length === 0) {
    if (!versus) return `${side || "The player to move"} has no move, and loses.`;
    return now.byComputer
      ? "The computer has no move. You win!"
      : "You have no move. The computer wins.";
  }
  if (now.byComputer) return "The computer is moving…";
  const who = versus ? `Your move${side && `, as ${side}`}` : `${side || "The player"} to move`;
  if (!hints.checked) return `${who}.`;
  const winning = moves.filter((move) => move.wins).length;
  if (moves.length === 1) return `${who}: the only move ${winning ? "wins" : "loses"}.`;
  if (winning === 0) return `${who}: every move loses.`;
  return `${who}: ${winning} of the ${counted(moves.length, "move")} ${winning > 1 ? "win" : "wins"}.`;
}

function showControls() {
  const { board } = now;
  const isStrip = board instanceof Strip;
  view.dataset.mode = playing ? "play" : "edit";
  choose("mode", view.dataset.mode);
  choose("to_move", now.toMove);
  byId("rows-name").textContent = isStrip ? "Coins" : "Rows";
  byId("columns-name").textContent = isStrip ? "Squares" : "Columns";
  for (const [list, size] of /** @type {const} */ ([
    [rows, board.rows],
    [columns, board.columns],
  ])) {
    const offered = Math.max(OFFERED_SIDE, size);
    if (list.length !== offered)
      list.replaceChildren(...times(offered, (nth) => make("option", {}, `${nth + 1}`)));
    list.value = String(size);
  }
  const editing = isStrip
    ? "Each coin has a row: click where it should stand."
    : "Click or drag to cover squares.";
  const rules = `${RULES[conventions().game]} Whoever cannot move loses. `;
  byId("rules").replaceChildren(
    rules,
    make("b", {}, playing ? "Click a round mark to move." : editing),
  );
  byId("undo").ariaDisabled = String(past.length === 0);
  byId("outlook").hidden = !hints.checked;
  text.value = String(board);
}

function save() {
  const to_move = conventions().game === "domineering" ? now.toMove : null;
  remember({ position: String(now.board), to_move, mode: playing ? "play" : null });
}

function showTree() {
  const { board, toMove } = now;
  const steps =
    board instanceof Strip
      ? board.coins.reduce((sum, square) => sum + square)
      : board.regions().flat().length;
  // A coin has many more moves than a square, and its trees tangle sooner.
  const [whole, twoMoves] = board instanceof Strip ? [7, 7] : [9, 12];
  const fitting = steps <= whole ? "99" : steps <= twoMoves ? "2" : "1";
  void runTree(async (signal) => {
    const asked = { position: String(board), to_move: toMove, depth: depth.value || fitting };
    showPicture(
      byId("tree"),
      await ask("page/tree", asked, signal),
      "The game tree, with every position labelled",
    );
  });
}

function update() {
  const { board, toMove, byComputer } = now;
  const position = String(board);
  const how = { hints: hints.checked, playing, play };
  // Browsers limit how often the address may change, so a stroke changes it once, at its end.
  if (!stroke) save();
  showControls();
  showMoves(board, [], how);
  drawBoard(board, [], !playing);
  showTree();
  view.ariaBusy = "true";
  void run(async (signal) => {
    const slow = setTimeout(
      () => signal.aborted || (turn.textContent = "Working out the moves…"),
      SLOW_MS,
    );
    const { known, whole } = await analyse(position, signal);
    const label = async () => {
      const record = await whole;
      drawBoard(
        board,
        regionsOf(record).map((region) => region.value),
        !playing,
      );
      await showThermograph(record, signal);
    };
    const advise = async () => {
      // Where a table knows who wins, play does not wait for the search for the value.
      const { data, error } =
        (known?.outcome ?? (await whole)?.outcome)
          ? await ask("api/moves", { position, to_move: toMove }, signal)
          : { data: undefined, error: "nothing is known of this position" };
      clearTimeout(slow);
      turn.textContent = data ? describeTurn(data) : `No moves can be shown: ${error}.`;
      if (byComputer && data?.length) {
        await pause(THINKING_MS, signal);
        play(board.areas(data[0])[0]);
      } else {
        byId("advice").hidden = !(how.hints && data?.length);
        showMoves(board, data ?? [], how);
      }
    };
    await Promise.all([label(), advise()]);
    signal.throwIfAborted();
    view.ariaBusy = "false";
  });
}

/**
 * The board that some text spells, or nothing once the reason has been shown.
 * @param {string} spelled
 */
async function read(spelled) {
  const { data, error } = await ask(
    "page/position",
    { text: spelled },
    new AbortController().signal,
  );
  const board = data && (conventions().game === "nimble" ? Strip : Squares).from(data);
  if (board && Math.max(board.rows, board.columns) <= MOST_SIDE) return board;
  const reason =
    error ?? `the page shows up to ${MOST_SIDE} rows and columns, and domtb query takes more`;
  notice.textContent = sentence(`cannot open that position: ${reason}`);
  notice.scrollIntoView({ block: "nearest" });
  return null;
}

/**
 * @param {number} row
 * @param {number} column
 */
function paint(row, column) {
  const board = now.board.painted(row, column, stroke?.empty ?? false);
  if (board === now.board) return;
  now = { ...now, board };
  update();
}

async function share() {
  try {
    await navigator.clipboard.writeText(location.href);
    notice.textContent = "The link is copied.";
  } catch {
    // Browsers keep the clipboard from pages that come over plain HTTP from another machine.
    notice.textContent = `The link is ${location.href}`;
  }
}

onStroke({
  start(row, column) {
    stroke = { empty: now.board.brush(row, column) };
    change({ board: now.board.painted(row, column, stroke.empty) });
  },
  reach: paint,
  end() {
    stroke = null;
    save();
  },
});
onChoice("mode", (mode) => {
  playing = mode === "play";
  now = { ...now, byComputer: false };
  update();
});
onChoice("to_move", () => change({ toMove: opponent(now.toMove) }));
for (const list of [rows, columns]) {
  list.addEventListener("change", () =>
    change({ board: now.board.resized(Number(rows.value), Number(columns.value)) }),
  );
}
byId("clear").addEventListener("click", () => change({ board: now.board.cleared() }));
byId("hand-over").addEventListener("click", () => now.byComputer || change({ byComputer: true }));
byId("undo").addEventListener("click", () => {
  now = past.pop() ?? now;
  update();
});
byId("share").addEventListener("click", share);
byId("typed").addEventListener("submit", async (event) => {
  event.preventDefault();
  const board = await read(text.value);
  if (board) change({ board });
});
for (const box of [hints, replies]) box.addEventListener("change", update);
depth.addEventListener("change", showTree);

/** Shows the position of the address. */
export async function open() {
  const [spelled, isNimble] = [parameter("position"), conventions().game === "nimble"];
  const isShown = spelled === String(now.board) && now.board instanceof Strip === isNimble;
  if (!isShown) {
    notice.textContent = "";
    const board =
      (spelled && (await read(spelled))) ||
      (isNimble ? Strip.from(FIRST_STRIP) : Squares.from(FIRST_BOARD));
    [now, past] = [{ ...now, board, byComputer: false }, []];
  }
  // Where the address names nobody, Left starts. Impartial games keep their own count of turns.
  if (conventions().game === "domineering") {
    now = { ...now, toMove: parameter("to_move") ? oneOf("to_move", PLAYERS) : conventions().left };
  }
  playing = parameter("mode") === "play";
  update();
}
