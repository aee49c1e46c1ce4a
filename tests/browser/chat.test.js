import assert from "node:assert/strict";
import { test } from "node:test";
import { visit } from "./site.js";

const keptLines = (page) =>
  page.evaluate(() => Object.values({ ...localStorage, ...sessionStorage }).flatMap((it) => JSON.parse(it).lines.map((line) => line.text)));

test("a form takes all six types and several choices, by keyboard alone", async (t) => {
  const { page, says } = await visit(t, "/?flow=workshop", { device: { locale: "en-US" } });
  await says("What is your name?");
  await page.locator(".offer button:not([aria-disabled])").waitFor();
  const types = await page.locator(".offer input").evaluateAll((inputs) => inputs.map((input) => input.type));
  assert.deepEqual([...new Set(types)], ["text", "number", "email", "date", "tel", "radio", "checkbox"]);
  const keys = async (...names) => {
    for (const name of names) await page.keyboard.press(name);
  };
  const tabTo = async (label, key = "Tab") => {
    const target = page.getByLabel(label);
    for (let count = 0; !(await target.evaluate((it) => it === document.activeElement)); count++) {
      assert.ok(count < 20, `${label} cannot be reached`);
      await keys(key);
    }
  };
  await tabTo("What is your name?", "Shift+Tab");
  const answers = { name: "Zoë Marsh", places: "2", email: "zoe@clay.example", day: "03142031", phone: "415 555 0134" };
  for (const [label, text] of Object.entries(answers)) {
    await tabTo(label);
    await page.keyboard.type(text);
  }
  await keys("Tab");
  await tabTo("improver", "ArrowRight");
  await keys("Space", "Tab", "Space", "Tab", "Tab", "Space", "Tab", "Enter");
  await says(/^Zoë Marsh\|2\|zoe@clay.example\|2031-03-14\|\+?1?4155550134\|improver\|\W*throwing\W+firing/);
  await page.getByRole("button", { name: "Start a new chat", disabled: false }).waitFor();
  await keys("Enter");
  await page.getByLabel("How many places?").waitFor();
});

test("on a phone the user chooses a flow, nothing overflows, and one tap answers a lone choice", async (t) => {
  const device = { viewport: { width: 320, height: 600 }, isMobile: true, hasTouch: true };
  const { page, says, press } = await visit(t, "/", { device });
  await page.getByRole("link", { name: "Groomer" }).tap();
  await says("Which breed?");
  await page.goto(new URL("?flow=locker", page.url()).href);
  await page.getByLabel("What is your code?").fill("7351");
  assert.ok(await page.evaluate(() => [...document.querySelectorAll("html, .scroller")].every((it) => it.scrollWidth <= 320)));
  await page.getByLabel("Your answers").getByRole("button", { name: "Send" }).tap();
  await press("south");
  await says("One moment.");
});

test("a sensitive answer is hidden and never kept, a tool with no binding fails, and no person is promised", async (t) => {
  const { page, box, says, type } = await visit(t, "/?flow=locker", { flags: ["--chat-contact", "Ring the depot."] });
  assert.equal(await page.getByLabel("What is your code?").getAttribute("type"), "password");
  await type("north");
  await says("What is your code?");
  assert.equal(await box.getAttribute("type"), "password");
  await type("7351");
  await says("One moment.");
  await says("The door is stuck.");
  assert.doesNotMatch(await page.content(), /7351/);
  assert.doesNotMatch((await keptLines(page)).join(), /7351/);
  const ending = ["This needs a person, but nobody can join this chat.", "Ring the depot."];
  assert.deepEqual((await page.locator(".log p").allTextContents()).slice(-3), ["The door is stuck.", ...ending]);
  assert.ok(await box.isDisabled());
});

test("buttons, menus and inputs answer, and all text stays text", async (t) => {
  const { page, says, press } = await visit(t, "/?flow=library");
  await says("Your loan of <b>Ulysses</b> is due.");
  assert.deepEqual(await page.locator(".offer a").allTextContents(), ["Terms"]);
  await press("Hill Road");
  await says("See you at hill.");
  await page.getByLabel("Leave a note").fill("<img src=x onerror=alert(1)>");
  await page.locator(".offer .primary:not([aria-disabled])").waitFor();
  await page.keyboard.press("Enter");
  await says("Noted: <img src=x onerror=alert(1)>");
  assert.equal(await page.locator(".pane :is(img, b, i)").count(), 0);
  await press("Renew <i>it</i>");
  await says("Renewed.");
});

test("a reload goes on with the same conversation", async (t) => {
  const { page, says, type } = await visit(t, "/?flow=workshop");
  await type("Ada");
  await says("How many places?");
  await page.reload();
  await says("How many places?");
  await page.getByLabel("How many places?").waitFor();
  assert.equal(await page.getByLabel("What is your name?").count(), 0);
  assert.deepEqual(await page.locator(".log p").allTextContents(), ["What is your name?", "Ada", "How many places?"]);
});

test("a reload keeps what a form holds, but for secrets", async (t) => {
  const { page, says } = await visit(t, "/?flow=locker");
  await says("Which bank of lockers?");
  await page.getByLabel("south").check();
  await page.getByLabel("What is your code?").fill("7351");
  await page.reload();
  await says("Which bank of lockers?");
  assert.deepEqual([await page.getByLabel("south").isChecked(), await page.getByLabel("What is your code?").inputValue()], [true, ""]);

  await page.goto(page.url().replace("locker", "permit"));
  await page.getByLabel("Holder").fill("Ada");
  await page.getByLabel("Licence").fill("4111 1111 1111 1111");
  await page.reload();
  assert.deepEqual([await page.getByLabel("Holder").inputValue(), await page.getByLabel("Licence").inputValue()], ["Ada", ""]);
});

test("a message whose answer was lost is put back, and is not taken twice", async (t) => {
  const { page, box, says, type } = await visit(t, "/?flow=workshop");
  await page.route("**/inputs", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await type("Ada");
  await page.getByRole("alert").getByText("No answer came").waitFor();
  assert.equal(await box.inputValue(), "Ada");
  await box.press("Enter");
  await says("How many places?");
  assert.deepEqual(await page.locator(".log p").allTextContents(), ["What is your name?", "Ada", "How many places?"]);
});

test("a read-back is answered with a button, and the ending survives a lost answer", async (t) => {
  const { page, box, says, type, press } = await visit(t, "/?flow=groomer");
  await type("Labradodle");
  await press("No");
  await type("Schnauser");
  await says("Schnauzer");
  await page.route("**/inputs", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await press("Yes");
  await page.getByRole("alert").getByText("No answer came").waitFor();
  assert.equal(await box.inputValue(), "");
  await press("Yes");
  await says("One Schnauzer, booked.");
});

test("a card number that nobody asked for is masked on the page, and never kept", async (t) => {
  const { page, says, type } = await visit(t, "/?flow=locker");
  await type("I paid with 5500 0000 0000 0004");
  await says("I paid with [REDACTED]");
  assert.doesNotMatch(await page.content(), /5500/);

  // The answer to a second try does not say what was secret.
  await page.route("**/inputs", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await type("It was 5500 0000 0000 0004");
  await type("It was 5500 0000 0000 0004");
  await says("It was");
  const kept = await keptLines(page);
  assert.ok(kept.includes("I paid with [REDACTED]") && !kept.join().includes("5500"), kept.join());
});
