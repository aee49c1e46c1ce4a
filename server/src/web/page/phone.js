// A phone's keypad. It collects keys as a carrier would: up to the terminator or the most digits.

import { button, element } from "./dom.js";
import { HIDDEN } from "./form.js";

/**
 * @typedef {object} Listen
 * @property {string[]} input
 * @property {string[]} hints
 * @property {number} timeout_ms
 * @property {{max_digits: number, terminator: string}} dtmf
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
    if (key === listen.dtmf.terminator || keys.length >= listen.dtmf.max_digits) sendKeys();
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

/** @param {Listen} listen */
function describe({ input, hints, timeout_ms }) {
  const expected = hints.length ? ` Hints: ${hints.join(", ")}.` : "";
  return `Listens for ${input.join(" and ")}, for ${timeout_ms / 1000} s.${expected}`;
}
