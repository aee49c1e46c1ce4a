// What the compiler has to say.

import { element } from "./dom.js";

/**
 * @typedef {object} Diagnostic One that is about no place has only a severity and a message.
 * @property {string} severity
 * @property {string} message
 * @property {string} [code]
 * @property {string} [help]
 * @property {string} [file]
 * @property {number} [line]
 * @property {number} [column]
 *
 * @typedef {{flow: string | null, diagnostics: Diagnostic[]}} Broken With no flow, the fault is every flow's.
 */

/**
 * The errors of every flow that does not load, `current`'s first. Warnings are folded away, so that none hides an error.
 * @param {Broken[]} broken
 * @param {string} current
 */
export function errorList(broken, current) {
  const isOwn = (/** @type {Broken} */ { flow }) => flow === null || flow === current;
  return [...broken.filter(isOwn), ...broken.filter((it) => !isOwn(it))].flatMap((it) => {
    const errors = it.diagnostics.filter(({ severity }) => severity === "error");
    const others = it.diagnostics.filter((other) => !errors.includes(other));
    const title = isOwn(it) ? "Still showing the last version that loaded" : `Another flow does not load: ${it.flow}`;
    return [
      element("h2", {}, title),
      ...errors.map(diagnostic),
      others.length > 0 && element("details", {}, element("summary", {}, `Warnings and notes: ${others.length}`), ...others.map(diagnostic)),
    ];
  });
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
