// Lets the author answer a tool call.

import { button, element, onSubmit } from "./dom.js";
import { labelled } from "./form.js";

/** @type {Map<string, string>} What each tool was last given, to offer again. */
const lastResults = new Map();

/**
 * @param {string} name
 * @param {(request: object) => void} answer
 * @param {(() => void) | undefined} call Has the server make the call, if the tool has a binding.
 */
export function toolCard(name, answer, call) {
  const result = element("textarea", { rows: 3, spellcheck: false, value: lastResults.get(name) ?? "{}" });
  const error = element("p", { className: "error", role: "alert" });
  const choices = element(
    "div",
    { className: "row" },
    element("button", { className: "primary" }, "Return it"),
    button("Fail", () => answer({ tool_error: { message: "the tool failed" } })),
    button("Time out", () => answer({ tool_error: { subtype: "tool_timeout", message: "the tool timed out" } })),
    call && button("Call it", call),
  );
  return onSubmit(element("form", { className: "card" }, labelled(`Result of ${name}`, result), error, choices), () => {
    lastResults.set(name, result.value);
    try {
      answer({ tool_result: JSON.parse(result.value) });
    } catch (cause) {
      error.textContent = `The result must be JSON. ${cause}`;
    }
  });
}
