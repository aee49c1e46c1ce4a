// The public chat. Its transcript holds only the inputs that the server says it took.

import { button, byId, element, fill } from "./dom.js";
import { chosenFlow, flowAddress, flowTitle } from "./flows.js";
import { HIDDEN } from "./form.js";
import { ownTitle } from "./frame.js";
import { keep, kept } from "./kept.js";
import { Pane, flowLines } from "./pane.js";
import { Problem, request } from "./request.js";
import { speak, word } from "./words.js";

/**
 * @typedef {import("./kept.js").Chat} Chat
 * @typedef {import("./kept.js").Line} Line
 * @typedef {{flows: string[], obstacles: Record<string, string>, contact: string | null}} Site
 * @typedef {{input: import("./form.js").Input, shown: string, key: string}} Sent
 *
 * @typedef {object} News
 * @property {{revision: number, say: string[], rich: import("./rich.js").Rich[]}[]} turns
 * @property {import("./buttons.js").Prompt} [prompt]
 * @property {{masked: string | null}} [secret] Set if the input held one.
 * @property {boolean} [unscreened] The input was taken at an earlier try, and whether it held one is not known.
 *
 * @typedef {Omit<Chat, "lines"> & News} View
 */

/** The problems that have words of their own. */
const PROBLEMS = ["unreachable", "no_answer", "rate_limited", "limit_exceeded"];
/** After any other problem, the input may have been taken. */
const REFUSALS = ["unknown_session", "rate_limited", "limit_exceeded"];
/** The server answers within 5 s, even while a tool is slow. */
const PATIENCE_MS = 12_000;
/** Longer than the pause within a double tap. */
const READING_MS = 500;
/** Together they outlast a slow tool and the minute for which the server keeps an ending. */
const [WATCH_PAUSE_MS, WATCH_TRIES] = [5000, 24];

const pane = new Pane(byId("pane", HTMLElement), send, READING_MS);
const restartButton = byId("restart", HTMLButtonElement);
const changeButton = byId("change", HTMLButtonElement);
const confirmation = byId("confirmation", HTMLDialogElement);
let flow = "";
/** @type {string | null} */
let contact = null;
/** @type {Chat | undefined} */
let chat;
/**
 * The inputs sent for the turn that is shown. No answer has come, so any one of them may have been taken.
 * @type {Sent[]}
 */
let unanswered = [];
let underWay = { done: Promise.resolve(), stop: new AbortController() };

restartButton.onclick = () => {
  // The user's own lines are missing if another tab or a lost answer has moved the chat on.
  const hasBegun = pane.hasDrafts || unanswered.length > 0 || chat?.lines.some((it) => it.kind !== "flow");
  return hasBegun ? confirmation.showModal() : restart();
};
byId("keep", HTMLButtonElement).onclick = () => confirmation.close();
byId("erase", HTMLButtonElement).onclick = restart;
changeButton.onclick = () => location.assign(flowAddress(""));
// A phone may discard a hidden tab with no further event.
document.onvisibilitychange = () => document.hidden && keepUnsent();
window.onpagehide = keepUnsent;
// Back may revive this page as it was left, though the chat has since gone on in another.
window.onpageshow = ({ persisted }) => {
  if (!persisted) return;
  chat = undefined;
  location.reload();
};
attempt(open);

function keepUnsent() {
  if (chat && !isOver(chat)) keep(flow, { ...chat, unsent: pane.unsent });
}

async function open() {
  const site = /** @type {Site} */ (await ask("chat/flows"));
  flow = chosenFlow(site.flows) ?? "";
  contact = site.contact;
  document.title = byId("title", HTMLElement).textContent = ownTitle ?? (flowTitle(flow) || word("title"));
  if (!flow) return offer(site);
  changeButton.hidden = site.flows.length === 1 || parent !== window;
  restartButton.hidden = false;
  warn(site);
  if (!chat) {
    chat = kept(flow);
    pane.unsent = chat?.unsent ?? [];
  }
  if (!chat) return start();
  show(chat);
  if (!isOver(chat)) await catchUp(chat);
}

/** @param {Site} site */
function offer({ flows, obstacles }) {
  const entries = flows.map((name) => {
    if (!Object.hasOwn(obstacles, name)) return element("a", { href: flowAddress(name) }, flowTitle(name));
    return element("p", {}, flowTitle(name), element("small", {}, word(obstacles[name] ?? "")));
  });
  fill(byId("flows", HTMLElement), ...entries);
  byId("chooser", HTMLElement).hidden = false;
  byId("pane", HTMLElement).hidden = true;
}

