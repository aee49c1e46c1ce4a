// A message's buttons, menus and inputs: those of `ACTIONS`, and those inside the formats that can hold them.

import { button, element, onSubmit } from "./dom.js";
import { HIDDEN, group, labelled } from "./form.js";
import { word } from "./words.js";

/**
 * @typedef {import("./form.js").Send} Send
 * @typedef {{formats?: Record<string, unknown>, actions?: unknown[]}} Rich
 * @typedef {{id: string, label: string, value: string, source: unknown}} Choice
 */

const INPUT_TYPES = ["text", "number", "email", "date", "time", "tel", "password"];

/**
 * @param {Rich} rich
 * @param {boolean} sensitive Whether the answer is to be hidden.
 * @param {Send} send
 * @returns {HTMLElement[]}
 */
export function buttons({ actions = [], formats = {} }, sensitive, send) {
  /** @type {(sources: unknown[], type: string) => HTMLElement[]} */
  const row = (sources, type) => {
    const controls = choicesOf(sources).map((choice) => control(choice, type, sensitive, send));
    return controls.length ? [element("div", { className: "row" }, ...controls)] : [];
  };
  const cards = [...itemsOf(formats.carousel, "cards"), ...itemsOf(formats.list, "items")].map((card) => {
    const title = element("strong", { dir: "auto" }, textAt(card, "title") ?? textOf(card));
    const detail = textAt(card, "subtitle") ?? textAt(card, "description");
    const pressable = row(itemsOf(at(card, "buttons")), "button");
    return element("div", { className: "card" }, title, detail && element("span", { dir: "auto" }, detail), ...pressable);
  });
  return [
    ...cards,
    ...row(itemsOf(formats.form, "fields"), "input"),
    ...row(actions, "button"),
    ...row(itemsOf(formats.quick_replies, "items"), "button"),
  ];
}

/**
 * @param {Choice} choice
 * @param {string} defaultType
 * @param {boolean} sensitive
 * @param {Send} send
 */
function control(choice, defaultType, sensitive, send) {
  const { id, label, source } = choice;
  const type = textAt(source, "type") ?? defaultType;
  const href = textAt(source, "url");
  const inputType = textAt(source, "inputType") ?? "text";
  const isHidden = sensitive || inputType === "password";
  /** @type {(shown: string, value?: string) => void} */
  const press = (shown, value) => send({ action: { id, value } }, isHidden ? HIDDEN : shown);

  if (href && /^(https?|mailto|tel):/i.test(href)) {
    return element("a", { className: "chip", href, target: "_blank", rel: "noopener noreferrer" }, label);
  }
  if (type === "select") {
    const options = choicesOf(itemsOf(at(source, "options")));
    return group(label, options.map((it) => button(it.label, () => press(it.label, it.value), "chip")), "");
  }
  if (type === "input") {
    const kind = isHidden ? "password" : (INPUT_TYPES.find((it) => it === inputType) ?? "text");
    const placeholder = textAt(source, "placeholder") ?? "";
    const input = element("input", { type: kind, step: "any", placeholder, required: true });
    const submit = element("div", { className: "row" }, element("button", { className: "primary" }, word("send")));
    return onSubmit(element("form", { className: "card" }, labelled(label, input), submit), () => press(input.value, input.value));
  }
  return Object.assign(button(label, () => press(label), "chip"), { title: textAt(source, "description") ?? "" });
}

/**
 * A plain text in a list of choices is its own id and label.
 * @param {unknown[]} sources
 * @returns {Choice[]}
 */
function choicesOf(sources) {
  return sources.flatMap((source) => {
    const id = textAt(source, "id") ?? textAt(source, "value") ?? textOf(source);
    if (id === undefined) return [];
    return { id, label: textAt(source, "label") ?? id, value: textAt(source, "value") ?? id, source };
  });
}

// No schema checks a format, so any part of one may be any JSON.

/** @type {(source: unknown, key: string) => unknown} */
const at = (source, key) => (source && typeof source === "object" ? Reflect.get(source, key) : undefined);

/** @type {(value: unknown) => string | undefined} */
const textOf = (value) => (["string", "number", "boolean"].includes(typeof value) ? `${value}` : undefined);

/** @type {(source: unknown, key: string) => string | undefined} */
const textAt = (source, key) => textOf(at(source, key));

/** @type {(format: unknown, key?: string) => unknown[]} */
const itemsOf = (format, key = "") => [format, at(format, key)].find(Array.isArray) ?? [];
