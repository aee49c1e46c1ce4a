// What the transcript shows is what the flow holds, whatever the network, the user's fingers or a second tab do.

import assert from "node:assert/strict";
import { test } from "node:test";
import { visit } from "./site.js";

const transcript = (page) => page.locator(".log p").allTextContents();
const loseAnswer = (page) => page.route("**/inputs", (route) => route.fetch().then(() => route.abort()), { times: 1 });
const alerted = (page, text) => page.getByRole("alert").getByText(text).waitFor();
const NOT_USED = "This chat had already moved on, so your last message was not used.";
const IN_DOUBT = "This chat is no longer open, but your last message may have gone through. Check with us before you start again.";

/** The server answers as it does a minute after a chat's end. */
const forget = (page) => page.route("**/sessions/**", (route) => route.continue({ url: route.request().url().replace(/sessions\/[^/]+/, "sessions/gone") }));

async function reachPayment(t, options) {
  const site = await visit(t, "/?flow=ferry", options);
  for (const answer of ["2", "no"]) await site.type(answer);
  await site.says("Pay now?");
  return site;
}

test("a second tap or Enter does not answer the next question", async (t) => {
  const { page, says, type, press } = await visit(t, "/?flow=ferry");
  await type("2");
  await says("A bicycle too?");
  // The second of the pair comes as soon as the next question does, however slow the machine.
  await page.evaluate(() => {
    const offer = document.querySelector(".offer");
    new MutationObserver(() => setTimeout(() => offer.querySelector("button").click(), 50)).observe(offer, { childList: true });
  });
  await press("yes");
  await says("Pay now?");
  await page.getByRole("button", { name: "yes", disabled: false }).waitFor();
  await press("no");
  await says(/Paid: (no|false)/);
  await page.getByRole("button", { name: "Start a new chat", disabled: false }).waitFor();
  assert.deepEqual(await page.locator(".user p").allTextContents(), ["2", "yes", "no"]);
});

test("after a lost answer the transcript shows the input that was taken", async (t) => {
  const { page, says, type } = await visit(t, "/?flow=ferry");
  await loseAnswer(page);
  await type("4");
  await alerted(page, "No answer came");
  await type("6");
  await says("A bicycle too?");
  assert.deepEqual(await transcript(page), ["How many seats?", "4", NOT_USED, "4 seats. A bicycle too?"]);

  await page.route("**/inputs", (route) => route.abort(), { times: 1 });
  await type("yes");
  await alerted(page, "No answer came");
  await type("no");
  await says("Pay now?");
  assert.deepEqual((await transcript(page)).slice(4), ["no", "Pay now?"]);
});

test("the page fetches a lost ending by itself, but sends no input that never arrived", async (t) => {
  const { page, box, says, type } = await reachPayment(t);
  await page.clock.install();
  await page.route("**/inputs", (route) => route.abort(), { times: 1 });
  await type("no");
  await alerted(page, "No answer came");
  const [look] = await Promise.all([page.waitForResponse("**/sessions/**"), page.clock.fastForward(5000)]);
  assert.deepEqual([look.request().method(), (await look.json()).status], ["GET", "waiting"]);

  await loseAnswer(page);
  await type("yes");
  await alerted(page, "No answer came");
  await page.clock.fastForward(5000);
  await says("The chat has ended.");
  assert.match((await transcript(page)).slice(4).join("|"), /^Pay now\?\|yes\|Paid: (yes|true)/);
  assert.deepEqual([await box.inputValue(), await page.getByRole("alert").textContent()], ["", ""]);
});

test("a chat that is gone after a lost answer says that the input may have gone through, also after a reload", async (t) => {
  const { page, says, press } = await reachPayment(t, { flags: ["--chat-contact", "Ring the pier."] });
  await loseAnswer(page);
  await press("yes");
  await alerted(page, "No answer came");
  await forget(page);
  await press("yes");
  await says(`${IN_DOUBT} Ring the pier.`);
  await page.reload();
  await says(`${IN_DOUBT} Ring the pier.`);
});

test("so does one that was left while its input was on the way, in the chat's own language", async (t) => {
  const { page, says, type, press } = await visit(t, "/?flow=tram");
  await type("español");
  await says("¿Pagar ahora?");
  const taken = new Promise((resolve) => page.route("**/inputs", (route) => route.fetch().then(resolve)));
  await press("sí");
  await taken;
  await forget(page);
  await page.reload();
  await says(/puede que su último mensaje sí se haya procesado.*Póngase en contacto/);
});

