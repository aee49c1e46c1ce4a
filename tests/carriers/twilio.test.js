// Twilio's SDK signs each request and builds each expected reply. Its types check the attributes' names and values.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { after, test } from "node:test";
import { URLSearchParams } from "node:url";

import { DOMParser, Element, onWarningStopParsing } from "@xmldom/xmldom";
import twilio from "twilio";

import { AWKWARD_WORDS, CARD, PUBLIC_URL, serve, serveWithQueues, serveWithSlowTools } from "./server.js";

/** @typedef {Record<string, string | string[]>} Fields */
/** @typedef {InstanceType<typeof twilio.twiml.VoiceResponse>} Twiml */

const TOKEN = "an-auth-token";
const SHARED_KEY = "a-shared-key";
const SECRETS = { GATHERFLOW_TWILIO_AUTH_TOKEN: TOKEN, GATHERFLOW_TWILIO_SHARED_KEY: SHARED_KEY };
const VOICE = `${PUBLIC_URL}/twilio/voice`;
const WHISPER = `${PUBLIC_URL}/twilio/whisper`;

const shared = await serve(SECRETS, ["--transfer-to", "+12025550143"]);
after(shared.stop);

class Call {
  sid = `CA${randomUUID().replaceAll("-", "")}`;

  constructor(server = shared) {
    this.server = server;
  }

  /**
   * @param {string} url
   * @param {Fields} fields
   * @param {{secret?: string, settings?: string, signedUrl?: string}} signing
   */
  post(url, fields, { secret = TOKEN, settings, signedUrl = url } = {}) {
    const all = { CallSid: this.sid, From: "+12025550100", To: "+12025550199", CallStatus: "in-progress", ...fields };
    const algorithm = twilio.getSignatureAlgorithm(settings);
    const signature = twilio.getExpectedTwilioSignature(secret, signedUrl, all, algorithm);
    assert.ok(twilio.validateRequest(secret, signature, url, all, algorithm));
    const form = new URLSearchParams();
    Object.entries(all).forEach(([name, values]) => [values].flat().forEach((value) => form.append(name, value)));
    const headers = {
      "content-type": "application/x-www-form-urlencoded",
      [twilio.SIGNATURE_HEADER]: signature,
      ...(settings && { [twilio.SIGNATURE_SETTINGS_HEADER]: settings }),
    };
    return this.server.post(url, headers, form.toString());
  }

  /**
   * @param {string} query
   * @param {Fields} fields
   */
  async send(query, fields = {}) {
    const response = await this.post(VOICE + query, fields);
    assert.equal(response.status, 200);
    return response.text();
  }

  /** @param {string} key A key of the menu. */
  async choose(key) {
    await this.send("");
    return this.send("?turn=1", { Digits: key });
  }
}

/**
 * @param {import("@xmldom/xmldom").Node} node
 * @returns {unknown} It, whatever the order and quoting of its attributes.
 */
function outline(node) {
  if (!(node instanceof Element)) return node.nodeValue;
  const attributes = Object.fromEntries([...node.attributes].map(({ name, value }) => [name, value]));
  return [node.tagName, attributes, ...[...node.childNodes].map(outline)];
}

/**
 * @param {string} reply
 * @param {(expected: Twiml) => void} build
 */
function assertTwiml(reply, build) {
  const expected = new twilio.twiml.VoiceResponse();
  build(expected);
  const parser = new DOMParser({ onError: onWarningStopParsing });
  const [ours, theirs] = [reply, expected.toString()].map((xml) => parser.parseFromString(xml, "text/xml").lastChild);
  assert.ok(ours && theirs);
  assert.deepEqual(outline(ours), outline(theirs));
}

test("a message that may be interrupted is nested in the gather", async () => {
  assertTwiml(await new Call().send("", { CallStatus: "ringing" }), (expected) => {
    expected.say("Calls are recorded.");
    const gather = expected.gather({
      input: ["dtmf", "speech"],
      action: `${VOICE}?turn=1`,
      actionOnEmptyResult: true,
      timeout: 5,
      numDigits: 1,
      finishOnKey: "#",
      language: "en-US",
      hints: "berth,dues,staff,rescue,tides",
      speechTimeout: "auto",
      profanityFilter: false,
    });
    gather.say("What do you need?");
  });
});

test("a field's settings become attributes, in whole seconds", async () => {
  assertTwiml(await new Call().choose("1"), (expected) => {
    expected.say("Which boat?");
    expected.gather({
      input: ["dtmf", "speech"],
      action: `${VOICE}?turn=2&full=1`,
      actionOnEmptyResult: true,
      timeout: 3,
      numDigits: 6,
      finishOnKey: "*",
      language: "en-GB",
      hints: "Salt & Pepper,Curlew",
      speechModel: "deepgram_nova-2",
      speechTimeout: "2",
      profanityFilter: false,
    });
  });
});

test("SSML goes inside the say, with its voice and speed", async () => {
  assertTwiml(await new Call().choose("5"), (expected) => {
    const paced = expected.say({ voice: "Polly.Amy" }, "").prosody({ rate: "90%" }, "High water ");
    paced.break({ time: "1s" });
    paced.addText(" is at six, +12025550100.");
    expected.hangup();
  });
});

