// The Standard Webhooks package verifies what the server posts when a conversation ends.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { on, once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";

import { Webhook } from "standardwebhooks";

import { PUBLIC_URL, serve } from "./server.js";

const newSecret = () => `whsec_${randomBytes(32).toString("base64")}`;

test("an ending outlives SIGKILL, keeps its id, and verifies under each secret and no other", async (context) => {
  const receiver = createServer();
  const requests = on(receiver, "request");
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  context.after(() => receiver.close().closeAllConnections());
  const { port } = /** @type {import("node:net").AddressInfo} */ (receiver.address());

  /**
   * @param {number} status
   * @returns {Promise<[string, Record<string, string>]>} The body and the headers of the next post.
   */
  async function receive(status) {
    const [request, response] = (await requests.next()).value;
    const body = (await request.setEncoding("utf8").toArray()).join("");
    response.writeHead(status).end();
    return [body, request.headers];
  }

  const secrets = [newSecret(), newSecret()];
  const flags = ["--webhook-url", `http://127.0.0.1:${port}/endings`, "--allow-host", "127.0.0.1"];
  const server = await serve({ GATHERFLOW_WEBHOOK_SECRET: secrets.join(",") }, flags);
  context.after(server.stop);
  const started = await server.post(`${PUBLIC_URL}/v1/sessions`, {}, JSON.stringify({ vars: { name: "Zoë" } }));
  const { id } = JSON.parse(await started.text());
  await server.post(`${PUBLIC_URL}/v1/sessions/${id}/inputs`, {}, JSON.stringify({ text: "staff" }));

  const [firstBody, firstHeaders] = await receive(500);
  // Killed during an attempt, the server would leave a lease that takes 15 s to run out.
  await server.hasLogged("a webhook was not accepted");
  await server.killAndRestart();
  const [body, headers] = await receive(204);
  assert.deepEqual([body, headers["webhook-id"]], [firstBody, firstHeaders["webhook-id"]]);

  const event = JSON.parse(body);
  assert.deepEqual([event.type, event.data.session, event.data.vars.name], ["conversation.escalated", id, "Zoë"]);
  secrets.forEach((secret) => assert.deepEqual(new Webhook(secret).verify(body, headers), event));
  assert.throws(() => new Webhook(newSecret()).verify(body, headers));
  assert.throws(() => new Webhook(secrets[0]).verify(body.replace("Zoë", "Zoe"), headers));
});
