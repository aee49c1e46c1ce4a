// A `collect_data` form. Its answers go back as one message: `Label: value, Label: value`, or the value alone.

import { button, element, onSubmit } from "./dom.js";
import { word } from "./words.js";

/**
 * @typedef {object} Field
 * @property {string} label
 * @property {"text" | "number" | "email" | "date" | "phone" | "options"} type
 * @property {string[]} options
 * @property {boolean} multiple
 * @property {boolean} sensitive
 *
 * @typedef {{text: string} | {action: {id: string, value?: string}}} Input
 * @typedef {(input: Input, shown: string) => void} Send `shown` stands for the input in the transcript.
 * @typedef {{field: Field, node: HTMLElement, read: () => string}} Control
 */

/** Of one length, whatever it hides. */
export const HIDDEN = "••••••";

/** @type {Record<string, Partial<HTMLInputElement>>} */
const INPUTS = {
  text: { type: "text" },
  number: { type: "number", step: "any", inputMode: "decimal" },
  email: { type: "email", inputMode: "email", autocomplete: "email" },
  date: { type: "date" },
  phone: { type: "tel", inputMode: "tel", autocomplete: "tel" },
};

/**
 * @param {Field[]} fields
 * @param {string} said The last message. A question that it has just asked is not shown again.
 * @param {Send} send
 * @returns {HTMLElement | undefined}
 */
export function form(fields, said, send) {
  const [first] = fields;
  if (!first) return undefined;
  const isAsked = fields.length === 1 && said.includes(first.label);
  if (isAsked && first.type === "text") return undefined;
  if (fields.length === 1 && first.type === "options" && !first.multiple) return optionButtons(first, isAsked, send);

  const controls = fields.map((field, index) => (field.type === "options" ? choices(field, index) : box(field)));
  const submit = element("button", { className: "primary", disabled: true }, word("send"));
  const card = element(
    "form",
    { className: isAsked ? "card asked" : "card", ariaLabel: word("answers") },
    ...controls.map((control) => control.node),
    element("div", { className: "row" }, submit),
  );
  card.oninput = () => (submit.disabled = !controls.some((control) => control.read()));
  return onSubmit(card, () => sendAnswers(controls, send));
}

/**
 * @param {Control[]} controls
 * @param {Send} send
 */
function sendAnswers(controls, send) {
  const answered = controls.filter((control) => control.read());
  const isAlone = controls.length === 1;
  const texts = answered.map(({ field, read }) => (isAlone ? read() : `${field.label}: ${read()}`));
  const shown = answered.map(({ field, read }) => {
    const value = field.sensitive ? HIDDEN : read();
    return isAlone ? value : `${field.label}${/[?:.]$/.test(field.label) ? "" : ":"} ${value}`;
  });
  send({ text: texts.join(", ") }, shown.join("\n"));
}

/**
 * One press answers the whole form.
 * @param {Field} field
 * @param {boolean} isAsked
 * @param {Send} send
 */
function optionButtons(field, isAsked, send) {
  const buttons = field.options.map((text) => button(text, () => send({ text }, field.sensitive ? HIDDEN : text), "chip"));
  return group(field.label, buttons, isAsked ? "asked" : "");
}

/**
 * @param {Field} field
 * @param {number} index
 * @returns {Control}
 */
function choices(field, index) {
  const type = field.multiple ? "checkbox" : "radio";
  const inputs = field.options.map((value) => element("input", { type, value, name: `field-${index}` }));
  const chips = inputs.map((input) => element("label", { className: "chip" }, input, input.value));
  const read = () => inputs.flatMap((input) => (input.checked ? input.value : [])).join(", ");
  return { field, node: group(field.label, chips, ""), read };
}

/**
 * @param {Field} field
 * @returns {Control}
 */
function box(field) {
  const input = element("input", { dir: "auto", ...INPUTS[field.type] });
  if (field.sensitive) Object.assign(input, { type: "password", autocomplete: "off" });
  // A number box always gives a decimal point, and "2.125" would be read as thousands in Spain.
  const read = () => (input.type === "number" ? input.value.replace(/\.\d{3}$/, "$&0") : input.value.trim());
  return { field, node: labelled(field.label, input), read };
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
