// Runs `gatherflow serve` on a loopback port, with the flow that the Rust tests of the phone routes use.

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

const FLOW = new URL("../../server/src/telephony/tests/marina.agent.abl", import.meta.url);

/**
 * @typedef {object} Server
 * @property {(url: string, headers: Record<string, string>, body: string) => Promise<Response>} post
 *   Sends what a carrier would send to a public URL.
 * @property {(id: string) => Promise<string>} status A session's status.
 * @property {() => Promise<string>} stop Gives all that it logged and stored.
 */

/**
 * @param {Record<string, string>} secrets
 * @param {string[]} flags
 * @param {string} [toolUrl] Where the flow's tools are. Without it they have no binding.
 * @returns {Promise<Server>}
 */
export async function serve(secrets, flags, toolUrl) {
  assert.ok(env.GATHERFLOW, "set GATHERFLOW to the binary, or run .ci/carriers.sh");
  const folder = await mkdtemp(join(tmpdir(), "gatherflow-carriers-"));
  const binding = toolUrl ? `\n    type: http\n    method: POST\n    endpoint: "${toolUrl}"` : "";
  const flow = (await readFile(FLOW, "utf8")).replace(/^ {4}description: .*$/gm, (line) => line + binding);
  await writeFile(join(folder, "marina.agent.abl"), flow);

  const settings = ["--listen", "127.0.0.1:0", "--public-url", PUBLIC_URL, "--log-requests", ...flags];
  const child = spawn(env.GATHERFLOW, ["serve", "marina.agent.abl", ...settings], { cwd: folder, env: secrets });
  const closed = once(child, "close");
  let log = "";
  /** @type {string} */
  const origin = await new Promise((resolve, reject) => {
    child.stderr.setEncoding("utf8").on("data", (text) => {
      log += text;
      const listening = /"url":"(http:\/\/127\.0\.0\.1:\d+)"/.exec(log);
      if (listening) resolve(listening[1]);
    });
    closed.then(() => reject(new Error(`the server did not start: ${log}`)), reject);
  });

  return {
    post(url, headers, body) {
      assert.ok(url.startsWith(`${PUBLIC_URL}/`), url);
      return fetch(origin + url.slice(PUBLIC_URL.length), { method: "POST", headers, body });
    },
    async status(id) {
      const response = await fetch(`${origin}/v1/sessions/${id}`);
      return JSON.parse(await response.text()).turn.status;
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
