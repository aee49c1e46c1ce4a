// The inputs that an edit has cut off from the conversation.

import { button, element } from "./dom.js";
import { shownInput } from "./transcript.js";

/**
 * @param {import("./transcript.js").Entry[]} held
 * @param {string} reason Why the first was not played.
 * @param {{force: () => void, skip: () => void, drop: () => void}} actions
 */
export function heldCard(held, reason, { force, skip, drop }) {
  return element(
    "section",
    { className: "card held", ariaLabel: "Inputs not played" },
    element("p", {}, element("b", {}, "Not played: "), `${reason}. They go on once the flow waits for the first.`),
    element("ol", {}, ...held.map((entry) => element("li", {}, shownInput(entry)))),
    element("div", { className: "row" }, button("Send the first", force), button("Skip the first", skip), button("Drop all", drop)),
  );
}
