// The author's page. It holds the conversation's inputs, and has the server play them after every change.

import { errorList } from "./diagnostics.js";
import { byId, element, fill, onSubmit } from "./dom.js";
import { chosenFlow, flowAddress } from "./flows.js";
import { Graph } from "./graph.js";
import { heldCard } from "./held.js";
import { inspector } from "./inspector.js";
import { Pane } from "./pane.js";
import { keypad, recogniser, transferCard } from "./phone.js";
import { Problem, request } from "./request.js";
import { seal, unseal } from "./sealed.js";
import { startOf } from "./settings.js";
import { toolCard } from "./tool.js";
import { transcript } from "./transcript.js";

/**
 * @typedef {import("./transcript.js").Entry} Entry
 * @typedef {import("./transcript.js").Play} Play
 *
 * @typedef {object} Files
 * @property {{name: string, version: string, diagnostics: import("./diagnostics.js").Diagnostic[]}[]} flows
 * @property {import("./diagnostics.js").Broken[]} errors
 * @property {number[]} key
 *
 * @typedef {object} Conversation It changes only once the server has played it, and the controls always show it.
 * @property {string} flow
 * @property {boolean} isVoice
 * @property {string} settings
 * @property {Entry[]} entries Those that were played.
 * @property {Entry[]} held Those after them, which an edit has cut off.
 */

const WATCH_MS = 500;
const PATIENCE_MS = 30_000;
/** A tool that takes longer than this no longer keeps the page busy. */
const QUICK_CALL_MS = 1000;
/** After this many calls in a row, the author makes the next, so that a loop does not hammer a real service. */
const MAX_CALLS_IN_A_ROW = 20;

const pane = new Pane(byId("pane", HTMLElement), send);
const graph = new Graph();
const flowMenu = byId("flow", HTMLSelectElement);
const [chatMode, voiceMode] = [byId("chat", HTMLInputElement), byId("voice", HTMLInputElement)];
const settingsBox = byId("start", HTMLTextAreaElement);
const backButton = byId("back", HTMLButtonElement);
const saving = byId("saving", HTMLDialogElement);
/** @type {Files} */
let files = { flows: [], errors: [], key: [] };
/** @type {Conversation} */
let current = { flow: "", isVoice: false, settings: "", entries: [], held: [] };
/** @type {Play | undefined} */
let play;
/** Why the first held entry was not played. */
let heldBecause = "";
/** The flow's version when a play was last tried. */
let triedVersion = "";
/** @type {AbortController | undefined} For the tool call that is under way. */
let calling;
let queue = Promise.resolve();

flowMenu.onchange = () => restart({ flow: flowMenu.value });
voiceMode.onchange = chatMode.onchange = () => restart({ isVoice: voiceMode.checked });
byId("restart", HTMLButtonElement).onclick = () => restart();
onSubmit(byId("settings", HTMLFormElement), () => restart());
backButton.onclick = () => act(() => replay({ ...current, entries: current.entries.slice(0, Math.max(1, current.entries.length - 1)) }));
byId("save", HTMLButtonElement).onclick = () => saving.showModal();
byId("cancel", HTMLButtonElement).onclick = () => saving.close();
onSubmit(byId("fixture", HTMLFormElement), save);
watch();

async function watch() {
  /** @type {Files} */
  const next = await ask("dev/flows").catch((error) => {
    return { ...files, errors: [{ flow: null, diagnostics: [{ severity: "error", message: Problem.from(error).message }] }] };
  });
  if (JSON.stringify(next) !== JSON.stringify(files)) {
    files = next;
    attempt(followFiles);
  }
  setTimeout(watch, WATCH_MS);
}

