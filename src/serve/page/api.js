// Requests to the server, and the records that come back.

import { conventions } from "./address.js";

/**
 * @typedef {"L" | "R" | "N" | "P"} Outcome
 * @typedef {{ position: string, cells: number, value: string | null, source: string }} Region
 * @typedef {{
 *   position: string, outcome: Outcome | null, source: string, value?: string | null,
 *   temperature?: string | null, mean?: string | null, left_stop?: string | null,
 *   right_stop?: string | null, nimber?: number | null, regions?: Region[],
 * }} Query
 * @typedef {{
 *   cells?: [number, number][], from?: number, to?: number,
 *   position: string, value: string | null, wins: boolean,
 * }} Move
 * @typedef {{
 *   cells: number, shapes: number, free_shapes: number, outcomes: Record<Outcome, number>,
 *   numbers: number, distinct_values: number, max_temperature: string | null,
 * }} Census
 * @typedef {{ set: string, covers: string, bytes: number }} TableSet
 * @typedef {{
 *   "api/query": Query, "api/moves": Move[], "api/find": Query[], "api/stats": Census[],
 *   "api/info": TableSet[], "page/position": string, "page/thermograph": string,
 *   "page/tree": string, "page/chart": string,
 * }} Routes
 */

/**
 * With an `error`, `data` is as much as could be found out.
 * @template T
 * @typedef {{ data?: T, error?: string, pastLimit?: boolean }} Answer
 */

/**
 * Asks in the page's conventions. It rejects only if `signal` is aborted.
 * @template {keyof Routes} Route
 * @param {Route} route
 * @param {Record<string, string>} parameters
 * @param {AbortSignal} signal
 * @returns {Promise<Answer<Routes[Route]>>}
 */
export async function ask(route, parameters, signal) {
  const query = new URLSearchParams({ ...conventions(), notation: "pretty", ...parameters });
  try {
    const response = await fetch(`${route}?${query}`, { signal });
    const isJson = response.headers.get("content-type") === "application/json";
    const body = await (isJson ? response.json() : response.text());
    signal.throwIfAborted();
    if (response.ok) return { data: body };
    const error = body.error ?? `the server answered with status ${response.status}`;
    return { data: body.partial, error, pastLimit: response.status === 422 };
  } catch {
    signal.throwIfAborted();
    return { error: "the server does not answer; check that domtb serve is still running" };
  }
}

/**
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 */
export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}

/** Gives a way to run tasks of which only the newest counts, so that no stale answer is shown. */
export function newestOnly() {
  let running = new AbortController();
  return async (/** @type {(signal: AbortSignal) => Promise<unknown>} */ task) => {
    running.abort();
    running = new AbortController();
    const { signal } = running;
    try {
      await task(signal);
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  };
}