test("a caller's words stay text, and a tool with no binding fails", async () => {
  const call = new Call();
  await call.choose("1");
  const words = "Zoë's </Say><Dial>99</Dial> & ]]> Co";
  assertTwiml(await call.send("?turn=2", { SpeechResult: words, Confidence: "0.9" }), (expected) => {
    expected.say(`${words}, one moment.`);
    expected.say("The berth list is closed.");
    expected.hangup();
  });
});

test("an escalation dials", async () => {
  assertTwiml(await new Call().choose("3"), (expected) => {
    expected.say("I am passing you to a person now.");
    const dial = expected.dial({ action: `${VOICE}?turn=2`, timeout: 30, callerId: "+12025550100" });
    dial.number({ url: `${WHISPER}?turn=2` }, "+12025550143");
  });
});

test("a queue gets its context as text, in headers and a whisper, and the flow goes on if it is busy", async (context) => {
  const call = new Call(await serveWithQueues(context, SECRETS));
  await call.choose("1");
  await call.send("?turn=2", { Digits: "31415926" });
  const boat = AWKWARD_WORDS.replace("\r\n", " ");
  const headers = Object.entries({
    Session: `twilio:${call.sid}`,
    Queue: "sales",
    Priority: "medium",
    Reason: "Wants sales",
    "Var-boat": boat,
    "Var-account": "******26",
  }).map(([name, value]) => `X-Gatherflow-${name}=${encodeURIComponent(value).replaceAll("*", "%2A")}`);
  assertTwiml(await call.send("?turn=3", { SpeechResult: AWKWARD_WORDS }), (expected) => {
    expected.say("I am passing you to a person now.");
    const dial = expected.dial({ action: `${VOICE}?turn=4`, timeout: 30, callerId: "+12025550100" });
    dial.sip({ url: `${WHISPER}?turn=4` }, `sip:sales@pbx.example;transport=tcp?${headers.join("&")}`);
  });

  const leg = new Call(call.server);
  assert.equal((await leg.post(`${WHISPER}?turn=4`, { ParentCallSid: call.sid }, { secret: "a guess" })).status, 403);
  assertTwiml(await (await leg.post(`${WHISPER}?turn=4`, { ParentCallSid: call.sid })).text(), (expected) => {
    expected.say(`Wants sales. boat: ${boat}. account: 26.`);
  });
  assert.match(await call.send("?turn=4", { DialCallStatus: "busy" }), /<Gather.*Nobody came: busy/);
});

test("a slow tool pauses and redirects, and is called once", async (context) => {
  const { server, release, bodies } = await serveWithSlowTools(context, SECRETS);
  const call = new Call(server);
  await call.choose("1");
  assertTwiml(await call.send("?turn=2", { SpeechResult: "Curlew" }), (expected) => {
    expected.say("Curlew, one moment.");
    expected.pause({ length: 1 });
    expected.redirect(`${VOICE}?turn=3&wait=1&said=1`);
  });
  release();
  assertTwiml(await call.send("?turn=3&wait=1&said=1"), (expected) => {
    const say = expected.say({ voice: "Polly.Joanna" }, "Curlew has berth ");
    say.sayAs({ "interpret-as": "characters" }, "C7");
    say.addText(".");
    expected.hangup();
  });
  assert.equal(bodies.length, 1);
});

test("whatever the SDK signs with the right secret is taken, and nothing else", async () => {
  const fields = { Empty: "", "Städte": "Łódź +&=", Repeated: ["b", "a", "b"], lower: "last" };
  const signings = [
    { status: 200 },
    { status: 200, signedUrl: VOICE.replace(".example", ".example:443") },
    { status: 200, secret: SHARED_KEY, settings: "key=k1,algorithm=HMAC_SHA256" },
    { status: 200, secret: SHARED_KEY, settings: "key=k1,algorithm=HMAC_SHA1" },
    { status: 403, secret: SHARED_KEY },
    { status: 403, secret: TOKEN, settings: "key=k1,algorithm=HMAC_SHA256" },
  ];
  for (const { status, ...signing } of signings) {
    assert.equal((await new Call().post(VOICE, fields, signing)).status, status, JSON.stringify(signing));
  }
});

test("a final status callback ends the session", async () => {
  const call = new Call();
  await call.send("");
  const response = await call.post(`${PUBLIC_URL}/twilio/status`, { CallStatus: "completed", CallDuration: "4" });
  assert.equal(response.status, 204);
  assert.equal(await shared.status(`twilio:${call.sid}`), "abandoned");
});

test("secure digits and secrets are neither logged nor stored", async () => {
  const call = new Call(await serve(SECRETS, []));
  let traces;
  try {
    await call.choose("2");
    await call.post(`${VOICE}?turn=2`, { Digits: CARD }, { secret: "a guess" });
    assert.match(await call.send("?turn=2", { Digits: CARD }), /Please pay at the office/);
  } finally {
    traces = await call.server.stop();
  }
  assert.ok(traces.includes("refused a webhook") && traces.includes(call.sid));
  for (const secret of [CARD, TOKEN, SHARED_KEY]) assert.ok(!traces.includes(secret), secret);
});