async function followFiles() {
  const names = files.flows.map((flow) => flow.name);
  const first = chosenFlow(names) ?? names[0];
  if (!first) return;
  if (!current.flow) {
    /** @type {Conversation | undefined} */
    const kept = await unseal(files.key);
    current = kept?.flow === first ? kept : { ...current, flow: first };
    settingsBox.value = current.settings;
  }
  if (!names.includes(current.flow)) {
    if (current.entries.length + current.held.length < 2) return begin({ flow: first });
    // A switch of branch may take the file away for a moment.
    throw new Problem("page", `The files of ${current.flow} are gone. Put them back to go on, or choose another flow.`);
  }
  if (!current.entries.length) return begin({});
  if (flowNamed(current.flow)?.version !== triedVersion) await replay(withHeld(current.entries));
}

/** @param {string} name */
function flowNamed(name) {
  return files.flows.find((flow) => flow.name === name);
}

/** @param {Partial<Conversation>} [changes] */
function restart(changes = {}) {
  act(() => begin(changes));
}

/** @param {Partial<Conversation>} changes */
async function begin(changes) {
  const next = { ...current, ...changes, settings: settingsBox.value, held: [] };
  try {
    const start = startOf(next.settings, next.isVoice);
    pane.forgetDrafts();
    await replay({ ...next, entries: [{ request: { start }, shown: "start" }] });
  } catch (error) {
    const { code, message } = Problem.from(error);
    if (!next.settings.trim() || code === "unreachable") throw error;
    byId("settings-fold", HTMLDetailsElement).open = true;
    throw new Problem(code, `Not started. Check the start settings: ${message}`);
  }
  await callBoundTools();
}

/**
 * @param {object} input
 * @param {string} shown
 */
function send(input, shown) {
  if (pane.isBusy) return;
  act(async () => {
    try {
      await take({ request: input, shown });
    } catch (error) {
      pane.takeBack();
      throw error;
    }
  });
}

/**
 * Plays a new input, and whatever can follow it with no help from the author.
 * @param {Entry} entry
 * @param {Entry[]} [held]
 * @param {number} [calls] How many tools have been called in a row.
 */
async function take(entry, held = current.held, calls = 0) {
  const entries = [...current.entries, { ...entry, answers: play?.awaits }];
  await replay(withHeld(entries, held), entries.length);
  await callBoundTools(calls);
}

/**
 * The conversation with `entries`, and the held ones to be tried after them.
 * @param {Entry[]} entries
 */
function withHeld(entries, held = current.held) {
  return { ...current, entries: [...entries, ...held], held: [] };
}

/** Only a new input leads here. A step back, an edit or a reload never calls a tool again by itself. */
async function callBoundTools(calls = 0) {
  if (!play?.bound || calls >= MAX_CALLS_IN_A_ROW) return;
  const own = (calling = new AbortController());
  /** @type {Promise<object>} */
  const outcome = request("dev/call", script(current), own.signal);
  const finish = async () => {
    if (own.signal.aborted) return;
    stopCalling();
    const input = await outcome;
    await take({ request: input, shown: JSON.stringify(input) }, current.held, calls + 1);
  };
  const ended = outcome.catch(() => {}).then(() => true);
  if (await Promise.race([ended, new Promise((resolve) => setTimeout(resolve, QUICK_CALL_MS))])) return finish();
  show();
  ended.then(() => own.signal.aborted || attempt(finish));
}

function stopCalling() {
  if (!calling) return;
  calling.abort();
  calling = undefined;
  show();
}

/**
 * Makes `next` the conversation. The entries that the flow does not take are held.
 * @param {Conversation} next
 * @param {number} [needed] If it takes fewer than this, nothing changes.
 */
async function replay(next, needed = 0) {
  if (next.flow === current.flow) triedVersion = flowNamed(next.flow)?.version ?? "";
  /** @type {Play} */
  const played = await ask("dev/play", script(next));
  const count = played.exchanges.length;
  if (count < needed) throw new Problem("refused", `Not taken: ${played.stopped}.`);
  if (played.awaits !== play?.awaits || count !== current.entries.length) stopCalling();
  const entries = next.entries.map((entry, at) => ({ ...entry, secret: entry.secret || played.exchanges[at]?.secret }));
  current = { ...next, entries: entries.slice(0, count), held: [...entries.slice(count), ...next.held] };
  [play, triedVersion, heldBecause] = [played, played.version, played.stopped ?? "an edit cut these off"];
  show();
  await graph.show(played);
}

