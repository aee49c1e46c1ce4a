// The workbench loses no input, shows one flow at a time, and says why.

import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { visit } from "./site.js";

async function workbench(t, flow, options = {}) {
  const site = await visit(t, `/?flow=${flow}`, { flags: ["--dev"], ...options });
  /** Each edit is made to the flow as it first was. */
  const editor = (name) => {
    const path = join(site.flows, `${name}.agent.abl`);
    const text = readFileSync(path, "utf8");
    return (change = (same) => same) => writeFileSync(path, change(text));
  };
  const row = (name) => site.page.getByRole("row", { name, exact: true }).waitFor();
  const sent = () => site.page.locator(".user p").allTextContents();
  return { ...site, editor, row, sent };
}

test("every count of failures is shown, and each refusal says why", async (t) => {
  const { page, says, type, press, row } = await workbench(t, "kiosk");
  await says("How many tickets?");
  await page.getByLabel("Phone").check();
  await press("Stay silent");
  await row("silences 1");
  await type("purple");
  await says("Not taken for `tickets`: the reply holds no value of its kind.");
  await type("12");
  await says("Not taken for `tickets`: it is above `max`.");
  await row("tickets 2");
  await row("step count 2 of 4");

  await type("2");
  await type("later");
  await says("Not taken: it matches no button and no `ON_INPUT` branch.");
  await type("pay");
  await says("Key in your card.");
  for (const [keys, reason] of [["4111#", "too few or too many digits"], ["4111111111111112#", "it fails the `luhn` check"]]) {
    await press("Clear");
    await page.keyboard.type(keys);
    await says(reason);
  }
  await row("card 2 of 3");
  assert.doesNotMatch(await page.locator("body").textContent(), /4111/);
});

test("a menu that asks again says why, unless a branch took the reply", async (t) => {
  const { page, says, type } = await workbench(t, "tram");
  for (const reply of ["blah", "a pass", "a pass and a fine"]) await type(reply);
  await says("more than one intent");
  assert.deepEqual(await page.locator(".why p").allTextContents(), [
    "Not taken: it matches no branch but the `ELSE`, which leads back here.",
    "Not taken: it fits more than one intent (`pass`, `fine`).",
  ]);
});

test("inputs that an edit cuts off are held, through a reload too, and go on when they fit", async (t) => {
  const { page, says, type, press, editor, sent } = await workbench(t, "locker");
  const [edit, held] = [editor("locker"), page.getByRole("region", { name: "Inputs not played" })];
  const withFloor = (text) => text.replace("      - code:", '      - floor: required\n        type: integer\n        prompt: "Which floor?"\n$&');
  await type("north");
  await type("7351");
  await press("Return it");
  await says("is open.");

  edit(withFloor);
  await says("Which floor?");
  await page.reload();
  await says("Which floor?");
  assert.deepEqual(await held.getByRole("listitem").allTextContents(), ["••••••", "••••••"]);
  assert.doesNotMatch(await page.evaluate(() => atob(Object.values(sessionStorage).join(""))), /7351|north/);
  edit();
  await says("is open.");

  edit(withFloor);
  await says("Which floor?");
  await type("3");
  await says("is open.");
  assert.deepEqual([await sent(), await held.count()], [["north", "3", "••••••"], 0]);

  edit();
  await held.getByText("the next input was an answer to `floor`").waitFor();
  await press("Skip the first");
  await says("is open.");
  edit((text) => text.replaceAll(/\bbank\b/g, "wing"));
  await press("Send the first");
  await says("is open.");
  edit();
  await press("Drop all");
  await held.waitFor({ state: "detached" });
  assert.deepEqual(await sent(), []);
});

