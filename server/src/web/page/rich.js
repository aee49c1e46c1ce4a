// A message's rich content: its elements, and the cards and links that can be read with nothing to press.

import { element } from "./dom.js";

/**
 * @typedef {{say: number, formats?: Record<string, unknown>, actions?: unknown[]}} Rich
 *
 * @typedef {object} Choice
 * @property {string} id
 * @property {string} type
 * @property {string} label
 * @property {string} value
 * @property {unknown} source
 * @property {string} [card] The title of the card that holds it.
 *
 * @typedef {(choice: Choice) => HTMLElement | undefined} Draw Makes the control for one that is no link.
 */

/** The page loads nothing from elsewhere, so each is a link. */
const MEDIA = ["file", "image", "video", "audio"];

/**
 * @param {Rich} rich
 * @param {Draw} [draw] Without it, only links can be pressed.
 * @returns {HTMLElement[]}
 */
export function content(rich, draw) {
  const { formats = {} } = rich;
  /** @type {(controls: (HTMLElement | undefined)[]) => HTMLElement[]} */
  const row = (controls) => (controls.some(Boolean) ? [element("div", { className: "row" }, ...controls)] : []);
  /** @type {(choices: Choice[]) => HTMLElement[]} */
  const rowOf = (choices) => row(choices.map((choice) => link(choice.source, choice.label) ?? draw?.(choice)));

  /** @param {unknown} source */
  const card = (source) => {
    const title = titleOf(source) ?? "";
    const detail = textAt(source, "subtitle") ?? textAt(source, "description");
    const words = [element("strong", { dir: "auto" }, link(source, title, "") ?? title), detail && element("span", { dir: "auto" }, detail)];
    const buttons = buttonsOf(source);
    // A card with no buttons is itself the thing to press. With no id, that says its title.
    const own = choicesOf([source], "button")[0];
    const isNamed = own && typeof source === "object";
    const choice = isNamed ? { ...own, label: title } : { id: "", type: "words", label: title, value: title, source };
    const whole = title && !buttons.length && !link(source, "") && draw?.(choice);
    if (!whole) return element("div", { className: "card" }, ...words, ...rowOf(buttons));
    whole.replaceChildren(...words.flatMap((part) => (part ? [part, " "] : [])));
    return Object.assign(whole, { className: "card", title: "" });
  };
  const lists = listsOf(rich).flatMap(({ title, cards }) => [
    ...(title && cards.length ? [element("p", { className: "label", dir: "auto" }, title)] : []),
    ...cards.map(card),
  ]);
  const media = MEDIA.map((name) => formats[name]).map((it) => link(it, titleOf(it) ?? textAt(it, "filename") ?? textAt(it, "alt")));
  return [...lists, ...row(media), ...rowsOf(rich).flatMap(rowOf)];
}

/**
 * All of its elements, wherever they stand.
 * @param {Rich} rich
 */
export function elementsOf(rich) {
  return [...listsOf(rich).flatMap((list) => list.cards.flatMap(buttonsOf)), ...rowsOf(rich).flat()];
}

/** @param {Rich} rich */
function listsOf({ formats = {} }) {
  return [
    { title: textAt(formats.carousel, "title"), cards: itemsOf(formats.carousel, "cards") },
    { title: textAt(formats.list, "title"), cards: itemsOf(formats.list, "items") },
  ];
}

/** @param {Rich} rich */
function rowsOf({ actions = [], formats = {} }) {
  return [
    choicesOf(itemsOf(formats.form, "fields"), "input"),
    choicesOf(actions, "button"),
    choicesOf(itemsOf(formats.quick_replies, "items"), "button"),
  ];
}

/** @param {unknown} card */
function buttonsOf(card) {
  return choicesOf(itemsOf(at(card, "buttons")), "button").map((choice) => ({ ...choice, card: titleOf(card) }));
}

/** @param {Choice} select */
export function optionsOf(select) {
  return choicesOf(itemsOf(at(select.source, "options")), "button");
}

/**
 * @param {unknown} source
 * @param {string} [label]
 * @param {string} [className]
 */
function link(source, label, className = "chip") {
  const href = textAt(source, "url");
  if (!href || !/^(https?|mailto|tel):/i.test(href)) return undefined;
  return element("a", { className, href, target: "_blank", rel: "noopener noreferrer" }, label || href);
}

/**
 * A plain text in a list of choices is its own id and label.
 * @param {unknown[]} sources
 * @param {string} defaultType
 * @returns {Choice[]}
 */
function choicesOf(sources, defaultType) {
  return sources.flatMap((source) => {
    const id = textAt(source, "id") ?? textAt(source, "value") ?? textOf(source) ?? textAt(source, "url");
    if (id === undefined) return [];
    const type = textAt(source, "type") ?? defaultType;
    return { id, type, label: textAt(source, "label") ?? id, value: textAt(source, "value") ?? id, source };
  });
}

// No schema checks a format, so any part of one may be any JSON.

/** @type {(source: unknown, key: string) => unknown} */
const at = (source, key) => (source && typeof source === "object" ? Reflect.get(source, key) : undefined);

/** @type {(value: unknown) => string | undefined} */
const textOf = (value) => (["string", "number", "boolean"].includes(typeof value) ? `${value}` : undefined);

/** @type {(source: unknown, key: string) => string | undefined} */
export const textAt = (source, key) => textOf(at(source, key));

/** @type {(source: unknown) => string | undefined} */
const titleOf = (source) => textAt(source, "title") ?? textAt(source, "label") ?? textOf(source);

/** @type {(format: unknown, key?: string) => unknown[]} */
const itemsOf = (format, key = "") => [format, at(format, key)].find(Array.isArray) ?? [];
