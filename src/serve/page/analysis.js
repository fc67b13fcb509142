// What is known of the position: finding it out, and the panel beside the board.

import { conventions } from "./address.js";
import { ask, pause } from "./api.js";
import { byId, make, table } from "./dom.js";
import { tint } from "./grid.js";
import { showPicture } from "./picture.js";
import { letter, sentence, typeset, winner } from "./words.js";

/** @typedef {import("./api.js").Query} Query */

/** A search cannot be called off, so none starts until the board has been still for this long. */
const STILL_MS = 250;
/** The text of a longer value would not fit in a request. */
const LONGEST_SENT = 2000;

/**
 * The regions with room for a domino. A lone square is worth 0.
 * @param {Query | undefined} record
 */
export const regionsOf = (record) => record?.regions?.filter((region) => region.cells > 1) ?? [];

/** @param {string} source */
const badge = (source) =>
  make("span", { class: `badge ${source}` }, source === "table" ? "from a table" : "by search");

/**
 * The coins in binary, above the nimber that the server gives for them all.
 * @param {string} position
 * @param {number} nimber
 */
function nimSum(position, nimber) {
  const coins = position.match(/\d+/g)?.map(Number) ?? [];
  const digits = Math.max(0, ...coins).toString(2).length;
  const row = (/** @type {string} */ name, /** @type {number} */ n) => [
    name,
    ...[["0", "*"][n] ?? `*${n}`, n.toString(2).padStart(digits, "0")].map((text) =>
      make("span", { class: "value" }, text),
    ),
  ];
  const rows = [...coins.map((square) => row(`On square ${square}`, square)), row("Sum", nimber)];
  return [
    make("h3", {}, "Add the coins' squares in binary, without carrying"),
    table(["Coin", "Value", "Binary"], rows),
  ];
}

/**
 * @param {Query | undefined} record
 * @param {{ missing: string, problem?: string }} gaps What to say of whatever is not in it.
 */
function show(record, { missing, problem = "" }) {
  const text = (/** @type {string | null | undefined} */ value) =>
    value ? typeset(value) : missing;
  byId("value").textContent = text(record?.value);
  byId("value").classList.toggle("long", text(record?.value).length > 28);
  byId("source").replaceChildren(record?.outcome ? badge(record.source) : "");
  const outcome = record?.outcome;
  byId("winner").replaceChildren(
    ...(outcome ? [make("b", { class: "outcome" }, outcome), winner(outcome)] : []),
  );
  byId("unknown").textContent = problem;
  byId("summary").replaceChildren("Value: ", make("b", { class: "value" }, text(record?.value)));
  byId("analysis").ariaBusy = "false";

  const rows = regionsOf(record).map((region, nth) => [
    make("span", { class: `swatch ${tint(nth)}` }, letter(nth)),
    make("span", { class: "value" }, text(region.value)),
    String(region.cells),
    region.value ? badge(region.source) : "",
  ]);
  const summed = rows.length > 1 ? "The value is the sum of the regions" : "One region";
  const regions = [make("h3", {}, summed), table(["Region", "Value", "Squares", "Source"], rows)];
  byId("regions").replaceChildren(...(rows.length ? regions : []));
  if (record?.value && conventions().game === "nimble") {
    byId("regions").replaceChildren(...nimSum(record.position, record.nimber ?? 0));
  }

  const facts = {
    Temperature: record?.temperature,
    Mean: record?.mean,
    "Left stop": record?.left_stop,
    "Right stop": record?.right_stop,
  };
  byId("facts").replaceChildren(
    ...Object.entries(facts).map(([name, fact]) =>
      make(
        "div",
        {},
        make("dt", {}, name),
        make("dd", { class: "value" }, fact ? typeset(fact) : "?"),
      ),
    ),
  );
  if (!record?.value) byId("thermograph").replaceChildren();
}

/**
 * Shows what the tables have at once, and then what a search adds.
 * @param {string} position
 * @param {AbortSignal} signal
 * @returns {Promise<{ known?: Query, whole: Promise<Query | undefined> }>} Before and after it.
 */
export async function analyse(position, signal) {
  byId("analysis").ariaBusy = "true";
  const no_search = String(conventions().game !== "nimble");
  const stored = await ask("api/query", { position, no_search }, signal);
  if (!stored.pastLimit) {
    show(stored.data, { missing: "unknown", problem: stored.error && sentence(stored.error) });
    return { known: stored.data, whole: Promise.resolve(stored.data) };
  }
  // A board's table may know who wins, where nothing knows the value.
  const labelled = await ask("api/query", { position, only: "outcomes", no_search }, signal);
  const known = labelled.data ? { ...stored.data, ...labelled.data } : stored.data;
  show(known, { missing: "searching…" });
  const search = async () => {
    await pause(STILL_MS, signal);
    const { data, error, pastLimit } = await ask("api/query", { position }, signal);
    const record = error && labelled.data ? { ...data, ...labelled.data } : (data ?? known);
    const advice = pastLimit ? " Cover more squares to make it smaller." : "";
    show(record, { missing: "unknown", problem: error && sentence(error) + advice });
    return record;
  };
  return { known, whole: search() };
}

/**
 * @param {Query | undefined} record
 * @param {AbortSignal} signal
 */
export async function showThermograph(record, signal) {
  if (!record?.value || conventions().game !== "domineering") return;
  const text = record.value.length > LONGEST_SENT ? `[${record.position}]` : record.value;
  const alt = `Thermograph: the walls rise from ${record.left_stop} and ${record.right_stop} to a mast at ${record.mean}.`;
  showPicture(byId("thermograph"), await ask("page/thermograph", { text }, signal), alt);
}
