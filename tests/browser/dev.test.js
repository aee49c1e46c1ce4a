import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { binary, visit } from "./site.js";

const visitLocker = (t) => visit(t, "/?flow=locker", { flags: ["--dev"] });
const names = (page, selector) => page.locator(`${selector} .name`).allTextContents();
const section = (page, name) => page.getByRole("region", { name, exact: true }).innerText();

test("the graph, variables, retries and trace follow the conversation, forwards and back", async (t) => {
  const { page, says, type, press } = await visitLocker(t);
  await says("Which bank of lockers?");
  await type("north");
  await type("12");
  await page.getByRole("row", { name: "code 1 of 3" }).waitFor();
  assert.match(await section(page, "Variables"), /bank\s+"north"/);
  assert.deepEqual(await names(page, ".current"), ["identify"]);

  await type("7351");
  await page.getByLabel("Result of open_door").fill('{"door": "B4"}');
  await press("Return it");
  await says("Door B4 is open.");
  assert.deepEqual(await names(page, ".current"), ["complete"]);
  assert.deepEqual((await names(page, ".taken")).sort(), ["complete", "done", "identify", "open", "start", "wait"]);
  assert.equal(await page.locator(".edge.taken").count(), 5);
  assert.match(await section(page, "Trace"), /flow_transition/);
  assert.doesNotMatch(await page.locator("body").textContent(), /7351/);

  await press("Step back");
  await press("Fail");
  await says("The door is stuck.");
  assert.deepEqual(await names(page, ".current"), ["escalate"]);
  assert.ok(!(await names(page, ".taken")).includes("done"));
});

test("phone mode takes silence and keys, and the call saves as a fixture that replays", async (t) => {
  const { page, flows, says, type, press } = await visitLocker(t);
  await says("Which bank of lockers?");
  await page.getByLabel("Phone").check();
  await press("Stay silent");
  await says("(silence)");
  await type("south");
  await says("What is your code?");
  for (const key of "735") await press(key);
  assert.equal(await page.getByLabel("Keys pressed").textContent(), "•••");
  await page.keyboard.type("1#");
  await press("Return it");

  await press("Save as fixture");
  await page.getByLabel("Name", { exact: true }).fill("by-phone");
  await page.keyboard.press("Enter");
  await says("Saved as");
  const path = join(flows, "locker.by-phone.ron");
  assert.match(readFileSync(path, "utf8"), /channel: voice[^]*no_input[^]*dtmf: "(?!7351)\d{4}#"/);
  assert.match(execFileSync(binary, ["replay", path], { encoding: "utf8" }), /1 passed/);
});

test("an edit is played with the same inputs, and a mistake is shown until it is mended", async (t) => {
  const { page, flows, says, type } = await visitLocker(t);
  await says("Which bank of lockers?");
  await type("north");
  await says("What is your code?");
  const path = join(flows, "locker.agent.abl");
  const text = readFileSync(path, "utf8");

  writeFileSync(path, text.replace("THEN: open", "THEN: opne"));
  await page.locator("#errors").getByText(/locker.agent.abl:\d+:\d+ error/).waitFor();
  assert.match(await page.locator("#errors").innerText(), /opne/);

  writeFileSync(path, text.replace("What is your code?", "Your four digits?").replaceAll("identify", "greet"));
  await says("Your four digits?");
  assert.ok(await page.locator("#errors").isHidden());
  assert.deepEqual(await names(page, ".current"), ["greet"]);
});

test("unclear speech is sent with its alternatives, and a read-back shows what waits for a yes", async (t) => {
  const { page, says, press } = await visit(t, "/?flow=groomer", { flags: ["--dev"] });
  await says("Which breed?");
  await page.getByLabel("Phone").check();
  await page.getByText("Unclear speech").click();
  await page.getByLabel("Transcripts").fill("Schnauser\nsnow sir\n");
  await page.getByLabel("Confidence").fill("0.8");
  const sent = page.waitForRequest("**/dev/play");
  await press("Send speech");
  const heard = { text: "Schnauser", alternatives: ["snow sir"], confidence: 0.8 };
  assert.deepEqual((await sent).postDataJSON().entries.at(-1).request, heard);
  assert.match(await section(page, "Confirming"), /breed\s+"Schnauzer"/);
  await press("Yes");
  await says("One Schnauzer, booked.");
});

test("the mocks beside a flow answer its calls", async (t) => {
  const { page, says } = await visit(t, "/?flow=sauna", { flags: ["--dev"] });
  await says("Which cabin?");
  assert.deepEqual(await page.locator(".offer strong").allTextContents(), ["Birch", "Cedar"]);
});
