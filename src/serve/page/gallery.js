// The search view: a form of conditions, and the shapes that meet them.

import { conventions, link, parameter, remember } from "./address.js";
import { ask, newestOnly } from "./api.js";
import { Squares } from "./board.js";
import { byId, make, typed } from "./dom.js";
import { thumbnail } from "./picture.js";
import { counted, sentence, typeset } from "./words.js";

/** How many shapes come at first, and at most. Each "Show more" doubles them. */
const [FIRST_SHOWN, MOST_SHOWN] = [48, 768];

/** @type {Record<string, Record<string, Record<string, string>>>} */
const EXAMPLES = {
  domineering: {
    "worth *2": { value: "*2" },
    "worth ↑": { value: "^" },
    "the hottest": { hottest: "true" },
    "every number": { kind: "number", distinct: "true" },
    "every infinitesimal": { kind: "infinitesimal", distinct: "true" },
  },
  cram: {
    "worth *3": { value: "*3" },
    "every value": { distinct: "true" },
    "second player wins": { outcome: "P" },
  },
  nimble: {},
};

const form = typed("search", HTMLFormElement);
const fields = [...form.querySelectorAll("input"), ...form.querySelectorAll("select")];
const noConditions = Object.fromEntries(fields.map((field) => [field.name, null]));
const run = newestOnly();
let shown = FIRST_SHOWN;

/** @param {import("./api.js").Query} record */
function card({ position, value, temperature, outcome, regions }) {
  const heat = conventions().game === "domineering" ? ` · t = ${typeset(temperature)}` : "";
  const anchor = make(
    "a",
    { href: link({ ...noConditions, view: "board", mode: null, position }) },
    thumbnail(Squares.from(position)),
    make("span", { class: "value", title: typeset(value) }, typeset(value)),
    make("small", {}, `${counted(regions?.[0].cells ?? 0, "square")} · ${outcome}${heat}`),
  );
  return make("li", {}, anchor);
}

/** The conditions in the form, but for those that this game does not show. */
function conditions() {
  const given = fields.filter(
    (field) => field.offsetParent && (field.type !== "checkbox" || field.matches(":checked")),
  );
  return Object.fromEntries(
    given.map((field) => [field.name, field.value.trim()]).filter(([, value]) => value),
  );
}

function search() {
  const { hottest, ...asked } = conditions();
  remember({ ...noConditions, ...conditions() });
  // One more than is shown tells whether there are more.
  asked[hottest ? "hottest" : "limit"] = String(shown + 1);
  byId("found").textContent = "Searching…";
  void run(async (signal) => {
    const { data = [], error } = await ask("api/find", asked, signal);
    const more = data.length > shown;
    const count = more ? `The first ${shown} shapes` : counted(data.length, "shape");
    const order = `, ${hottest ? "hottest" : "smallest"} first`;
    const found = `${count}${data.length > 1 ? order : ""}. Click a shape to open it.`;
    byId("found").textContent = error
      ? sentence(error)
      : data.length
        ? found
        : "No shape in the tables matches.";
    byId("found").classList.toggle("problem", Boolean(error));
    byId("gallery").replaceChildren(...data.slice(0, shown).map(card));
    byId("more").hidden = !more || shown >= MOST_SHOWN;
  });
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  shown = FIRST_SHOWN;
  search();
});
byId("more").addEventListener("click", () => {
  shown *= 2;
  search();
});

/** Runs the search of the address. */
export function open() {
  for (const field of fields) {
    if (field instanceof HTMLInputElement && field.type === "checkbox")
      field.checked = Boolean(parameter(field.name));
    else field.value = parameter(field.name) ?? "";
  }
  const examples = Object.entries(EXAMPLES[conventions().game]).map(([name, example]) =>
    make("a", { href: link({ ...noConditions, ...example }) }, name),
  );
  byId("examples").replaceChildren(examples.length ? "Try:" : "", ...examples);
  search();
}
