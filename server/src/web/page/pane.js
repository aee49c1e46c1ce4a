// The chat itself: the transcript, the ways to answer its last turn, and the message box.

import { controls } from "./buttons.js";
import { element, fill, onSubmit } from "./dom.js";
import { Drafts } from "./drafts.js";
import { HIDDEN } from "./form.js";
import { content } from "./rich.js";
import { word } from "./words.js";

/**
 * @typedef {object} Line
 * @property {"flow" | "user" | "note" | "tool" | "why"} kind
 * @property {string} text
 * @property {import("./rich.js").Rich} [rich] The lists and links of the message before.
 */

const MAX_MESSAGE_LENGTH = 10_000;

/** @type {Partial<Record<Line["kind"], string>>} */
const SPEAKERS = { flow: "flow_speaks", user: "user_speaks" };

export class Pane {
  #log = element("div", { className: "log", role: "log" });
  #offer = element("div", { className: "offer" });
  #error = element("p", { className: "error", role: "alert" });
  #scroller = element("div", { className: "scroller", tabIndex: 0 }, this.#log, this.#offer);
  #box = element("input", { autocomplete: "off", dir: "auto", enterKeyHint: "send" });
  #submit = element("button", { className: "primary" });
  /** @type {Line[]} */
  #lines = [];
  #wantsFocus = matchMedia("(pointer: fine)").matches;
  #drafts = new Drafts();
  /** Set while the turn is too new to have been read. */
  #unread = 0;
  /** What was in the message box when the turn appeared. */
  #typedAhead = "";
  /** The message that was last sent, if it was typed in the box. */
  #typed = "";
  #putBack = "";
  #readingMs;
  #root;
  #send;