function show() {
  const turn = play?.exchanges.at(-1)?.turn;
  if (!play || !turn) return;
  pane.show(transcript(current.entries, play));
  if (turn.tool) {
    const call = play.bound ? () => pane.isBusy || act(() => callBoundTools()) : undefined;
    pane.close(toolCard(turn.tool.name, (outcome) => send(outcome, JSON.stringify(outcome)), call, calling && stopCalling), ...held());
  } else if (turn.status === "waiting") {
    const { sensitive } = play.prompt;
    const phone = turn.listen ? [keypad(turn.listen, sensitive, send), recogniser(sensitive, send)] : [];
    pane.ask(play.prompt, ...phone, ...held());
  } else if (turn.awaits_transfer) {
    pane.close(transferCard(send), ...held());
  } else {
    pane.close(...held());
  }
  fill(byId("inspector", HTMLElement), ...inspector(current.entries, play, turn, flowNamed(current.flow)?.diagnostics ?? []));
  backButton.disabled = current.entries.length < 2;
}

function held() {
  const [first, ...rest] = current.held;
  if (!first) return [];
  const force = () => act(() => take(first, rest));
  const skip = () => act(() => replay(withHeld(current.entries, rest)));
  const drop = () => act(() => replay({ ...current, held: [] }));
  return [heldCard(current.held, heldBecause, { force, skip, drop })];
}

/** The menu, the switch and the address name the conversation that is shown, also after a start that failed. */
function showControls() {
  const options = files.flows.map(({ name }) => {
    return element("option", { value: name }, files.errors.some((it) => it.flow === name) ? `${name} (has errors)` : name);
  });
  // Filling a menu closes it.
  if (options.map((it) => it.text).join("") !== flowMenu.textContent) fill(flowMenu, ...options);
  flowMenu.value = current.flow;
  (current.isVoice ? voiceMode : chatMode).checked = true;
  if (play && files.flows.length > 1) history.replaceState(null, "", flowAddress(current.flow));
  const errors = byId("errors", HTMLElement);
  const list = element("div", {}, ...errorList(files.errors, current.flow));
  errors.hidden = files.errors.length === 0;
  if (list.textContent !== errors.textContent) fill(errors, list);
}

async function save() {
  const [name, error] = [byId("fixture-name", HTMLInputElement), byId("fixture-error", HTMLElement)];
  try {
    const { path } = /** @type {{path: string}} */ (await ask("dev/fixtures", { ...script(current), name: name.value.trim() }));
    name.value = error.textContent = "";
    saving.close();
    if (play) pane.show([...transcript(current.entries, play), { kind: "note", text: `Saved as ${path}` }]);
  } catch (cause) {
    error.textContent = Problem.from(cause).message;
  }
}

/** @param {Conversation} conversation */
function script({ flow, entries }) {
  return { flow, entries: entries.map(({ request, answers }) => ({ request, answers })) };
}

/**
 * @template Answer
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<Answer>}
 */
function ask(path, body) {
  return request(path, body, AbortSignal.timeout(PATIENCE_MS));
}

/**
 * Does what the author asks, which overrules a tool that has yet to answer.
 * @param {() => Promise<void>} work
 */
function act(work) {
  attempt(async () => {
    stopCalling();
    await work();
  });
}

/**
 * Runs `work` after whatever is under way, since a file can change at any moment.
 * @param {() => Promise<void>} work
 */
function attempt(work) {
  const settled = async () => {
    await work().catch((error) => pane.complain(Problem.from(error).message));
    showControls();
    if (current.entries.length) await seal(current, files.key);
  };
  queue = queue.then(() => pane.busyWith(settled));
}
