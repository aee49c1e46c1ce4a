// The conversation's insides.

import { diagnostic } from "./diagnostics.js";
import { element } from "./dom.js";
import { shownInput } from "./transcript.js";

/**
 * @typedef {import("./transcript.js").Play} Play
 * @typedef {import("./transcript.js").Turn} Turn
 * @typedef {import("./dom.js").Child} Child
 * @typedef {import("./diagnostics.js").Diagnostic} Diagnostic
 */

/**
 * @param {import("./transcript.js").Entry[]} entries
 * @param {Play} play
 * @param {Turn} turn The last.
 * @param {Diagnostic[]} diagnostics
 * @returns {Child[]}
 */
export function inspector(entries, play, turn, diagnostics) {
  const place = Object.entries({ status: turn.status, agent: turn.agent, step: turn.step, asking: turn.asking });
  const traces = play.exchanges.map((exchange, index) => {
    const entry = entries[index];
    return trace(exchange.turn, `${index + 1}. ${entry && shownInput(entry)}`, exchange.turn === turn);
  });
  const counts = retries(play, turn);
  return [
    section("Now", table(place.flatMap(([name, value]) => (value ? [[name, value]] : [])))),
    turn.confirming && section("Confirming", variables(turn.confirming, turn.confirming)),
    section("Variables", variables(turn.vars, play.exchanges.at(-2)?.turn.vars ?? {})),
    counts.length > 0 && section("Retries", table(counts)),
    diagnostics.length > 0 && section("Diagnostics", ...diagnostics.map(diagnostic)),
    section("Trace", ...traces.reverse()),
  ];
}

/**
 * @param {Turn["vars"]} vars
 * @param {Turn["vars"]} before
 */
function variables(vars, before) {
  const rows = Object.entries(vars).map(([name, value]) => {
    const text = JSON.stringify(value);
    return [name, text, text === JSON.stringify(before[name]) ? "" : "changed"];
  });
  return rows.length ? table(rows) : element("p", { className: "help" }, "None yet.");
}

/**
 * Each count that can end the asking: the fields', the step's, and the silences.
 * @param {Play} play
 * @param {Turn} turn
 */
function retries({ fields, attempts }, turn) {
  /** @type {(name: string, count: number, limit: number | null) => string[]} */
  const row = (name, count, limit) => [name, limit === null ? `${count}` : `${count} of ${limit}`, count > 0 ? "failing" : ""];
  const silences = turn.trace.findLast(({ event }) => event === "no_input")?.count;
  return [
    ...fields.map(({ name, filled, failures, limit }) => (filled ? [name, "answered"] : row(name, failures, limit))),
    ...(attempts ? [row(`step ${turn.step}`, attempts.used, attempts.limit)] : []),
    ...(silences ? [row("silences", silences, null)] : []),
  ];
}

/**
 * @param {Turn} turn
 * @param {string} title
 * @param {boolean} open
 */
function trace(turn, title, open) {
  const events = turn.trace.map(({ event, ...details }) => {
    const pairs = Object.entries(details).map(([key, value]) => element("div", {}, `${key}: ${JSON.stringify(value)}`));
    return element("li", {}, element("b", {}, event), ...pairs);
  });
  return element("details", { open }, element("summary", {}, title), element("ol", {}, ...events));
}

/** @param {string[][]} rows Each a name, a value, and perhaps a class. */
function table(rows) {
  const cells = rows.map(([name, value, className = ""]) =>
    element("tr", { className }, element("th", { scope: "row" }, name), element("td", {}, value)),
  );
  return element("table", {}, ...cells);
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
function section(title, ...children) {
  return element("section", { ariaLabel: title }, element("h2", {}, title), ...children);
}