/**
 * A link, or a server with one flow, leads past the menu. The chat still begins, so that an author can try what does work.
 * @param {Site} site
 */
function warn({ obstacles }) {
  if (!Object.hasOwn(obstacles, flow)) return;
  const [notice, key] = [byId("obstacle", HTMLElement), obstacles[flow] ?? ""];
  notice.dataset["word"] = key;
  Object.assign(notice, { textContent: word(key), hidden: false });
}

async function start() {
  const time_zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const first = /** @type {View} */ (await ask("chat/sessions", { flow, time_zone }));
  await follow(first, []);
}

/** It does not wait for a request that hangs. */
async function restart() {
  confirmation.close();
  underWay.stop.abort();
  await underWay.done;
  attempt(async () => {
    // Hanging up erases the old session. If that fails, it expires all the same.
    if (chat && !isOver(chat)) ask(`chat/sessions/${chat.id}/inputs`, { input: { hangup: true } }).catch(() => {});
    chat = undefined;
    keep(flow, undefined);
    pane.forgetDrafts();
    pane.show([]);
    pane.close();
    await start();
  });
}

/** @type {import("./form.js").Send} */
function send(input, shown) {
  const before = chat;
  if (!before) return;
  // The controls are still those of a turn that has been answered.
  if (before.status !== "waiting") {
    pane.takeBack();
    return attempt(open);
  }
  attempt(async () => {
    const again = unanswered.find((it) => JSON.stringify(it.input) === JSON.stringify(input));
    const sent = again ?? { input, shown, key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
    const earlier = unanswered;
    unanswered = [sent, ...earlier.filter((it) => it !== sent)];
    keep(flow, (chat = { ...before, hasUnanswered: true }));
    pane.show([...linesOf(before), { kind: "user", text: shown }]);
    const { taken, view } = await deliver(before).catch((error) => {
      pane.show(linesOf(before));
      pane.takeBack();
      const problem = Problem.from(error);
      if (REFUSALS.includes(problem.code)) {
        unanswered = earlier;
        keep(flow, (chat = before));
      }
      throw problem.code === "unreachable" ? new Problem("no_answer", problem.message) : problem;
    });
    // An ending does not always say which input led to it.
    const isUnused = taken !== sent && !(again && !taken && isOver(view));
    const lines = [...before.lines, ...(taken ? [userLine(taken, view)] : []), ...(isUnused ? [note("not_used")] : [])];
    await follow(view, lines, before.revision + (taken ? 1 : 0));
  });
}

/**
 * Sends the latest input for the turn that `chat` stands at. If that turn has had its answer, the earlier tries are
 * sent again to learn which it was: none can be taken anew.
 * @param {Chat} chat
 * @returns {Promise<{taken?: Sent, view: View}>}
 */
async function deliver({ id, revision }) {
  for (const taken of unanswered) {
    try {
      return { taken, view: await ask(`chat/sessions/${id}/inputs`, { revision, key: taken.key, input: taken.input }) };
    } catch (error) {
      if (Problem.from(error).code !== "wrong_revision") throw error;
    }
  }
  return { view: await ask(`chat/sessions/${id}`) };
}

/**
 * The server soon forgets an ending, so the page looks for one unasked. It only looks: an input that never arrived is the
 * user's to send again, and a new question would come under a finger that is aimed at the old one.
 * @param {Chat} chat
 */
async function watchForEnding(chat) {
  const failed = underWay;
  for (let tries = 0; tries < WATCH_TRIES; tries++) {
    await new Promise((resolve) => setTimeout(resolve, WATCH_PAUSE_MS));
    if (underWay !== failed) return;
    /** @type {View | Problem} */
    const latest = await ask(`chat/sessions/${chat.id}`).catch(Problem.from);
    if (underWay !== failed) return;
    if (latest instanceof Problem) {
      if (latest.code === "unknown_session") return attempt(() => Promise.reject(latest));
    } else if (isOver(latest)) {
      return attempt(async () => {
        const { taken, view } = await deliver(chat).catch(() => ({ taken: undefined, view: latest }));
        await follow(view, [...chat.lines, ...(taken ? [userLine(taken, view)] : [])], chat.revision + (taken ? 1 : 0));
      });
    }
  }
}

/**
 * @param {Sent} sent
 * @param {View} view
 * @returns {Line}
 */
function userLine({ shown }, { secret, unscreened }) {
  if (secret && !shown.includes(HIDDEN)) return { kind: "user", text: secret.masked ?? HIDDEN };
  // Beside its hidden entries, a form may hold a secret that nobody asked for.
  return { kind: "user", text: shown, isUnscreened: Boolean(secret || unscreened) };
}

/** @param {Chat} chat */
async function catchUp({ id, lines, revision }) {
  await follow(await ask(`chat/sessions/${id}`), lines, revision);
}

/**
 * Shows `view` after `earlier`, and waits for the rest of it while the server calls a tool.
 * @param {View} view
 * @param {Line[]} earlier
 * @param {number} [expected] The revision that `earlier` leads up to.
 */
async function follow({ id, revision, status, language, turns, prompt }, earlier, expected = 1) {
  speak(language);
  const lines = earlier.filter((line) => turns.every((turn) => turn.revision !== line.revision));
  if (turns.every((turn) => turn.revision > expected)) lines.push(note("gap"));
  for (const turn of turns) {
    lines.push(...flowLines(turn.say, turn.rich).map((line) => ({ ...line, revision: turn.revision })));
  }
  const isSameTurn = chat?.id === id && chat.revision === revision;
  if (!isSameTurn) unanswered = [];
  chat = { id, revision, status, language, lines, hasUnanswered: isSameTurn && chat?.hasUnanswered };
  keep(flow, chat);
  show(chat);
  if (prompt) pane.ask(prompt);
  else if (!isOver(chat)) await catchUp(chat);
}

/** @param {Chat} chat */
function show(chat) {
  speak(chat.language);
  pane.relabel();
  for (const node of document.querySelectorAll("[data-word]")) node.textContent = word(node.getAttribute("data-word") ?? "");
  pane.show(linesOf(chat));
  if (isOver(chat)) pane.close(element("div", { className: "row centred" }, button(word("new_chat"), restart, "chip")));
}

/**
 * @param {Chat} chat
 * @returns {Line[]}
 */
function linesOf(chat) {
  if (isOver(chat)) return [...chat.lines, { kind: "note", text: ending(chat) }];
  // The prompt shows its own turn's lists and links, with their buttons.
  return chat.lines.filter((line) => !(line.rich && chat.status === "waiting" && line.revision === chat.revision));
}

/**
 * What has really happened, and what to do next.
 * @param {Chat} chat
 */
function ending({ status, lines }) {
  const next = contact ?? word("contact_us");
  if (status === "escalated") return lines.some((it) => it.text === word("no_person")) ? next : `${word("no_person")} ${next}`;
  if (status === "handed_off" || status === "failed" || status === "in_doubt") return `${word(status)} ${next}`;
  return word(status === "expired" ? status : "ended");
}

/** @param {{status: string}} chat */
function isOver({ status }) {
  return status !== "waiting" && status !== "tool";
}

/**
 * Whether the chat may have ended, with a booking made, and the page not know.
 * @param {Chat} chat
 */
function isInDoubt({ status, hasUnanswered }) {
  return status === "tool" || (status === "waiting" && Boolean(hasUnanswered));
}

/**
 * @param {string} key
 * @returns {Line}
 */
function note(key) {
  return { kind: "note", text: word(key) };
}

/**
 * @template Answer
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<Answer>}
 */
async function ask(path, body) {
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), PATIENCE_MS);
  try {
    return await request(path, body, AbortSignal.any([late.signal, underWay.stop.signal]));
  } finally {
    clearTimeout(timer);
  }
}

/** @param {() => Promise<void>} work */
function attempt(work) {
  if (pane.isBusy) return;
  underWay = { ...underWay, stop: new AbortController() };
  underWay.done = pane.busyWith(work).catch((error) => {
    const { code } = Problem.from(error);
    if (chat && code === "unknown_session") return show((chat = { ...chat, status: isInDoubt(chat) ? "in_doubt" : "expired" }));
    if (chat && isInDoubt(chat)) watchForEnding(chat);
    const resume = !(pane.isOpen && chat?.status === "waiting") && button(word("try_again"), () => attempt(open));
    pane.complain(word(PROBLEMS.includes(code) ? code : "not_sent"), resume);
  });
}
