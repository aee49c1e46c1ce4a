// What outlasts a reload, until the tab is closed. A browser may forbid storage; a reload then begins another chat.

import { HIDDEN } from "./form.js";

/**
 * @typedef {import("./pane.js").Line & {revision?: number, isUnscreened?: boolean}} Line
 * `isUnscreened`: the server has not said which of its words are secret, so none is kept.
 *
 * @typedef {object} Chat
 * @property {string} id
 * @property {number} revision
 * @property {string} status
 * @property {{locale: string, words: Record<string, string>}} [language] Set if the flow has changed it.
 * @property {Line[]} lines
 * @property {boolean} [hasUnanswered] An input was sent for this turn, and may have been taken.
 * @property {import("./drafts.js").Unsent} [unsent] What the form held when the page was last left.
 */

/** @param {string} flow */
const keyOf = (flow) => `gatherflow:chat:${flow}`;

/**
 * @param {string} flow
 * @param {Chat | undefined} chat
 */
export function keep(flow, chat) {
  try {
    if (!chat) return sessionStorage.removeItem(keyOf(flow));
    const lines = chat.lines.map((line) => (line.isUnscreened ? { kind: line.kind, text: HIDDEN } : line));
    sessionStorage.setItem(keyOf(flow), JSON.stringify({ ...chat, lines }));
  } catch {
    // Past the browser's quota, what was kept before stays.
  }
}

/**
 * @param {string} flow
 * @returns {Chat | undefined}
 */
export function kept(flow) {
  try {
    return JSON.parse(sessionStorage.getItem(keyOf(flow)) ?? "");
  } catch {
    return undefined;
  }
}
