// The controls of a form. Their answers go back as one text: `Label: value, Label: value`, or the value alone.

import { element, onSubmit } from "./dom.js";
import { word } from "./words.js";

/**
 * @typedef {object} Field
 * @property {string | null} name
 * @property {string} label
 * @property {string} type `options`, or the kind of box.
 * @property {string[]} options
 * @property {boolean} multiple
 * @property {boolean} sensitive
 * @property {string[]} [values] What each option sends, if not its own words.
 * @property {string} [placeholder]
 * @property {boolean} [required]
 *
 * @typedef {import("./drafts.js").Draft} Draft
 * @typedef {{text: string} | {action: {id: string, value?: string}}} Input
 * @typedef {(input: Input, shown: string) => void} Send `shown` stands for the input in the transcript.
 * @typedef {{field: Field, draft: Draft, node: HTMLElement}} Control
 */

/** Of one length, whatever it hides. */
export const HIDDEN = "••••••";

/** @type {Map<string, Partial<HTMLInputElement>>} */
const INPUTS = new Map([
  ["number", { type: "number", step: "any", inputMode: "decimal" }],
  ["email", { type: "email", inputMode: "email", autocomplete: "email" }],
  ["date", { type: "date" }],
  ["time", { type: "time" }],
  ["phone", { type: "tel", inputMode: "tel", autocomplete: "tel" }],
]);

let controlCount = 0;

/**
 * It begins as `draft` has it, and keeps that up to date.
 * @param {Field} field
 * @param {Draft} draft
 * @returns {Control}
 */
export function control(field, draft) {
  const id = `control-${++controlCount}`;
  const node = field.type === "options" ? choices(field, draft, id) : box(field, draft);
  if (!draft.problem) return { field, draft, node };
  for (const input of node.querySelectorAll("input")) {
    input.ariaInvalid = "true";
    input.setAttribute("aria-describedby", id);
  }
  return { field, draft, node: element("div", {}, node, element("p", { id, className: "problem", dir: "auto" }, draft.problem)) };
}

/**
 * @param {Control[]} controls
 * @param {string} label The button's.
 * @param {() => void} submit
 * @param {boolean} [mayBeEmpty]
 */
export function card(controls, label, submit, mayBeEmpty = false) {
  const button = element("button", { className: "primary" }, label);
  const nodes = [...controls.map((it) => it.node), element("div", { className: "row" }, button)];
  const form = element("form", { className: "card", ariaLabel: word("answers") }, ...nodes);
  const update = () => (button.disabled = !mayBeEmpty && !controls.some(isAnswered));
  form.oninput = update;
  update();
  return onSubmit(form, submit);
}

/** @param {Control} control */
export function isAnswered({ draft }) {
  return draft.values.length > 0;
}

/**
 * The answers to send, and how to show them.
 * @param {Control[]} controls
 */
export function takeAnswers(controls) {
  const isAlone = controls.length === 1;
  const answers = controls.filter(isAnswered).map(({ field, draft }) => {
    draft.isSent = true;
    const entered = draft.values.join(", ");
    const values = draft.values.map((it) => field.values?.[field.options.indexOf(it)] ?? it).join(", ");
    // A number box always gives a decimal point, and "2.125" would be read as thousands in Spain.
    const text = field.type === "number" && !field.sensitive ? values.replace(/\.\d{3}$/, "$&0") : values;
    const shown = field.sensitive ? HIDDEN : entered;
    if (isAlone) return { text, shown };
    return { text: `${field.label}: ${text}`, shown: `${field.label}${/[?:.]$/.test(field.label) ? "" : ":"} ${shown}` };
  });
  return { text: answers.map((it) => it.text).join(", "), shown: answers.map((it) => it.shown).join("\n") };
}

/**
 * @param {Field} field
 * @param {Draft} draft
 * @param {string} name
 */
function choices(field, draft, name) {
  const [type, required] = [field.multiple ? "checkbox" : "radio", Boolean(field.required)];
  const inputs = field.options.map((value) => element("input", { type, value, name, required, checked: draft.values.includes(value) }));
  const node = group(field.label, inputs.map((input) => element("label", { className: "chip" }, input, input.value)), "");
  const read = () => (draft.values = inputs.flatMap((input) => (input.checked ? input.value : [])));
  node.oninput = read;
  read();
  return node;
}

/**
 * @param {Field} field
 * @param {Draft} draft
 */
function box(field, draft) {
  const { placeholder = "", required = false } = field;
  const input = element("input", { type: "text", dir: "auto", placeholder, required, ...INPUTS.get(field.type) });
  if (field.sensitive) Object.assign(input, { type: "password", autocomplete: "off" });
  input.value = draft.values[0] ?? "";
  const read = () => (draft.values = [input.value.trim()].filter(Boolean));
  input.oninput = read;
  read();
  return labelled(field.label, input);
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function labelled(label, control) {
  return element("label", { className: "field" }, element("span", { className: "label", dir: "auto" }, label), control);
}

/**
 * @param {string} label
 * @param {HTMLElement[]} controls
 * @param {string} className
 */
export function group(label, controls, className) {
  const legend = element("legend", { className: "label", dir: "auto" }, label);
  return element("fieldset", { className }, legend, element("div", { className: "row" }, ...controls));
}
