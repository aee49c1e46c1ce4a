// Lets the author answer a tool call.

import { button, element, onSubmit } from "./dom.js";
import { labelled } from "./form.js";

/** @type {Map<string, string>} What each tool was last given, to offer again. */
const lastResults = new Map();

/**
 * @param {string} name
 * @param {(request: object) => void} answer
 * @param {(() => void) | undefined} call Has the server make the call, if the tool has a binding.
 * @param {(() => void) | undefined} stop Gives up the call that is under way, if one is.
 */
export function toolCard(name, answer, call, stop) {
  const result = element("textarea", { rows: 3, spellcheck: false, value: lastResults.get(name) ?? "{}" });
  const error = element("p", { className: "error", role: "alert" });
  const choices = element(
    "div",
    { className: "row" },
    element("button", { className: "primary" }, "Return it"),
    button("Fail", () => answer({ tool_error: { message: "the tool failed" } })),
    button("Time out", () => answer({ tool_error: { subtype: "tool_timeout", message: "the tool timed out" } })),
    stop ? button("Stop waiting", stop) : call && button("Call it", call),
  );
  const status = stop && element("p", { role: "status" }, `Still waiting for ${name}. You can answer in its place.`);
  return onSubmit(element("form", { className: "card" }, status, labelled(`Result of ${name}`, result), error, choices), () => {
    lastResults.set(name, result.value);
    try {
      answer({ tool_result: JSON.parse(result.value) });
    } catch (cause) {
      error.textContent = `The result must be JSON. ${cause}`;
    }
  });
}