  /**
   * @param {HTMLElement} root
   * @param {import("./form.js").Send} send
   * @param {number} [readingMs] For this long after a turn appears, a press is taken to be meant for the one before.
   */
  constructor(root, send, readingMs = 0) {
    this.#readingMs = readingMs;
    this.#root = root;
    this.#send = send;
    this.relabel();
    this.#box.maxLength = MAX_MESSAGE_LENGTH;
    this.#box.onpaste = (event) => this.#paste(event);
    this.#offer.addEventListener("click", (event) => this.#holdBack(event), { capture: true });
    // A key that is held down must not answer one question after another.
    root.onkeydown = (event) => void (event.repeat && event.key === "Enter" && event.preventDefault());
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

  get isOpen() {
    return !this.#box.disabled;
  }

  get hasDrafts() {
    return !this.#drafts.isEmpty || this.#box.value !== "";
  }

  /** The entries that may outlast a reload. */
  get unsent() {
    return this.#drafts.unsent;
  }

  /** @param {import("./drafts.js").Unsent} unsent */
  set unsent(unsent) {
    this.#drafts = new Drafts(unsent);
  }

  forgetDrafts() {
    this.#drafts = new Drafts();
    this.#box.value = this.#typed = "";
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
    const differs = this.#lines.findIndex((it, index) => looks(it) !== looks(lines[index]));
    const kept = differs < 0 ? this.#lines.length : differs;
    [...this.#log.children].slice(kept).forEach((stale) => stale.remove());
    this.#log.append(...lines.slice(kept).map(bubble));
    this.#lines = [...lines];
    this.#scroller.scrollTop = this.#scroller.scrollHeight;
  }

  /**
   * Offers the turn's form and buttons, and opens the message box.
   * @param {import("./buttons.js").Prompt} prompt
   * @param {HTMLElement[]} extras
   */
  ask(prompt, ...extras) {
    const latest = this.#lines.slice(this.#lines.findLastIndex((line) => line.kind === "user") + 1);
    const said = latest.flatMap((line) => (line.kind === "flow" && line.text ? line.text : []));
    this.#forgetSent();
    this.#enable(true, prompt.sensitive);
    this.#present([...controls(prompt, said, this.#drafts, this.#send), ...extras]);
  }

  /**
   * Closes the message box, and offers only these.
   * @param {HTMLElement[]} offered
   */
  close(...offered) {
    this.#forgetSent();
    this.#enable(false, false);
    this.#present(offered);
  }

  /** @param {import("./dom.js").Child[]} children */
  complain(...children) {
    fill(this.#error, ...children);
  }

  /** The last input got no answer, so a typed message goes back in the box and a form's entries count as unsent. */
  takeBack() {
    if (!this.#box.value) this.#box.value = this.#putBack = this.#typed;
    this.#typed = "";
    this.#drafts.takeBack();
  }

  /** A message that was put back must not stay in the box once its question has gone. */
  #forgetSent() {
    if (this.#box.value === this.#putBack) this.#box.value = "";
    this.#typed = this.#putBack = "";
  }

  /**
   * A box of one line would run the lines of a pasted address, or of a form's answers, into one another.
   * @param {ClipboardEvent} event
   */
  #paste(event) {
    const lines = event.clipboardData?.getData("text").split(/,?[\r\n]+/).map((line) => line.trim()).filter(Boolean) ?? [];
    if (lines.length < 2) return;
    event.preventDefault();
    this.#box.setRangeText(lines.join(", "), this.#box.selectionStart ?? 0, this.#box.selectionEnd ?? 0, "end");
  }

  #sendTyped() {
    const text = this.#box.value.trim();
    if (!text || this.isBusy || (this.#unread && text === this.#typedAhead)) return;
    this.#box.value = "";
    this.#typed = text;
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

  /**
   * Enter in a form counts as a press of its button.
   * @param {MouseEvent} event
   */
  #holdBack(event) {
    if (!(event.target instanceof Element && event.target.closest("button")) || !(this.#unread || this.isBusy)) return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** The second tap or Enter of a pair would land on the next question's controls, which take the place of the last. */
  #allowReading() {
    if (!this.#readingMs) return;
    const buttons = this.#offer.querySelectorAll("button");
    for (const button of buttons) button.ariaDisabled = "true";
    this.#typedAhead = this.#box.value.trim();
    clearTimeout(this.#unread);
    this.#unread = setTimeout(() => {
      for (const button of buttons) button.ariaDisabled = null;
      this.#unread = 0;
    }, this.#readingMs);
  }

  /** @param {import("./dom.js").Child[]} offered */
  #present(offered) {
    const wasInOffer = this.#offer.contains(document.activeElement);
    fill(this.#offer, ...offered);
    this.#allowReading();
    // Whoever answers with the controls goes on with the controls, and whoever types goes on typing.
    const first = this.#offer.querySelector("[aria-invalid]") ?? this.#offer.querySelector("input, textarea, button, a");
    const next = first instanceof HTMLElement && (wasInOffer || this.#box.disabled) ? first : this.#box;
    if (this.#wantsFocus) next.focus({ preventScroll: true });
    // A long form must not push its own question out of view.
    const question = this.#log.lastElementChild;
    const top = question instanceof HTMLElement ? question.offsetTop - 16 : 0;
    this.#scroller.scrollTop = Math.min(top, this.#scroller.scrollHeight);
  }
}

/**
 * A turn's messages. Lists and links have a line of their own, so that a screen reader does not read their message again
 * when they join the transcript.
 * @param {string[]} say
 * @param {import("./rich.js").Rich[]} [rich]
 * @returns {Line[]}
 */
export function flowLines(say, rich = []) {
  return (say.length ? say : [""]).flatMap((text, at) => {
    const readable = rich.filter((it) => it.say === at && content(it).length > 0);
    const parts = [...(text ? [{ text }] : []), ...readable.map((it) => ({ text: "", rich: it }))];
    return parts.map((part) => ({ kind: "flow", ...part }));
  });
}

/** @param {Line} line */
function bubble({ kind, text, rich }) {
  const speaker = SPEAKERS[kind] && element("span", { className: "unseen" }, word(SPEAKERS[kind]));
  return element("div", { className: kind }, speaker, text && element("p", { dir: "auto" }, text), ...(rich ? content(rich) : []));
}

/** @param {Line} [line] */
function looks(line) {
  return JSON.stringify([line?.kind, line?.text, line?.rich]);
}