test("so does one whose tool was still at work, without being asked", async (t) => {
  const { page, says, type } = await reachPayment(t);
  await page.clock.install();
  await page.route("**/sessions/*", (route) => route.abort());
  await page.route("**/inputs", async (route) => route.fulfill({ json: { ...(await (await route.fetch()).json()), status: "tool" } }));
  await type("yes");
  await alerted(page, "cannot be reached");
  await forget(page);
  await page.clock.fastForward(5000);
  await says(IN_DOUBT);
});

test("a chat that was gone before the input came has only expired", async (t) => {
  const { page, says, type } = await reachPayment(t);
  await forget(page);
  await type("yes");
  await says("This chat has expired.");
  await page.reload();
  await says("This chat has expired.");
});

test("a second tab cannot answer a question that is gone, even once the chat has ended", async (t) => {
  const { page, says, type, twin } = await visit(t, "/?flow=ferry");
  await says("How many seats?");
  const other = await twin();
  await other.says("How many seats?");
  await type("4");
  await says("A bicycle too?");
  await other.type("6");
  await other.says("4 seats.");
  await type("no");
  await type("yes");
  await says("Paid:");
  await other.type("yes");
  await other.says("Paid:");
  assert.deepEqual(await other.page.locator(".user").count(), 0);
  assert.equal(await other.page.getByText(NOT_USED).count(), 2);
  assert.deepEqual(await page.locator(".user p").allTextContents(), ["4", "no", "yes"]);
});

test("a request that hangs is given up, and starting again asks first and does not wait for it", async (t) => {
  const { page, box, says, type, press } = await visit(t, "/?flow=ferry");
  await type("4");
  await says("A bicycle too?");
  await press("Start again");
  await press("Keep this chat");
  assert.equal((await transcript(page)).length, 3);

  await page.clock.install();
  await page.route("**/inputs", () => {}, { times: 2 });
  await type("yes");
  await page.locator(".busy").waitFor();
  await page.clock.fastForward(12_000);
  await alerted(page, "No answer came");
  await box.press("Enter");
  await page.locator(".busy").waitFor();
  await page.getByRole("button", { name: "Start again" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Start again" }).click();
  await page.getByText("A bicycle too?").first().waitFor({ state: "detached", timeout: 5000 });
  await says("How many seats?");
  assert.deepEqual([await transcript(page), await box.inputValue()], [["How many seats?"], ""]);
});

test("today is the customer's", async (t) => {
  // The two are 25 hours apart, so their dates never agree.
  const timeZone = "Pacific/Kiritimati";
  const today = () => new Intl.DateTimeFormat("en-CA", { timeZone }).format();
  const before = today();
  const { page, says, type } = await visit(t, "/?flow=ferry", { flags: ["--time-zone", "Pacific/Pago_Pago"], device: { timezoneId: timeZone } });
  for (const answer of ["1", "no", "no"]) await type(answer);
  await says("Paid:");
  assert.match((await transcript(page)).join(), new RegExp(`${before}|${today()}`));
});

test("a message that was put back does not wait in the box for the next question", async (t) => {
  const { page, box, says, type, press } = await visit(t, "/?flow=ferry");
  await says("How many seats?");
  await box.fill("2");
  await press("Start again");
  await press("Keep this chat");
  await type("2");
  await says("A bicycle too?");
  await loseAnswer(page);
  await type("yes");
  await alerted(page, "No answer came");
  await press("yes");
  await says("Pay now?");
  assert.equal(await box.inputValue(), "");
});

test("a form that could not be sent outlasts a message", async (t) => {
  const { page, says, type, press } = await visit(t, "/?flow=permit");
  await page.getByLabel("Licence").fill("L77");
  await page.route("**/inputs", (route) => route.abort(), { times: 1 });
  await press("Apply");
  await alerted(page, "No answer came");
  await type("Ines");
  await says("Rods");
  assert.equal(await page.getByLabel("Licence").inputValue(), "L77");
});

test("a page that Back revives shows what has happened since", async (t) => {
  const { page, says, twin } = await visit(t, "/?flow=ferry");
  await says("How many seats?");
  // Playwright turns the browser's cache of pages off, so a twin stands in for the tab's later page.
  const later = await twin();
  await later.type("4");
  await later.says("A bicycle too?");
  await page.evaluate((stored) => {
    Object.assign(sessionStorage, stored);
    document.dispatchEvent(new Event("visibilitychange"));
    dispatchEvent(new PageTransitionEvent("pageshow", { persisted: true }));
  }, await later.page.evaluate(() => ({ ...sessionStorage })));
  await says("A bicycle too?");
  assert.deepEqual(await transcript(page), ["How many seats?", "4", "4 seats. A bicycle too?"]);
});
