// The chat within another site, which is a second server on loopback.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import axe from "axe-core";
import { visit } from "./site.js";

/** Its page embeds the chat of the server that the query names. */
async function shop(t) {
  const server = createServer((request, response) => {
    const chat = new URL(request.url, "http://shop").searchParams.get("chat");
    const looks = 'data-flow="permit" data-title="Ask <us>" data-color="#ffd400" data-background="#10261c"';
    response.setHeader("content-type", "text/html");
    response.end(`<!doctype html><html lang="en"><title>Shop</title><meta name="viewport" content="width=device-width">
      <script src="${chat}/page/embed.js" ${looks}></script><main><h1>Shop</h1></main>`);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

async function violations(frame) {
  await frame.evaluate(axe.source);
  const { violations } = await frame.evaluate(() => globalThis.axe.run({ iframes: false, preload: false }));
  return violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html)}`);
}

test("a listed site embeds the chat in its own looks, for a phone, a keyboard and a screen reader; no other can", async (t) => {
  const [listed, other] = [await shop(t), await shop(t)];
  const device = { viewport: { width: 320, height: 600 } };
  const { page: own, url } = await visit(t, "/?flow=workshop", { flags: ["--embed-origin", listed], device });
  await own.getByLabel("How many places?").waitFor();
  assert.deepEqual(await violations(own), []);

  const page = await own.context().newPage();
  await page.goto(`${listed}/?chat=${url}`);
  const launcher = page.getByRole("button", { name: "Ask <us>" });
  assert.deepEqual(await violations(page), []);
  assert.equal(await page.locator("iframe").getAttribute("src"), null);
  await launcher.press("Enter");
  const chat = await (await page.locator("iframe").elementHandle()).contentFrame();
  await chat.getByRole("heading", { name: "Ask <us>" }).waitFor();
  await chat.locator(".composer input:focus").waitFor();
  await page.keyboard.type("Holder: Ines, Rods: 9, Licence: 7\n");
  await chat.getByText("A licence is an L").waitFor();
  await chat.locator(".offer button:not([aria-disabled])").waitFor();
  assert.equal(await chat.locator(".user").evaluate((it) => getComputedStyle(it).backgroundColor), "rgb(255, 212, 0)");
  assert.ok(await chat.evaluate(() => innerWidth === 320 && document.documentElement.scrollWidth <= 320));
  assert.deepEqual(await violations(chat), []);
  await page.keyboard.press("Escape");
  await page.locator("button:focus[aria-expanded=false]").waitFor();

  await page.goto(`${other}/?chat=${url}`);
  const refused = page.waitForEvent("console", (message) => message.text().includes("frame-ancestors"));
  await launcher.click();
  await refused;
  // The empty frame has no "Close", so it must leave the button within reach.
  await launcher.click();
  await page.locator("iframe").waitFor({ state: "hidden" });
});
