// Twilio's side of a ConversationRelay call, after its reference for the TwiML noun and for the WebSocket's messages.
// It follows the TwiML that it is given, and fails the test at any message that Twilio would refuse with error 64107.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { on, once } from "node:events";
import { URLSearchParams } from "node:url";

import { DOMParser, onWarningStopParsing } from "@xmldom/xmldom";
import twilio from "twilio";
import WebSocket from "ws";

import { PUBLIC_URL } from "./server.js";

export const TOKEN = "an-auth-token";
export const SECRETS = { GATHERFLOW_TWILIO_AUTH_TOKEN: TOKEN };
export const RELAY = `${PUBLIC_URL}/twilio/relay`;

/** @type {Record<string, Record<string, string>>} The keys of each message that Twilio takes, with their types. */
const ACCEPTED = {
  text: { token: "string", last: "boolean", lang: "string", interruptible: "boolean", preemptible: "boolean" },
  language: { ttsLanguage: "string", transcriptionLanguage: "string" },
  end: { handoffData: "string" },
};

export class RelayCall {
  sid = `CA${randomUUID().replaceAll("-", "")}`;
  /** The last that the server gave. */
  twiml = "";
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {AsyncIterator<Buffer[]> | undefined} */
  #messages;

  /** @param {import("./server.js").Server} server */
  constructor(server) {
    this.server = server;
  }

  get socket() {
    return this.#socket ?? assert.fail("no socket has been opened");
  }

  /**
   * @param {string} tag
   * @param {string} name
   */
  attribute(tag, name) {
    const document = new DOMParser({ onError: onWarningStopParsing }).parseFromString(this.twiml, "text/xml");
    return document.getElementsByTagName(tag).item(0)?.getAttribute(name) ?? assert.fail(`no ${tag} ${name} in ${this.twiml}`);
  }

  /**
   * @param {string} url
   * @param {Record<string, string>} fields
   */
  async webhook(url, fields = {}) {
    const all = { CallSid: this.sid, From: "+12025550100", To: "+12025550199", CallStatus: "in-progress", ...fields };
    const signature = twilio.getExpectedTwilioSignature(TOKEN, url, all);
    const headers = { "content-type": "application/x-www-form-urlencoded", [twilio.SIGNATURE_HEADER]: signature };
    const response = await this.server.post(url, headers, new URLSearchParams(all).toString());
    assert.equal(response.status, 200);
    return (this.twiml = await response.text());
  }

  /**
   * Opens the socket that the TwiML names.
   * @param {{token?: string, url?: string, signedUrl?: string}} signing
   */
  async open({ token = TOKEN, url = this.attribute("ConversationRelay", "url"), signedUrl = url } = {}) {
    const base = PUBLIC_URL.replace("https://", "wss://");
    assert.ok(url.startsWith(`${base}/`), url);
    const headers = { [twilio.SIGNATURE_HEADER]: twilio.getExpectedTwilioSignature(token, signedUrl, {}) };
    this.#socket = new WebSocket(this.server.origin().replace("http", "ws") + url.slice(base.length), { headers });
    this.#messages = on(this.#socket, "message");
    await once(this.#socket, "open");
  }

  async connect() {
    await this.open();
    const parties = { from: "+12025550100", to: "+12025550199", direction: "inbound", callType: "PSTN" };
    this.send({ type: "setup", sessionId: "VX1", accountSid: "AC1", callSid: this.sid, customParameters: {}, ...parties });
  }

  /** Rings, and hears the greeting out. */
  async ring(query = "") {
    await this.webhook(RELAY + query);
    await this.connect();
    await this.next();
    await this.hear();
    return this;
  }

  /** @param {object} message */
  send(message) {
    this.socket.send(JSON.stringify(message));
  }

  /** @returns {Promise<Record<string, any>>} */
  async next() {
    const { type, ...rest } = JSON.parse(String((await this.#messages?.next())?.value[0]));
    for (const [key, value] of Object.entries(rest)) assert.equal(typeof value, ACCEPTED[type][key], `${type}.${key}`);
    assert.ok(type !== "text" || rest.token);
    return { type, ...rest };
  }

  /** Plays the next text to its end, and returns it. */
  async hear() {
    const { type, token } = await this.next();
    assert.equal(type, "text");
    for (const value of ["on", "off"]) this.send({ type: "info", name: "agentSpeaking", value });
    return token;
  }

  /** @param {string} voicePrompt */
  say(voicePrompt, last = true) {
    this.send({ type: "prompt", voicePrompt, lang: "en-US", last });
    return this;
  }

  /** @param {string} keys */
  press(keys) {
    for (const digit of keys) this.send({ type: "dtmf", digit });
    return this;
  }

  /** Takes the server's `end`, and asks the `action` what comes next. */
  async ended() {
    const { type, handoffData } = await this.next();
    assert.equal(type, "end");
    this.socket.close();
    await this.action({ SessionStatus: "ended", HandoffData: handoffData });
    return JSON.parse(handoffData);
  }

  /** The network fails. */
  drop() {
    this.socket.terminate();
    return this.action({ SessionStatus: "failed", ErrorCode: "64105", ErrorMessage: "Websocket ended" });
  }

  hangUp() {
    this.socket.close();
    return this.action({ SessionStatus: "completed", CallStatus: "completed" });
  }

  /** @param {Record<string, string>} fields */
  action(fields) {
    return this.webhook(this.attribute("Connect", "action"), { SessionId: "VX1", SessionDuration: "25", ...fields });
  }

  status() {
    return this.server.status(`twilio:${this.sid}`);
  }
}