test("a broken flow leaves the others live, and its error comes before its warnings", async (t) => {
  const { page, says, editor } = await workbench(t, "ferry");
  await says("How many seats?");
  const unknownKeys = Array.from({ length: 12 }, (_, at) => `        colour${at}: red\n`).join("");
  editor("locker")((text) => text.replace("        type: enum\n", `$&${unknownKeys}`).replace("THEN: done", "THEN: doen"));
  await page.getByRole("heading", { name: "Another flow does not load: locker" }).waitFor();
  await page.getByText(/Warnings and notes: \d\d/).waitFor();
  assert.match((await page.locator("#errors .diagnostic:visible").allTextContents()).join("|"), /^[^|]*error[^|]*doen[^|]*$/);

  editor("ferry")((text) => text.replace("How many seats?", "How many of you?"));
  await says("How many of you?");
  await page.getByLabel("Flow", { exact: true }).selectOption({ label: "locker (has errors)" });
  await says("Which bank of lockers?");
  await page.getByRole("heading", { name: "Still showing the last version that loaded" }).waitFor();
});

test("a lone flow is not saved as a fixture while its file is broken", async (t) => {
  const { page, flows, says, type, press, editor } = await workbench(t, "locker", { served: "locker.agent.abl" });
  await type("north");
  await says("What is your code?");
  const edit = editor("locker");
  edit((text) => text.replace("THEN: done", "THEN: doen"));
  await press("Save as fixture");
  await page.getByLabel("Name", { exact: true }).fill("north");
  await press("Save");
  await page.getByRole("dialog").getByText("mend their errors").waitFor();
  assert.ok(!existsSync(join(flows, "locker.north.ron")));
  edit();
  await press("Save");
  await says("Saved as");
});

test("bad start settings leave the menu, the switch and the address on the conversation that is shown", async (t) => {
  const { page, says, type } = await workbench(t, "ferry");
  const menu = page.getByLabel("Flow", { exact: true });
  await says("How many seats?");
  await page.getByText("Start settings", { exact: true }).click();
  for (const [settings, fault] of [["{", /JSON/], ["[1]", /a JSON object/], ['{"now": "noon"}', /now/]]) {
    await page.getByLabel("JSON with any of").fill(settings);
    await menu.selectOption("locker");
    await page.getByRole("alert").filter({ hasText: "Check the start settings" }).filter({ hasText: fault }).waitFor();
    await page.getByLabel("Phone").click();
    await page.locator("#chat:checked").waitFor();
    await says("How many seats?");
    assert.deepEqual([await menu.inputValue(), new URL(page.url()).search], ["ferry", "?flow=ferry"]);
  }
  await type("2");
  await says("A bicycle too?");
});

test("a tool that hangs can be given up, answered for, or waited out", async (t) => {
  const { page, says, press } = await workbench(t, "ferry");
  await says("How many seats?");
  let last;
  await page.route("**/dev/call", (route) => (last = route));
  const waiting = () => page.getByRole("status").getByText("Still waiting for").waitFor();
  await page.getByLabel("Flow", { exact: true }).selectOption("sauna");
  await waiting();
  await press("Stop waiting");
  await press("Call it");
  await waiting();
  await press("Time out");
  await says("tool_timeout");
  await press("Start again");
  await waiting();
  await last.continue();
  await says("Which cabin?");
});

test("the author says what came of a transfer, and in the chat nobody comes", async (t) => {
  const { page, url, says, type, press } = await workbench(t, "kiosk");
  for (const reply of ["red", "green", "blue", "grey"]) await type(reply);
  await says("`count` has used up its `MAX_ATTEMPTS` of 4.");
  await press("No answer");
  await says("Try the ticket office.");

  await page.goto(`${url}/chat?flow=kiosk`);
  for (const [at, reply] of ["red", "green", "blue", "grey"].entries()) {
    await type(reply);
    await page.locator(".user").nth(at).waitFor();
  }
  await says("Try the ticket office.");
});

test("no input is lost to a request that fails, or to a flow's file that is gone for a moment", async (t) => {
  const { page, flows, box, says, type, editor } = await workbench(t, "ferry");
  await says("How many seats?");
  await page.route("**/dev/play", (route) => route.abort(), { times: 1 });
  await type("2");
  await page.getByRole("alert").getByText("cannot be reached").waitFor();
  await box.press("Enter");
  await says("2 seats.");

  const edit = editor("ferry");
  rmSync(join(flows, "ferry.agent.abl"));
  await page.getByRole("alert").getByText("The files of ferry are gone").waitFor();
  edit((text) => text.replace("A bicycle", "A dog"));
  await says("2 seats. A dog too?");
});
