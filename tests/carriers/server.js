// Runs `gatherflow serve` on a loopback port, with a flow that the Rust tests of the phone routes use.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { env } from "node:process";
import { URL } from "node:url";

export const PUBLIC_URL = "https://marina.example";
export const CARD = "378282246310005";

/** Words that would add a header, a URI parameter or a verb if they were not escaped. */
export const AWKWARD_WORDS = "Zoë\r\nX-Other: 1&X-More=2 </Say><Dial>99</Dial>";

const FLOWS = new URL("../../server/src/telephony/tests/", import.meta.url);

/**
 * @typedef {object} Server
 * @property {() => string} origin Where it listens.
 * @property {(url: string, headers: Record<string, string>, body: string) => Promise<Response>} post
 *   Sends what a carrier would send to a public URL.
 * @property {(id: string) => Promise<string>} status A session's status.
 * @property {(text: string) => Promise<void>} hasLogged Ends once the log holds the text.
 * @property {() => Promise<void>} killAndRestart Sends SIGKILL, and starts another server on the same store.
 * @property {() => Promise<string>} stop Gives all that it logged and stored.
 */

/**
 * @param {Record<string, string>} secrets
 * @param {string[]} flags
 * @param {string} [toolUrl] Where the flow's tools are. Without it they have no binding.
 * @param {string} [name] The flow's file.
 * @returns {Promise<Server>}
 */
export async function serve(secrets, flags, toolUrl, name = "marina.agent.abl") {
  const binary = env.GATHERFLOW ?? assert.fail("set GATHERFLOW to the binary, or run .ci/carriers.sh");
  const folder = await mkdtemp(join(tmpdir(), "gatherflow-carriers-"));
  const binding = toolUrl ? `\n    type: http\n    method: POST\n    endpoint: "${toolUrl}"` : "";
  const flow = (await readFile(new URL(name, FLOWS), "utf8")).replace(/^ {4}description: .*$/gm, (line) => line + binding);
  await writeFile(join(folder, name), flow);

  const settings = ["--listen", "127.0.0.1:0", "--public-url", PUBLIC_URL, "--log-requests", ...flags];
  let log = "";
  async function start() {
    const child = spawn(binary, ["serve", name, ...settings], { cwd: folder, env: secrets });
    const closed = once(child, "close");
    const logStart = log.length;
    /** @type {string} */
    const origin = await new Promise((resolve, reject) => {
      child.stderr.setEncoding("utf8").on("data", (text) => {
        log += text;
        const listening = /"url":"(http:\/\/127\.0\.0\.1:\d+)"/.exec(log.slice(logStart));
        if (listening) resolve(listening[1]);
      });
      closed.then(() => reject(new Error(`the server did not start: ${log}`)), reject);
    });
    return { child, closed, origin };
  }
  let { child, closed, origin } = await start();

  return {
    origin: () => origin,
    post(url, headers, body) {
      assert.ok(url.startsWith(`${PUBLIC_URL}/`), url);
      return fetch(origin + url.slice(PUBLIC_URL.length), { method: "POST", headers, body });
    },
    async status(id) {
      const response = await fetch(`${origin}/v1/sessions/${id}`);
      return JSON.parse(await response.text()).turn.status;
    },
    async hasLogged(text) {
      while (!log.includes(text)) await once(child.stderr, "data");
    },
    async killAndRestart() {
      child.kill("SIGKILL");
      await closed;
      ({ child, closed, origin } = await start());
    },
    async stop() {
      child.kill();
      await closed;
      const files = await Promise.all((await readdir(folder)).map((name) => readFile(join(folder, name), "latin1")));
      await rm(folder, { recursive: true });
      return log + files.join("");
    },
  };
}

/**
 * A server whose flow has two queues and a remote agent, and a step for a transfer that nobody answers.
 *
 * @param {import("node:test").TestContext} context
 * @param {Record<string, string>} secrets
 * @returns {Promise<Server>}
 */
export async function serveWithQueues(context, secrets) {
  const destinations = ["sales=sip:sales@pbx.example;transport=tcp", "sip:desk@pbx.example;transport=tcp"];
  const flags = destinations.flatMap((destination) => ["--transfer-to", destination]);
  const server = await serve(secrets, flags, undefined, "chandlery.agent.abl");
  context.after(server.stop);
  return server;
}

/**
 * A server whose tools answer only once `release` is called. `bodies` are the calls that they have had.
 *
 * @param {import("node:test").TestContext} context
 * @param {Record<string, string>} secrets
 * @returns {Promise<{server: Server, release: () => void, bodies: string[]}>}
 */
export async function serveWithSlowTools(context, secrets) {
  /** @type {string[]} */
  const bodies = [];
  let release = () => {};
  const released = new Promise((resolve) => (release = () => resolve(null)));
  const tools = createServer(async (request, response) => {
    bodies.push((await request.toArray()).join(""));
    await released;
    response.setHeader("content-type", "application/json").end(JSON.stringify({ berth: "C7", state: "taken" }));
  });
  await once(tools.listen(0, "127.0.0.1"), "listening");
  context.after(() => tools.close().closeAllConnections());
  const { port } = /** @type {import("node:net").AddressInfo} */ (tools.address());
  const server = await serve(secrets, ["--allow-host", "127.0.0.1"], `http://127.0.0.1:${port}/office`);
  context.after(server.stop);
  return { server, release, bodies };
}
