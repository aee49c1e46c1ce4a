// Cards, lists, forms and endings.

import assert from "node:assert/strict";
import { test } from "node:test";
import { visit } from "./site.js";

test("each card, list item and submit button sends its own value, and the ending keeps its list and link", async (t) => {
  const { page, says, press } = await visit(t, "/", { flags: ["--mocks"] });
  await page.getByText("Locker").getByText("Needs tools").waitFor();
  assert.equal(await page.getByRole("link", { name: "Locker" }).count(), 0);
  await page.getByRole("link", { name: "Sauna" }).click();
  await says("Which cabin?");
  assert.equal(await page.getByText("Birch").count(), 1);
  await press("Book: Cedar");
  await press("Large");
  await page.getByLabel("Scent").fill("pine");
  await page.getByLabel("Fierce").check();
  await press("Save");
  await press("late");
  await says("Booked C2|L|Scent: pine, Heat: 95|late");

  const log = page.getByRole("log");
  const before = await log.innerText();
  await page.route("**/sessions/**", (route) => route.abort());
  await page.reload();
  await says("The chat has ended.");
  assert.equal(await log.innerText(), before);
  assert.match(before, /Birch[^]*Book: Cedar[^]*Free hours\s+early[^]*Bring\s+Sandals/);
  assert.equal(await log.getByRole("link", { name: "Map" }).getAttribute("href"), "https://sauna.example/map");
});

test("a link to a flow that cannot finish shows the menu's notice", async (t) => {
  const { page, url, says } = await visit(t, "/?flow=kiosk");
  await says("How many tickets?");
  assert.equal(await page.getByRole("complementary").textContent(), "Works only by phone");
  await page.goto(`${url}/?flow=locker`);
  await page.getByRole("complementary").getByText("Needs tools").waitFor();
  await page.goto(`${url}/?flow=ferry`);
  await says("How many seats?");
  assert.equal(await page.getByRole("complementary").count(), 0);
});

test("a half-filled form outlasts a message, and each bad entry stays with its reason", async (t) => {
  const { page, says, type, press } = await visit(t, "/?flow=permit");
  const [rods, licence] = [page.getByLabel("Rods"), page.getByLabel("Licence")];
  await rods.fill("9");
  await licence.fill("77");
  await type("Ines");
  await says("Rods");
  assert.deepEqual([await rods.inputValue(), await licence.inputValue()], ["9", "77"]);
  await press("Apply");
  await says("the most I can take is 3");
  const problems = ["Sorry, the most I can take is 3.", "A licence is an L and two digits."];
  assert.deepEqual(await page.locator(".problem").allTextContents(), problems);
  assert.deepEqual([await rods.inputValue(), await licence.getAttribute("aria-invalid")], ["9", "true"]);
  // An entry may be refused for holding a secret.
  assert.deepEqual(await page.evaluate(() => {
    dispatchEvent(new Event("pagehide"));
    return JSON.parse(sessionStorage.getItem("gatherflow:chat:permit")).unsent;
  }), []);
  await rods.fill("2");
  await licence.fill("L77");
  await press("Apply");
  await says("Issued Ines|2|L77");
});

test("answers pasted on separate lines reach their own fields", async (t) => {
  const { page, box, says } = await visit(t, "/?flow=permit", { device: { permissions: ["clipboard-read", "clipboard-write"] } });
  await says("Holder");
  await page.evaluate(() => navigator.clipboard.writeText("Holder: Ines\nRods: 2\r\nLicence: L77\n"));
  await box.press("ControlOrMeta+V");
  await box.press("Enter");
  await says("Issued Ines|2|L77");
});
