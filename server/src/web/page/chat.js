// The public chat. It keeps the session's id for as long as the tab is open, and nothing that the user says.

import { button, byId, element, fill } from "./dom.js";
import { chosenFlow, flowAddress, flowTitle } from "./flows.js";
import { HIDDEN } from "./form.js";
import { Pane } from "./pane.js";
import { Problem, request } from "./request.js";
import { speak, word } from "./words.js";

/**
 * @typedef {object} View
 * @property {string} id
 * @property {number} revision
 * @property {string} status
 * @property {{revision: number, say: string[]}[]} turns
 * @property {import("./pane.js").Prompt} [prompt]
 * @property {{locale: string, words: Record<string, string>}} [language] Set if the flow has changed it.
 * @property {{masked: string | null}} [secret] Set if the input held one.
 */

/** The endings and the problems that have words of their own. */
const ENDINGS = ["escalated", "handed_off", "failed"];
const PROBLEMS = ["unreachable", "rate_limited", "limit_exceeded"];

const pane = new Pane(byId("pane", HTMLElement), send);
const restartButton = byId("restart", HTMLButtonElement);
const changeButton = byId("change", HTMLButtonElement);
let flow = "";
/** @type {View | undefined} */
let view;
/** @type {(import("./pane.js").Line & {revision?: number})[]} */
let lines = [];

restartButton.onclick = restart;
changeButton.onclick = () => location.assign(location.pathname);
attempt(open);

async function open() {
  const { flows } = /** @type {{flows: string[]}} */ (await request("chat/flows"));
  flow = chosenFlow(flows) ?? "";
  if (!flow) return offer(flows);
  document.title = byId("title", HTMLElement).textContent = flowTitle(flow);
  changeButton.hidden = flows.length === 1;
  restartButton.hidden = false;
  const id = withStorage((storage, key) => storage.getItem(key));
  try {
    await (id ? catchUp(id) : start());
  } catch (error) {
    if (Problem.from(error).code !== "unknown_session") throw error;
    await start();
  }
}

/** @param {string[]} flows */
function offer(flows) {
  fill(byId("flows", HTMLElement), ...flows.map((name) => element("a", { href: flowAddress(name) }, flowTitle(name))));
  byId("chooser", HTMLElement).hidden = false;
  byId("pane", HTMLElement).hidden = true;
}

async function start() {
  const first = /** @type {View} */ (await request("chat/sessions", { flow }));
  withStorage((storage, key) => storage.setItem(key, first.id));
  lines = [];
  await follow(first);
}

function restart() {
  attempt(async () => {
    // Hanging up erases the old session. If that fails, it expires all the same.
    if (view) await request(`chat/sessions/${view.id}/inputs`, { input: { hangup: true } }).catch(() => {});
    await start();
  });
}

/** @type {import("./form.js").Send} */
function send(input, shown) {
  if (!view) return;
  const { id, revision } = view;
  attempt(async () => {
    lines.push({ kind: "user", text: shown });
    pane.show(lines);
    try {
      const next = /** @type {View} */ (await request(`chat/sessions/${id}/inputs`, { revision, input }));
      if (next.secret && !shown.includes(HIDDEN)) lines.splice(-1, 1, { kind: "user", text: next.secret.masked ?? HIDDEN });
      await follow(next);
    } catch (error) {
      // The revision keeps a second try from being taken twice, if it was only the answer that was lost.
      if (Problem.from(error).code === "wrong_revision") return catchUp(id);
      if (view?.revision === revision) {
        lines.pop();
        pane.show(lines);
        if ("text" in input && input.text === shown) pane.restore(shown);
      }
      throw error;
    }
  });
}

/** @param {string} id */
async function catchUp(id) {
  await follow(await request(`chat/sessions/${id}`));
}

/**
 * Shows `next`, and waits for the rest of it while the server calls a tool.
 * @param {View} next
 */
async function follow(next) {
  view = next;
  speak(next.language);
  pane.relabel();
  restartButton.textContent = word("start_again");
  changeButton.textContent = word("topics");
  for (const { revision, say } of next.turns) {
    lines = lines.filter((line) => line.revision !== revision);
    for (const text of say) lines.push({ kind: "flow", text, revision });
  }
  const isOver = next.status !== "waiting" && next.status !== "tool";
  const ending = word(ENDINGS.includes(next.status) ? next.status : "ended");
  pane.show(isOver ? [...lines, { kind: "note", text: ending }] : lines);
  if (isOver) pane.close(element("div", { className: "row centred" }, button(word("new_chat"), restart, "chip")));
  else if (next.prompt) pane.ask(next.prompt);
  else await catchUp(next.id);
}

/** @param {() => Promise<void>} work */
function attempt(work) {
  if (pane.isBusy) return;
  pane.busyWith(work).catch((error) => {
    const { code } = Problem.from(error);
    if (code === "unknown_session") return pane.complain(word("expired"), button(word("new_chat"), restart));
    const resume = view?.status !== "waiting" && button(word("try_again"), () => attempt(open));
    pane.complain(word(PROBLEMS.includes(code) ? code : "not_sent"), resume);
  });
}

/**
 * A browser may forbid storage. The chat then works, but a reload begins another.
 * @template Result
 * @param {(storage: Storage, key: string) => Result} use
 */
function withStorage(use) {
  try {
    return use(sessionStorage, `gatherflow:${flow}`);
  } catch {
    return undefined;
  }
}
