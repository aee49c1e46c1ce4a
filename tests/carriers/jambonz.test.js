// jambonz's client checks each request's signature, and both of its validators check each reply: each misses some faults.

import assert from "node:assert/strict";
import { createHmac, randomUUID } from "node:crypto";
import { after, test } from "node:test";

import client from "@jambonz/node-client";
import { validate as validateSchema } from "@jambonz/schema";
import { validate as validateSpecification } from "@jambonz/verb-specifications";

import { AWKWARD_WORDS, CARD, PUBLIC_URL, serve, serveWithQueues, serveWithSlowTools } from "./server.js";

/** @typedef {{verb: string} & Record<string, any>} Verb */

const SECRET = "wh_secret_for_the_test";
const SECRETS = { GATHERFLOW_JAMBONZ_SECRET: SECRET };
const VOICE = `${PUBLIC_URL}/jambonz/voice`;
const LOGGER = { debug() {}, info() {}, error() {} };
const HINTS = ["berth", "dues", "staff", "rescue", "tides"];
const HANG_UP = { verb: "hangup" };

const shared = await serve(SECRETS, ["--transfer-to", "sip:desk@marina.example"]);
after(shared.stop);

/** @param {string} transcript */
const speech = (transcript) => ({ reason: "speechDetected", speech: { alternatives: [{ transcript }] } });
/** @param {string} digits */
const keys = (digits) => ({ reason: "dtmfDetected", digits });

/** @param {Verb[]} verbs */
function validate(verbs) {
  for (const check of [validateSpecification, validateSchema]) check(LOGGER, JSON.parse(JSON.stringify(verbs)));
}

/**
 * @param {string} header
 * @param {string} body
 */
function clientAccepts(header, body) {
  try {
    client.WebhookResponse.verifyJambonzSignature(SECRET)({ get: () => header, body }, null, () => {});
    return true;
  } catch {
    return false;
  }
}

class Call {
  sid = randomUUID();

  constructor(server = shared) {
    this.server = server;
  }

  /**
   * The server must refuse just what jambonz's client refuses.
   *
   * @param {string} url
   * @param {object} fields
   */
  async post(url, fields, { secret = SECRET, age = 0 } = {}) {
    const call = { call_sid: this.sid, from: "anonymous", to: "+12025550199", call_status: "in-progress" };
    const body = JSON.stringify({ ...call, ...fields });
    const time = Math.floor(Date.now() / 1000) - age;
    const header = `t=${time},v1=${createHmac("sha256", secret).update(`${time}.${body}`).digest("hex")}`;
    const response = await this.server.post(url, { "content-type": "application/json", "jambonz-signature": header }, body);
    assert.equal(response.status !== 403, clientAccepts(header, body));
    return response;
  }

  /**
   * @param {string} url
   * @returns {Promise<Verb[]>}
   */
  async send(url, fields = {}) {
    const response = await this.post(url, fields);
    assert.equal(response.status, 200);
    const verbs = JSON.parse(await response.text());
    validate(verbs);
    this.hook = verbs.at(-1).actionHook;
    return verbs;
  }

  /** Posts to the hook of the last reply. */
  answer(fields = {}) {
    return this.send(this.hook, fields);
  }

  /** @param {string} key A key of the menu. */
  async choose(key) {
    await this.send(VOICE, { call_status: "trying" });
    return this.answer(keys(key));
  }
}

test("the validators refuse an unknown key and a bad input", () => {
  assert.throws(() => validate([{ verb: "gather", actionHook: VOICE, bargeIn: true }]));
  assert.throws(() => validate([{ verb: "gather", actionHook: VOICE, input: ["dtmf"] }]));
});

test("a message that may be interrupted is nested in the gather", async () => {
  const [notice, gather] = await new Call().send(`${VOICE}?locale=en_GB`);
  assert.deepEqual(notice, { verb: "say", text: "Calls are recorded." });
  assert.deepEqual([gather.bargein, gather.say], [true, { text: "What do you need?" }]);
  assert.deepEqual(gather.recognizer, { vendor: "default", language: "en-GB", hints: HINTS });
});

test("the application's labels go with its vendors", async () => {
  const call = new Call();
  const labels = { label: "main", fallback_label: "spare" };
  const defaults = { recognizer: { vendor: "google", ...labels }, synthesizer: { vendor: "aws", ...labels } };
  const [, gather] = await call.send(VOICE, { defaults });
  assert.deepEqual(gather.recognizer, { vendor: "default", label: "main", fallbackLabel: "spare", hints: HINTS });
  const [say] = await call.answer(keys("5"));
  assert.deepEqual(say.synthesizer, { vendor: "aws", label: "main", fallbackLabel: "spare", voice: "Amy" });
});

test("a time-out is a silence, and the second ends the call", async () => {
  const call = new Call();
  await call.send(VOICE);
  assert.equal((await call.answer({ reason: "timeout" }))[0].say.text, "Are you there?");
  assert.deepEqual(await call.answer({ reason: "timeout" }), [{ verb: "say", text: "Goodbye." }, HANG_UP]);
});

