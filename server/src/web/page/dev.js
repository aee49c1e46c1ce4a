// The author's page. It holds the conversation's inputs, and has the server play them after every change.

import { byId, element, fill, onSubmit } from "./dom.js";
import { chosenFlow, flowAddress } from "./flows.js";
import { Graph } from "./graph.js";
import { diagnostic, inspector } from "./inspector.js";
import { Pane } from "./pane.js";
import { keypad, recogniser } from "./phone.js";
import { Problem, request } from "./request.js";
import { toolCard } from "./tool.js";
import { transcript } from "./transcript.js";

/**
 * @typedef {import("./transcript.js").Entry} Entry
 * @typedef {import("./transcript.js").Play} Play
 * @typedef {import("./inspector.js").Diagnostic} Diagnostic
 * @typedef {{flows: {name: string, version: string, diagnostics: Diagnostic[]}[], errors: Diagnostic[]}} Files
 */

const WATCH_MS = 500;
/** After this many calls in a row, the author makes the next, so that a loop does not hammer a real service. */
const MAX_CALLS_IN_A_ROW = 20;

const pane = new Pane(byId("pane", HTMLElement), send);
const graph = new Graph();
const flowMenu = byId("flow", HTMLSelectElement);
const voice = byId("voice", HTMLInputElement);
const backButton = byId("back", HTMLButtonElement);
const saving = byId("saving", HTMLDialogElement);
/** @type {Files} */
let files = { flows: [], errors: [] };
/** @type {Entry[]} */
let entries = [];
/** @type {Play | undefined} */
let play;
/** The flow's version when a play was last tried. */
let triedVersion = "";
let queue = Promise.resolve();

flowMenu.onchange = () => {
  history.replaceState(null, "", flowAddress(flowMenu.value));
  restart();
};
voice.onchange = byId("chat", HTMLInputElement).onchange = byId("restart", HTMLButtonElement).onclick = restart;
onSubmit(byId("settings", HTMLFormElement), restart);
backButton.onclick = () => attempt(() => replay(entries.slice(0, Math.max(1, entries.length - 1))));
byId("save", HTMLButtonElement).onclick = () => saving.showModal();
byId("cancel", HTMLButtonElement).onclick = () => saving.close();
onSubmit(byId("fixture", HTMLFormElement), save);
watch();

async function watch() {
  /** @type {Files} */
  const next = await request("dev/flows").catch((error) => {
    return { ...files, errors: [{ severity: "error", message: Problem.from(error).message }] };
  });
  if (JSON.stringify(next) !== JSON.stringify(files)) showFiles(next);
  setTimeout(watch, WATCH_MS);
}

/** @param {Files} next */
function showFiles(next) {
  files = next;
  const errors = byId("errors", HTMLElement);
  errors.hidden = next.errors.length === 0;
  fill(errors, element("h2", {}, "Still showing the last version that loaded"), ...next.errors.map(diagnostic));

  const [before, names] = [flowMenu.value, next.flows.map((flow) => flow.name)];
  fill(flowMenu, ...names.map((value) => element("option", { value }, value)));
  flowMenu.value = chosenFlow(names) ?? (names.includes(before) ? before : (names[0] ?? ""));
  if (flowMenu.value !== before || !play) restart();
  else if (currentFlow()?.version !== triedVersion) attempt(() => replay(entries));
}

function currentFlow() {
  return files.flows.find((flow) => flow.name === flowMenu.value);
}

function restart() {
  attempt(async () => {
    pane.forgetDrafts();
    const settings = JSON.parse(byId("start", HTMLTextAreaElement).value.trim() || "{}");
    const seed = crypto.getRandomValues(new Uint32Array(1))[0];
    const start = { now: localTime(), seed, ...settings, channel: voice.checked ? "voice" : "chat" };
    await replay([{ request: { start }, shown: "start" }]);
    await callBoundTools();
  });
}

/**
 * @param {object} input
 * @param {string} shown
 */
function send(input, shown) {
  if (pane.isBusy) return;
  attempt(async () => {
    await append(input, shown);
    await callBoundTools();
  });
}

/**
 * @param {object} input
 * @param {string} shown
 */
function append(input, shown) {
  return replay([...entries, { request: input, answers: play?.awaits, shown }]);
}

/** Only a new input leads here. A step back or a reload never calls a tool again by itself. */
async function callBoundTools() {
  for (let count = 0; play?.bound && count < MAX_CALLS_IN_A_ROW; count++) {
    const outcome = /** @type {object} */ (await request("dev/call", script(entries)));
    await append(outcome, JSON.stringify(outcome));
  }
}

/** @param {Entry[]} next */
async function replay(next) {
  triedVersion = currentFlow()?.version ?? "";
  const played = /** @type {Play} */ (await request("dev/play", script(next)));
  [play, entries] = [played, next.slice(0, played.exchanges.length)];
  show(played);
  if (played.stopped) pane.complain(`Stopped after turn ${entries.length}: ${played.stopped}.`);
  await graph.show(played);
}

/** @param {Play} played */
function show(played) {
  const turn = played.exchanges.at(-1)?.turn;
  if (!turn) return;
  pane.show(transcript(entries, played));
  if (turn.tool) {
    const call = played.bound ? () => pane.isBusy || attempt(callBoundTools) : undefined;
    pane.close(toolCard(turn.tool.name, (outcome) => send(outcome, JSON.stringify(outcome)), call));
  } else if (turn.status === "waiting") {
    const sensitive = played.sensitive;
    const phone = turn.listen ? [keypad(turn.listen, sensitive, send), recogniser(sensitive, send)] : [];
    pane.ask({ ...played.prompt, sensitive }, ...phone);
  } else {
    pane.close();
  }
  fill(byId("inspector", HTMLElement), ...inspector(entries, played, turn, currentFlow()?.diagnostics ?? []));
  backButton.disabled = entries.length < 2;
}

async function save() {
  const [name, error] = [byId("fixture-name", HTMLInputElement), byId("fixture-error", HTMLElement)];
  try {
    const { path } = /** @type {{path: string}} */ (await request("dev/fixtures", { ...script(entries), name: name.value.trim() }));
    name.value = error.textContent = "";
    saving.close();
    if (play) pane.show([...transcript(entries, play), { kind: "note", text: `Saved as ${path}` }]);
  } catch (cause) {
    error.textContent = Problem.from(cause).message;
  }
}

/** @param {Entry[]} inputs */
function script(inputs) {
  return { flow: flowMenu.value, entries: inputs.map(({ request, answers }) => ({ request, answers })) };
}

/**
 * Runs `work` after whatever is under way, since a file can change at any moment.
 * @param {() => Promise<void>} work
 */
function attempt(work) {
  queue = queue.then(() => pane.busyWith(work)).catch((error) => pane.complain(Problem.from(error).message));
}

/** RFC 3339, with the browser's offset. */
function localTime() {
  const ahead = -new Date().getTimezoneOffset();
  /** @type {(milliseconds: number) => string} */
  const iso = (milliseconds) => new Date(milliseconds).toISOString();
  const offset = iso(Math.abs(ahead) * 60_000).slice(11, 16);
  return `${iso(Date.now() + ahead * 60_000).slice(0, 19)}${ahead < 0 ? "-" : "+"}${offset}`;
}
