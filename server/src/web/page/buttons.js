// The ways to answer a turn: its form, and the buttons, menus and inputs of its messages.

import { button, element } from "./dom.js";
import { HIDDEN, card, control, group, isAnswered, takeAnswers } from "./form.js";
import { content, elementsOf, optionsOf, textAt } from "./rich.js";
import { word } from "./words.js";

/**
 * @typedef {import("./form.js").Field} Field
 * @typedef {import("./form.js").Send} Send
 * @typedef {import("./rich.js").Choice} Choice
 * @typedef {import("./drafts.js").Drafts} Drafts
 *
 * @typedef {object} Prompt
 * @property {Field[]} fields
 * @property {Record<string, string>} problems Why each field, by name, refused what it was just given.
 * @property {import("./rich.js").Rich[]} rich
 * @property {string[]} handled The ids of the elements that have handlers.
 * @property {boolean} sensitive
 * @property {boolean} confirming Whether the turn reads a value back, and waits for a yes or no.
 */

/**
 * @param {Prompt} prompt
 * @param {string[]} said The turn's messages.
 * @param {Drafts} drafts
 * @param {Send} send
 * @returns {import("./dom.js").Child[]}
 */
export function controls({ fields, problems, rich, handled, sensitive, confirming }, said, drafts, send) {
  const elements = rich.flatMap(elementsOf);
  const entries = elements.filter((it) => it.type === "input" || it.type === "select");
  drafts.renew([...fields, ...entries.map((it) => fieldOf(it, sensitive))], problems);

  /** @type {(field: Field) => import("./form.js").Control} */
  const controlOf = (field) => control(field, drafts.of(field));
  /** @type {(id: string, value: string, shown: string) => void} */
  const press = (id, value, shown) => send({ action: { id, value } }, sensitive ? HIDDEN : shown);
  const submit = elements.find((it) => textAt(it.source, "submit") === "true");
  const beside = rich.find((it) => submit && it.actions?.includes(submit.source))?.actions ?? [];
  // A menu with a handler of its own is pressed like a button.
  const joined = entries.filter((it) => beside.includes(it.source) && (it.type === "input" || !handled.includes(it.id)));

  /**
   * One button sends the turn's fields and the elements beside it.
   * @param {Choice} submit
   */
  const submitted = ({ id, label, value }) => {
    const [asked, own] = [fields.map(controlOf), joined.map((it) => controlOf(fieldOf(it, sensitive)))];
    const answer = () => {
      if (asked.some(isAnswered)) return sendText(asked, send);
      if (!own.some(isAnswered)) return press(id, value, label);
      const { text, shown } = takeAnswers(own);
      // An input may be all that was entered, and have the only handler.
      const [only, other] = joined.filter((_, index) => own[index]?.draft.values.length);
      if (!only || other || handled.includes(id) || !handled.includes(only.id)) return press(id, text, shown);
      const alone = takeAnswers(own.filter(isAnswered));
      press(only.id, alone.text, alone.shown);
    };
    return card([...asked, ...own], label, answer, handled.includes(id) || asked.length + own.length === 0);
  };

  /** @type {import("./rich.js").Draw} */
  const draw = (choice) => {
    const { id, type, label, value, source } = choice;
    if (source === submit?.source || joined.some((it) => it.source === source)) return undefined;
    if (type === "words") return button(label, () => send({ text: value }, sensitive ? HIDDEN : value));
    if (type === "select") {
      return group(label, optionsOf(choice).map((it) => button(it.label, () => press(id, it.value, it.label), "chip")), "");
    }
    if (type === "input") {
      const box = [controlOf(fieldOf(choice, sensitive))];
      const answer = () => {
        const { text, shown } = takeAnswers(box);
        press(id, text, shown);
      };
      return Object.assign(card(box, word("send"), answer), { ariaLabel: null });
    }
    // The buttons of several cards may have one label.
    const name = choice.card ? `${label}: ${choice.card}` : label;
    const title = textAt(source, "description") ?? "";
    return Object.assign(button(label, () => press(id, value, name), "chip"), { title, ariaLabel: choice.card ? name : null });
  };

  const yesOrNo = [word("yes"), word("no")].map((text) => button(text, () => send({ text }, text), "chip"));
  return [
    submit ? submitted(submit) : form(fields, said, drafts, send),
    ...rich.flatMap((it) => content(it, draw)),
    confirming && element("div", { className: "row" }, ...yesOrNo),
  ];
}

/**
 * A lone field needs no more than the message box or a row of buttons, unless it holds an entry or has a fault to tell.
 * @param {Field[]} fields
 * @param {string[]} said
 * @param {Drafts} drafts
 * @param {Send} send
 */
function form(fields, said, drafts, send) {
  const [first] = fields;
  if (!first) return undefined;
  const [draft, isAlone] = [drafts.of(first), fields.length === 1];
  const isAsked = isAlone && Boolean(said.at(-1)?.includes(first.label));
  if (isAlone && draft.problem && said.includes(draft.problem)) Object.assign(draft, { values: [], problem: undefined });
  if (isAlone && !draft.values.length && !draft.problem) {
    if (isAsked && first.type === "text") return undefined;
    if (first.type === "options" && !first.multiple) {
      const buttons = first.options.map((text) => button(text, () => send({ text }, first.sensitive ? HIDDEN : text), "chip"));
      return group(first.label, buttons, isAsked ? "asked" : "");
    }
  }
  const all = fields.map((field) => control(field, drafts.of(field)));
  const made = card(all, word("send"), () => sendText(all, send));
  made.classList.toggle("asked", isAsked);
  return made;
}

/**
 * @param {import("./form.js").Control[]} all
 * @param {Send} send
 */
function sendText(all, send) {
  const { text, shown } = takeAnswers(all);
  send({ text }, shown);
}

/**
 * @param {Choice} entry An input or a menu.
 * @param {boolean} sensitive
 * @returns {Field}
 */
function fieldOf(entry, sensitive) {
  const kind = textAt(entry.source, "inputType") ?? "text";
  const options = optionsOf(entry);
  return {
    // No field of the flow has such a name.
    name: `#${entry.id} ${entry.card ?? ""}`,
    label: entry.label,
    type: entry.type === "select" ? "options" : kind.replace(/^tel$/, "phone"),
    options: options.map((it) => it.label),
    values: options.map((it) => it.value),
    multiple: false,
    sensitive: sensitive || kind === "password",
    placeholder: textAt(entry.source, "placeholder"),
    required: textAt(entry.source, "required") === "true",
  };
}
