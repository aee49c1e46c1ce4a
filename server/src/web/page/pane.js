// The chat itself: the transcript, the ways to answer its last turn, and the message box.

import { buttons } from "./buttons.js";
import { button, element, fill, onSubmit } from "./dom.js";
import { HIDDEN, form } from "./form.js";
import { word } from "./words.js";

/**
 * @typedef {{kind: "flow" | "user" | "note" | "tool", text: string}} Line
 *
 * @typedef {object} Prompt
 * @property {import("./form.js").Field[]} fields
 * @property {import("./buttons.js").Rich[]} rich
 * @property {boolean} sensitive
 * @property {boolean} confirming Whether the turn reads a value back, and waits for a yes or no.
 */

const MAX_MESSAGE_LENGTH = 10_000;

/** @type {Partial<Record<Line["kind"], string>>} */
const SPEAKERS = { flow: "flow_speaks", user: "user_speaks" };

export class Pane {
  #log = element("div", { className: "log", role: "log" });
  #offer = element("div", { className: "offer" });
  #error = element("p", { className: "error", role: "alert" });
  #scroller = element("div", { className: "scroller", tabIndex: -1 }, this.#log, this.#offer);
  #box = element("input", { autocomplete: "off", dir: "auto", enterKeyHint: "send" });
  #submit = element("button", { className: "primary" });
  /** @type {Line[]} */
  #lines = [];
  #wantsFocus = matchMedia("(pointer: fine)").matches;
  #root;
  #send;

  /**
   * @param {HTMLElement} root
   * @param {import("./form.js").Send} send
   */
  constructor(root, send) {
    this.#root = root;
    this.#send = send;
    this.relabel();
    this.#box.maxLength = MAX_MESSAGE_LENGTH;
    const composer = onSubmit(element("form", { className: "composer" }, this.#box, this.#submit), () => this.#sendTyped());
    fill(root, this.#scroller, this.#error, composer);
    this.#enable(false, false);
  }

  /** Puts the pane's own words in the page's present language. */
  relabel() {
    this.#log.ariaLabel = word("conversation");
    this.#log.dataset["waiting"] = word("waiting");
    this.#box.ariaLabel = word("message");
    this.#submit.textContent = word("send");
  }

  get isBusy() {
    return this.#root.classList.contains("busy");
  }

  /**
   * Runs `work`. Meanwhile the user can type, but not send.
   * @param {() => Promise<void>} work
   */
  async busyWith(work) {
    this.#wantsFocus ||= this.#root.contains(document.activeElement);
    this.#root.classList.add("busy");
    this.complain();
    try {
      await work();
    } finally {
      this.#root.classList.remove("busy");
      this.#wantsFocus = false;
    }
  }

  /**
   * Lines that are already shown stay, so that a screen reader reads only the new ones.
   * @param {Line[]} lines
   */
  show(lines) {
    const differs = this.#lines.findIndex((it, index) => it.kind !== lines[index]?.kind || it.text !== lines[index].text);
    const kept = differs < 0 ? this.#lines.length : differs;
    [...this.#log.children].slice(kept).forEach((stale) => stale.remove());
    this.#log.append(...lines.slice(kept).map(bubble));
    this.#lines = [...lines];
    this.#scroller.scrollTop = this.#scroller.scrollHeight;
  }

  /**
   * Offers the turn's form and buttons, and opens the message box.
   * @param {Prompt} prompt
   * @param {HTMLElement[]} extras
   */
  ask({ fields, rich, sensitive, confirming }, ...extras) {
    const said = this.#lines.findLast((line) => line.kind === "flow")?.text ?? "";
    const pressable = rich.flatMap((it) => buttons(it, sensitive, this.#send));
    this.#enable(true, sensitive);
    this.#present([form(fields, said, this.#send), ...pressable, confirming && this.#yesOrNo(), ...extras]);
  }

  /**
   * Closes the message box, and offers only these.
   * @param {HTMLElement[]} controls
   */
  close(...controls) {
    this.#enable(false, false);
    this.#present(controls);
  }

  /** @param {import("./dom.js").Child[]} children */
  complain(...children) {
    fill(this.#error, ...children);
  }

  /**
   * Puts back a message that was not taken.
   * @param {string} text
   */
  restore(text) {
    this.#box.value ||= text;
  }

  #yesOrNo() {
    const answers = [word("yes"), word("no")].map((text) => button(text, () => this.#send({ text }, text), "chip"));
    return element("div", { className: "row" }, ...answers);
  }

  #sendTyped() {
    const text = this.#box.value.trim();
    if (!text || this.isBusy) return;
    this.#box.value = "";
    this.#send({ text }, this.#box.type === "password" ? HIDDEN : text);
  }

  /**
   * @param {boolean} isOpen
   * @param {boolean} sensitive
   */
  #enable(isOpen, sensitive) {
    // What was typed in hiding must not come into view.
    if (this.#box.type === "password" && !sensitive) this.#box.value = "";
    this.#box.type = sensitive ? "password" : "text";
    this.#box.placeholder = !isOpen ? "" : sensitive ? word("type_secret") : word("type_message");
    this.#box.disabled = this.#submit.disabled = !isOpen;
  }

  /** @param {import("./dom.js").Child[]} controls */
  #present(controls) {
    const wasInOffer = this.#offer.contains(document.activeElement);
    fill(this.#offer, ...controls);
    // Whoever answers with the controls goes on with the controls, and whoever types goes on typing.
    const first = this.#offer.querySelector("input, textarea, button, a");
    const next = first instanceof HTMLElement && (wasInOffer || this.#box.disabled) ? first : this.#box;
    if (this.#wantsFocus) next.focus({ preventScroll: true });
    // A long form must not push its own question out of view.
    const question = this.#log.lastElementChild;
    const top = question instanceof HTMLElement ? question.offsetTop - 16 : 0;
    this.#scroller.scrollTop = Math.min(top, this.#scroller.scrollHeight);
  }
}

/** @param {Line} line */
function bubble({ kind, text }) {
  const speaker = SPEAKERS[kind] && element("span", { className: "unseen" }, word(SPEAKERS[kind]));
  return element("div", { className: kind }, speaker, element("p", { dir: "auto" }, text));
}
