// A server of the test's own on loopback, with a copy of the flows, and a browser page on it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { chromium } from "playwright-core";

export const binary = resolve(process.env.GATHERFLOW ?? join(import.meta.dirname, "../../target/debug/gatherflow"));

const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => browser.close());

async function serve(test, flags, served) {
  const folder = mkdtempSync(join(tmpdir(), "gatherflow-"));
  const flows = join(folder, "flows");
  cpSync(join(import.meta.dirname, "flows"), flows, { recursive: true });
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("GATHERFLOW_")));
  const server = spawn(binary, ["serve", join(flows, served), "--listen", "127.0.0.1:0", ...flags], { cwd: folder, env });
  const ended = once(server, "exit");
  test.after(async () => {
    server.kill("SIGKILL");
    await ended;
    rmSync(folder, { recursive: true });
  });
  const log = [];
  for await (const line of createInterface(server.stderr)) {
    const url = line.match(/http:\/\/127\.0\.0\.1:\d+/)?.[0];
    if (url) return { url, flows };
    log.push(line);
  }
  assert.fail(`the server did not start:\n${log.join("\n")}`);
}

/** The test fails if the page throws, breaks its content policy, or asks another origin for anything. */
export async function visit(test, path, { flags = [], device = {}, served = "" } = {}) {
  const { url, flows } = await serve(test, flags, served);
  const context = await browser.newContext(device);
  const page = await context.newPage();
  page.setDefaultTimeout(20_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content.Security|Trusted/i.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url + path);

  /** A tab that begins with a copy of the first's storage, as a duplicate does. */
  const twin = async () => {
    const [other] = await Promise.all([page.waitForEvent("popup"), page.evaluate(() => void open(location.href))]);
    return user(other);
  };
  return { ...user(page), url, flows, twin };
}

function user(page) {
  const settled = () => page.locator(".pane:not(.busy)").waitFor();
  const box = page.getByLabel("Message", { exact: true });
  return {
    page,
    box,
    async says(text) {
      await page.getByRole("log").getByText(text).last().waitFor();
      await settled();
    },
    async type(text) {
      await settled();
      await box.fill(text);
      await box.press("Enter");
    },
    async press(name) {
      await settled();
      await page.getByRole("button", { name, exact: true }).click();
    },
  };
}