test("a recogniser that fails leaves the keypad", async () => {
  const call = new Call();
  await call.send(VOICE);
  const [gather] = await call.answer({ reason: "error" });
  assert.deepEqual([gather.input, gather.recognizer], [["digits"], undefined]);
  assert.equal((await call.answer(keys("1")))[0].text, "Which boat?");
});

test("a caller's words are neither played as a file nor read as SSML", async () => {
  const spoken = { "https://a.example/x.wav": "https,//a.example/x.wav", "<speak>Zoë</speak>": "speakZoë/speak" };
  for (const [words, text] of Object.entries(spoken)) {
    const call = new Call();
    await call.choose("1");
    assert.equal((await call.answer(speech(words)))[0].text, `${text}, one moment.`);
  }
});

test("SSML keeps its root, voice and speed", async () => {
  const text = `<speak><prosody rate="90%">High water <break time='1s'/> is at six, anonymous.</prosody></speak>`;
  const synthesizer = { vendor: "aws", voice: "Amy" };
  assert.deepEqual(await new Call().choose("5"), [{ verb: "say", text, synthesizer }, HANG_UP]);
});

test("a handoff dials, and apologises if the line is busy", async () => {
  const call = new Call();
  assert.deepEqual((await call.choose("4")).at(-1)?.target, [{ type: "sip", sipUri: "sip:desk@marina.example" }]);
  const [apology, last] = await call.answer({ dial_call_status: "busy" });
  assert.match(apology.text, /^Sorry, nobody/);
  assert.deepEqual(last, HANG_UP);
});

test("an escalation dials a number", async (context) => {
  const server = await serve(SECRETS, ["--transfer-to", "+12025550143"]);
  context.after(server.stop);
  assert.deepEqual((await new Call(server).choose("3")).at(-1)?.target, [{ type: "phone", number: "+12025550143" }]);
});

test("a queue gets its context as text, in headers and a whisper, and the flow goes on if it rings out", async (context) => {
  const call = new Call(await serveWithQueues(context, SECRETS));
  await call.choose("1");
  await call.answer(keys("31415926"));
  const speech = { reason: "speechDetected", speech: { alternatives: [{ transcript: AWKWARD_WORDS }] } };
  const dial = (await call.answer(speech)).at(-1);
  const boat = AWKWARD_WORDS.replace("\r\n", " ");
  assert.deepEqual(dial?.target, [{ type: "sip", sipUri: "sip:sales@pbx.example;transport=tcp" }]);
  assert.deepEqual(dial.headers, {
    "X-Gatherflow-Session": `jambonz:${call.sid}`,
    "X-Gatherflow-Queue": "sales",
    "X-Gatherflow-Priority": "medium",
    "X-Gatherflow-Reason": "Wants sales",
    "X-Gatherflow-Var-boat": boat,
    "X-Gatherflow-Var-account": "******26",
  });

  const text = `Wants sales. boat: ${boat.replace(/[<>]/g, "")}. account: 26.`;
  const leg = new Call(call.server);
  assert.deepEqual(await leg.send(dial.confirmHook, { parent_call_sid: call.sid }), [{ verb: "say", text }]);
  assert.equal(await (await leg.post(dial.confirmHook, { parent_call_sid: "another" })).text(), "[]");
  const [gather] = await call.answer({ dial_call_status: "no-answer" });
  assert.match(gather.say.text, /^Nobody came: no_answer/);
});

test("secure digits are keyed in, and their slow tool pauses and redirects", async (context) => {
  const { server, release, bodies } = await serveWithSlowTools(context, SECRETS);
  const call = new Call(server);
  const [gather] = await call.choose("2");
  assert.deepEqual([gather.input, gather.maxDigits, gather.recognizer], [["digits"], 19, undefined]);
  const wait = [{ verb: "pause", length: 1 }, { verb: "redirect", actionHook: `${VOICE}?turn=3&wait=1` }];
  assert.deepEqual(await call.answer(keys(CARD)), wait);
  release();
  assert.deepEqual(await call.answer(), [{ verb: "say", text: "Your dues are paid." }, HANG_UP]);
  assert.deepEqual(bodies, [JSON.stringify({ card: CARD })]);
});

test("a wrong secret or an old signature is refused", async () => {
  assert.equal((await new Call().post(VOICE, {}, { secret: "a guess" })).status, 403);
  assert.equal((await new Call().post(VOICE, {}, { age: 400 })).status, 403);
  assert.equal((await new Call().post(VOICE, { caller_name: "Zoë" }, { age: 200 })).status, 200);
});

test("a final status ends the session", async () => {
  const call = new Call();
  await call.send(VOICE);
  assert.equal((await call.post(`${PUBLIC_URL}/jambonz/status`, { call_status: "completed" })).status, 204);
  assert.equal(await shared.status(`jambonz:${call.sid}`), "abandoned");
});
