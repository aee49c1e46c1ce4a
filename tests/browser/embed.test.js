// The chat within another site, which is a second server on loopback.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import axe from "axe-core";
import { visit } from "./site.js";

/** Its page embeds the chat of the server that the query names. */
async function shop(t, looks = 'data-flow="permit" data-color="#ffd400" data-background="#10261c"') {
  const server = createServer((request, response) => {
    const chat = new URL(request.url, "http://shop").searchParams.get("chat");
    response.setHeader("content-type", "text/html");
    response.end(`<!doctype html><html lang="en"><title>Shop</title><meta name="viewport" content="width=device-width">
      <script src="${chat}/page/embed.js" data-title="Ask <us>" ${looks}></script><main><h1>Shop</h1><a href="#sale">Sale</a></main>`);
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

/** The chat, opened on a small phone. */
async function embedded(t, looks) {
  const site = await shop(t, looks);
  const { page: own, url } = await visit(t, "/", { flags: ["--embed-origin", site], device: { viewport: { width: 320, height: 568 } } });
  const page = await own.context().newPage();
  await page.goto(`${site}/?chat=${url}`);
  await page.getByRole("button", { name: "Ask <us>" }).click();
  const chat = await (await page.locator("iframe").elementHandle()).contentFrame();
  await chat.locator(".composer input:focus").waitFor();
  return { page, chat };
}

/** WCAG's ratio between a colour of what `selector` finds and the page's background. It runs in the page. */
function contrast([selector, property, pseudo]) {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d");
  const colours = [getComputedStyle(document.body).backgroundColor, getComputedStyle(document.querySelector(selector), pseudo)[property]];
  const lights = colours.map((colour) => {
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
    const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map((it) => ((it / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  });
  return Math.max(...lights) / Math.min(...lights);
}

test("Tab reaches the site's page only while the chat does not cover it", async (t) => {
  const { page, chat } = await embedded(t);
  const reachesLink = async (key) => {
    for (let count = 0; count < 14; count++) {
      await page.keyboard.press(key);
      if (await page.locator("a:focus").count()) return true;
    }
    return false;
  };
  await chat.getByLabel("Holder").fill("Ines");
  assert.deepEqual([await reachesLink("Tab"), await reachesLink("Shift+Tab")], [false, false]);
  await page.setViewportSize({ width: 900, height: 800 });
  await chat.waitForFunction(() => innerWidth === 400);
  assert.ok(await reachesLink("Shift+Tab"));
  await page.setViewportSize({ width: 568, height: 320 });
  await chat.waitForFunction(() => innerWidth === 568);
  assert.deepEqual([await reachesLink("Shift+Tab"), await chat.getByLabel("Holder").inputValue()], [false, "Ines"]);
  await chat.getByRole("button", { name: "Close" }).click();
  await page.locator("button:focus[aria-expanded=false]").waitFor();
  assert.ok(await reachesLink("Shift+Tab"));
});

test("placeholders, outlines and a choice stand out on any background", async (t) => {
  const { chat } = await embedded(t, 'data-flow="locker" data-color="#777" data-background="#808080"');
  await chat.getByLabel("south").check();
  assert.notEqual(await chat.locator(".chip:has(:checked)").evaluate((it) => getComputedStyle(it).boxShadow), "none");
  for (const background of ["#808080", "#757575", "#777", "#d00", "white", "black"]) {
    await chat.evaluate((it) => document.documentElement.style.setProperty("--site-background", it), background);
    assert.ok((await chat.evaluate(contrast, [".composer input", "color", "::placeholder"])) >= 4.5, background);
    for (const selector of [".chip", ".composer input"]) {
      assert.ok((await chat.evaluate(contrast, [selector, "borderTopColor"])) >= 3, `${selector} on ${background}`);
    }
  }
});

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
