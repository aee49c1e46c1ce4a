// What a carrier sends: keys, collected up to the terminator or the most digits, and a recogniser's guesses.

import { button, element, onSubmit } from "./dom.js";
import { HIDDEN, group, labelled } from "./form.js";

/**
 * @typedef {object} Listen
 * @property {string[]} input
 * @property {string[]} hints
 * @property {number} timeout_ms
 * @property {{max_digits: number, terminator: string, open_ended?: boolean}} dtmf
 */

const KEYS = [..."123456789*0#"];

/**
 * @param {Listen} listen
 * @param {boolean} sensitive
 * @param {(request: object, shown: string) => void} send
 */
export function keypad(listen, sensitive, send) {
  let keys = "";
  const display = element("output", { ariaLabel: "Keys pressed" });
  const sendKeys = () => keys && send({ dtmf: keys }, sensitive ? HIDDEN : `(keys) ${keys}`);
  /** @param {string} next */
  const setKeys = (next) => {
    keys = next;
    display.value = sensitive ? "•".repeat(keys.length) : keys;
  };
  /** @param {string} key */
  const press = (key) => {
    setKeys(keys + key);
    const isFull = !listen.dtmf.open_ended && keys.length >= listen.dtmf.max_digits;
    if (key === listen.dtmf.terminator || isFull) sendKeys();
  };
  const actions = [
    button("Send keys", sendKeys),
    button("Clear", () => setKeys("")),
    button("Stay silent", () => send({ no_input: true }, "(silence)")),
    button("Hang up", () => send({ hangup: true }, "(hangs up)"), "danger"),
  ];
  const pad = element(
    "div",
    { className: "card keypad", role: "group", ariaLabel: "Keypad" },
    display,
    element("div", { className: "keys" }, ...KEYS.map((key) => button(key, () => press(key)))),
    element("div", { className: "actions" }, ...actions),
    element("p", { className: "help" }, describe(listen)),
  );
  pad.onkeydown = ({ key }) => {
    if (KEYS.includes(key)) press(key);
    if (key === "Backspace") setKeys(keys.slice(0, -1));
  };
  return pad;
}

/**
 * For speech that the recogniser was unsure of.
 * @param {boolean} sensitive
 * @param {(request: object, shown: string) => void} send
 */
export function recogniser(sensitive, send) {
  const guesses = element("textarea", { rows: 3, required: true, spellcheck: false });
  const score = element("input", { type: "number", min: "0", max: "1", step: "any" });
  const card = element(
    "form",
    { className: "card" },
    labelled("Transcripts, one a line, best first", guesses),
    labelled("Confidence, from 0 to 1", score),
    element("div", { className: "row" }, element("button", { className: "primary" }, "Send speech")),
  );
  onSubmit(card, () => {
    const transcripts = guesses.value.split("\n").flatMap((line) => line.trim() || []);
    const [text = "", ...alternatives] = transcripts;
    const confidence = score.value ? score.valueAsNumber : undefined;
    const shown = transcripts.join(" | ") + (score.value && ` (confidence ${score.value})`);
    send({ text, alternatives, confidence }, sensitive ? HIDDEN : shown);
  });
  return element("details", {}, element("summary", {}, "Unclear speech"), card);
}

/**
 * For a flow that goes on if nobody answers.
 * @param {(request: object, shown: string) => void} send
 */
export function transferCard(send) {
  const outcomes = Object.entries({ answered: "Answered", no_answer: "No answer", busy: "Busy", failed: "Failed" });
  const buttons = outcomes.map(([transfer, label]) => button(label, () => send({ transfer }, `transfer: ${transfer}`), "chip"));
  return group("What came of the transfer?", buttons, "");
}

/** @param {Listen} listen */
function describe({ input, hints, timeout_ms }) {
  const expected = hints.length ? ` Hints: ${hints.join(", ")}.` : "";
  return `Listens for ${input.join(" and ")}, for ${timeout_ms / 1000} s.${expected}`;
}
