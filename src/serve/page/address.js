// The page's address holds all that a link must carry: the view, the game and the position.

/** @typedef {Record<string, string | null>} Changes A null takes its parameter out. */

/** In an address that was typed, a `#` is a covered square and not the end of the parameters. */
const parameters = () => new URLSearchParams(/\?.*/.exec(location.href)?.[0]);

/** @param {string} name */
export const parameter = (name) => parameters().get(name);

/**
 * A parameter that has one of these values, or else the server's default, or else the first.
 * @template {string} T
 * @param {string} name
 * @param {readonly T[]} values
 */
export function oneOf(name, values) {
  const among = (/** @type {unknown} */ wanted) => values.find((value) => value === wanted);
  return among(parameter(name)) ?? among(document.documentElement.dataset[name]) ?? values[0];
}

export const PLAYERS = /** @type {const} */ (["vertical", "horizontal"]);
/** @typedef {(typeof PLAYERS)[number]} Player */

export const conventions = () => ({
  game: oneOf("game", ["domineering", "cram", "nimble"]),
  left: oneOf("left", PLAYERS),
});

/**
 * This address with some changes.
 * @param {Changes} changes
 */
export function link(changes) {
  const all = {
    ...Object.fromEntries(parameters()),
    ...conventions(),
    ...changes,
  };
  // The position goes first, since mail and chat programs take full stops off the end of a link.
  const ordered = Object.entries({ position: null, ...all });
  const kept = ordered.flatMap(([name, value]) => (value ? [[name, value]] : []));
  return `?${new URLSearchParams(kept)}`;
}

/**
 * Changes the address in place, and with it the links between the views.
 * @param {Changes} changes
 */
export function remember(changes) {
  history.replaceState(null, "", link(changes));
  for (const tab of document.querySelectorAll("nav a")) {
    tab.setAttribute("href", link({ view: tab.getAttribute("data-view") }));
  }
}
