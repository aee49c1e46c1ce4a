// ConversationRelay, against a mock of Twilio's side. Twilio's SDK signs each request and builds the expected TwiML.

import assert from "node:assert/strict";
import { once } from "node:events";
import { after, test } from "node:test";

import twilio from "twilio";

import { RELAY, RelayCall, SECRETS } from "./relay-mock.js";
import { CARD, PUBLIC_URL, serve, serveWithSlowTools } from "./server.js";

const serveBooth = () => serve(SECRETS, ["--transfer-to", "+12025550143"], undefined, "booth.agent.abl");
const shared = await serveBooth();
after(shared.stop);

const ring = () => new RelayCall(shared).ring();

test("a call is connected as the SDK would write it, and runs to its end", async () => {
  const call = new RelayCall(shared);
  await call.webhook(RELAY);
  const expected = new twilio.twiml.VoiceResponse();
  // The reference has these two. The SDK's types have a boolean for the first, and the second in lower case.
  const documented = /** @type {object} */ ({ reportInputDuringAgentSpeech: "any", events: "speaker-events", speechTimeout: 1000 });
  expected.connect({ action: `${RELAY}?turn=1&drops=0` }).conversationRelay({
    url: call.attribute("ConversationRelay", "url"),
    ttsLanguage: "en-US",
    transcriptionLanguage: "en-US",
    dtmfDetection: true,
    interruptible: "any",
    ...documented,
    hints: "stake,card,staff,spanish,terms",
  });
  assert.equal(call.twiml, expected.toString());

  await call.connect();
  assert.deepEqual(await call.next(), { type: "text", token: "Calls are recorded.", last: true, interruptible: false, preemptible: false });
  assert.equal(await call.hear(), "What do you need?");
  assert.equal(await call.say("staff", false).say("stake").hear(), "How much?");
  assert.equal(await call.press("120#").hear(), "I heard 120. Is that right?");
  await call.press("1").hear();
  assert.equal(await call.say("yes").hear(), "Placed 120: yes.");
  assert.deepEqual(await call.ended(), { reasonCode: "hang-up" });
  assert.match(call.twiml, /<Response><Hangup\/><\/Response>/);
  assert.equal(await call.status(), "completed");
});

test("a yes to a read-back that was cut off has it said again, uninterruptibly", async () => {
  const call = await ring();
  await call.say("stake").hear();
  const readBack = await call.say("120").next();
  call.send({ type: "info", name: "agentSpeaking", value: "on" });
  call.send({ type: "interrupt", utteranceUntilInterrupt: "I heard", durationUntilInterruptMs: 460 });
  assert.deepEqual(await call.say("yes").next(), { ...readBack, interruptible: false });
  await call.hangUp();
  assert.equal(await call.status(), "abandoned");
});

test("a silence is asked about, and the caller's words make no SSML", async () => {
  const call = await ring();
  await call.say("terms").hear();
  assert.equal(await call.press("1234").hear(), "Your name?");
  assert.match(await call.hear(), /^Are you there\?/);
  assert.match(await call.say("Ann <break/>").hear(), /^Code 1234 for Ann[^<>]*$/);
  await call.ended();
});

test("the language changes before the words that need it", async () => {
  const call = await ring();
  assert.deepEqual(await call.say("spanish").next(), { type: "language", ttsLanguage: "es-US", transcriptionLanguage: "es-US" });
  assert.equal(await call.hear(), "¿Cuántos?");
  await call.drop();
  assert.equal(call.attribute("ConversationRelay", "ttsLanguage"), "es-US");
});

test("a handoff ends the socket and dials, and with no answer the flow goes on over another", async () => {
  const call = await ring();
  assert.match(await call.say("staff").hear(), /person/);
  assert.equal((await call.ended()).reasonCode, "live-agent-handoff");
  assert.match(call.twiml, /<Response><Dial [^>]*><Number url="[^"]*whisper[^"]*">\+12025550143<\/Number>/);
  assert.equal(await call.status(), "escalated");

  await call.webhook(call.attribute("Dial", "action"), { DialCallStatus: "no-answer" });
  await call.connect();
  assert.equal(await call.hear(), "Please leave a message.");
  await call.say("Ring me back").ended();
  assert.equal(await call.status(), "completed");
});

test("a dropped socket is opened again at its question, and after two drops webhooks take the call", async () => {
  const call = await ring();
  await call.say("stake").hear();
  await call.drop();
  await call.connect();
  assert.equal(await call.hear(), "How much?");
  await call.drop();
  assert.equal(call.attribute("Gather", "action"), `${PUBLIC_URL}/twilio/voice?turn=2`);
  assert.match(await call.webhook(call.attribute("Gather", "action"), { Digits: "7" }), /I heard 7/);
});

test("a socket needs the signature of its own URL, and serves one call from one turn", async () => {
  const [call, other] = [await ring(), await ring()];
  const [url, otherUrl] = [call, other].map((it) => it.attribute("ConversationRelay", "url"));
  const second = Object.assign(new RelayCall(shared), { twiml: call.twiml });
  await assert.rejects(second.open({ token: "another" }), /403/);
  await assert.rejects(second.open({ url: otherUrl, signedUrl: url }), /403/);
  await second.connect();
  assert.equal((await once(second.socket, "close"))[0], 1008);

  await call.say("stake").hear();
  second.sid = call.sid;
  await second.connect();
  assert.equal((await second.next()).type, "end");
  assert.equal(await call.say("5").hear(), "I heard 5. Is that right?");
  await Promise.all([call.hangUp(), other.hangUp()]);
  second.socket.close();
});

test("errors and strange messages leave the call going, one too long closes the socket, and no key is logged", async (t) => {
  const server = await serveBooth();
  let stopped;
  t.after(() => (stopped ??= server.stop()));
  const call = await new RelayCall(server).ring();
  await call.say("card").hear();
  call.send({ type: "error", description: `Invalid message received: {"token": "${CARD}"}` });
  for (const text of [`{"type": "dtmf", "digit": "${CARD}"}`, `${CARD}{`, "[]", '{"type": "new"}']) call.socket.send(text);
  assert.equal(await call.press(`${CARD}#`).hear(), "Please leave a message.");
  call.say("a".repeat(70_000));
  assert.equal((await once(call.socket, "close"))[0], 1009);
  assert.equal(await call.status(), "waiting");
  const kept = await (stopped = server.stop());
  assert.match(kept, /"error":"Invalid message received"/);
  assert.ok(!kept.includes(CARD));
});

test("the caller hears what comes before a slow tool, and what they say meanwhile answers nothing", async (t) => {
  const { server, release, bodies } = await serveWithSlowTools(t, SECRETS);
  const call = await new RelayCall(server).ring();
  assert.deepEqual(await call.say("berth").next(), { type: "language", ttsLanguage: "en-US", transcriptionLanguage: "en-GB" });
  await call.hear();
  call.say("Curlew");
  assert.equal((await call.next()).type, "language");
  assert.equal(await call.hear(), "Curlew, one moment.");
  call.say("hello?");
  release();
  assert.equal(await call.hear(), "Curlew has berth C7.");
  await call.ended();
  assert.equal(bodies.length, 1);
});
