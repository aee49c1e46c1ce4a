// The conversation's insides, and what the compiler has to say.

import { element } from "./dom.js";
import { shownInput } from "./transcript.js";

/**
 * @typedef {import("./transcript.js").Play} Play
 * @typedef {import("./transcript.js").Turn} Turn
 * @typedef {import("./dom.js").Child} Child
 *
 * @typedef {object} Diagnostic One that is about no place has only a severity and a message.
 * @property {string} severity
 * @property {string} message
 * @property {string} [code]
 * @property {string} [help]
 * @property {string} [file]
 * @property {number} [line]
 * @property {number} [column]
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
    return trace(exchange.turn, `${index + 1}. ${entry && shownInput(entry, exchange.secret)}`, exchange.turn === turn);
  });
  return [
    section("Now", table(place.flatMap(([name, value]) => (value ? [[name, value]] : [])))),
    diagnostics.length > 0 && section("Diagnostics", ...diagnostics.map(diagnostic)),
    turn.confirming && section("Confirming", variables(turn.confirming, turn.confirming)),
    section("Variables", variables(turn.vars, play.exchanges.at(-2)?.turn.vars ?? {})),
    play.fields.length > 0 && section("Retries", table(play.fields.map(retries))),
    section("Trace", ...traces.reverse()),
  ];
}

/** @param {Diagnostic} diagnostic */
export function diagnostic({ severity, message, code, help, file, line, column }) {
  return element(
    "div",
    { className: `diagnostic is-${severity}` },
    element("code", {}, file ? `${file}:${line}:${column} ${severity}[${code}]` : severity),
    element("p", {}, message),
    help && element("p", { className: "help" }, help),
  );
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

/** @param {Play["fields"][number]} field */
function retries({ name, filled, failures, limit }) {
  const count = limit === null ? `${failures}` : `${failures} of ${limit}`;
  return [name, filled ? "answered" : count, failures > 0 ? "failing" : ""];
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
