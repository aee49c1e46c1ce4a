// What the server makes of the author's inputs, and how that reads as a dialogue.

import { HIDDEN } from "./form.js";
import { flowLines } from "./pane.js";
import { why, whyAskedAgain } from "./why.js";

/**
 * @typedef {object} Turn As `run --json` prints it, with a tool's arguments masked.
 * @property {string[]} say
 * @property {import("./rich.js").Rich[]} [rich]
 * @property {string} status
 * @property {string} agent
 * @property {string} [step]
 * @property {string} [asking]
 * @property {Record<string, unknown>} [confirming]
 * @property {Record<string, unknown>} vars
 * @property {{name: string, args: object}} [tool]
 * @property {{reason: string}} [escalation]
 * @property {{message: string}} [failure]
 * @property {{to: string}} [handoff]
 * @property {boolean} [awaits_transfer]
 * @property {import("./phone.js").Listen} [listen]
 * @property {import("./why.js").Event[]} trace
 *
 * @typedef {{secret: boolean, took_else: boolean, turn: Turn}} Exchange
 *
 * @typedef {object} Play
 * @property {string} version
 * @property {Exchange[]} exchanges One for each entry that was taken.
 * @property {string | null} stopped Why the next entry was not.
 * @property {string} awaits
 * @property {import("./buttons.js").Prompt} prompt
 * @property {boolean} bound Whether the server can make the pending call.
 * @property {{name: string, filled: boolean, failures: number, limit: number | null}[]} fields
 * @property {{used: number, limit: number} | null} attempts The step's, if it has a `MAX_ATTEMPTS`.
 * @property {number[]} nodes
 * @property {number[]} edges
 * @property {number | null} current
 *
 * @typedef {object} Entry
 * @property {object} request A line of `run --json`.
 * @property {string} [answers] What the flow waited for when it was sent.
 * @property {string} shown
 * @property {boolean} [secret] Some version of the flow has taken it for one, so it stays hidden under every other.
 */

/** @param {Entry} entry */
function isOutcome({ request }) {
  return "tool_result" in request || "tool_error" in request || "transfer" in request;
}

/** @param {Entry} entry */
export function shownInput({ request, shown, secret }) {
  const holdsValue = !("no_input" in request || "hangup" in request);
  return secret && holdsValue && !shown.includes(HIDDEN) ? HIDDEN : shown;
}

/**
 * @param {Entry[]} entries
 * @param {Play} play
 */
export function transcript(entries, play) {
  /** @type {import("./pane.js").Line[]} */
  const lines = [];
  for (const [index, { turn }] of play.exchanges.entries()) {
    const entry = entries[index];
    if (entry && index > 0) lines.push({ kind: isOutcome(entry) ? "tool" : "user", text: shownInput(entry) });
    for (const text of [...why(turn.trace), ...whyAskedAgain(play.exchanges, index)]) lines.push({ kind: "why", text });
    const isPrompt = turn.status === "waiting" && index === play.exchanges.length - 1;
    lines.push(...flowLines(turn.say, isPrompt ? [] : turn.rich));
    if (turn.tool) lines.push({ kind: "tool", text: `${turn.tool.name}(${JSON.stringify(turn.tool.args)})` });
    else if (turn.status !== "waiting") lines.push({ kind: "note", text: ending(turn) });
  }
  return lines;
}

/** @param {Turn} turn */
function ending(turn) {
  const cause = turn.escalation?.reason ?? turn.failure?.message ?? turn.handoff?.to;
  return cause ? `${turn.status}: ${cause}` : turn.status;
}
