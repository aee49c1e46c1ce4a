// The start of a conversation, from the author's settings.

import { Problem } from "./request.js";

/**
 * @param {string} text JSON, or nothing.
 * @param {boolean} isVoice
 */
export function startOf(text, isVoice) {
  const settings = JSON.parse(text.trim() || "{}");
  if (settings?.constructor !== Object) throw new Problem("page", "they must be a JSON object");
  const seed = crypto.getRandomValues(new Uint32Array(1))[0];
  return { now: localTime(), seed, ...settings, channel: isVoice ? "voice" : "chat" };
}

/** RFC 3339, with the browser's offset. */
function localTime() {
  const ahead = -new Date().getTimezoneOffset();
  /** @type {(milliseconds: number) => string} */
  const iso = (milliseconds) => new Date(milliseconds).toISOString();
  const offset = iso(Math.abs(ahead) * 60_000).slice(11, 16);
  return `${iso(Date.now() + ahead * 60_000).slice(0, 19)}${ahead < 0 ? "-" : "+"}${offset}`;
}
