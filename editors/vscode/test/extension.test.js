// Activates the extension with stand-ins for VS Code. The server that it starts is real, and so is the protocol library.

const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const vm = require("node:vm");
const protocol = require("vscode-languageserver-protocol/node");

/**
 * Activates and deactivates it, and gives what happened.
 * @param {Record<string, unknown>} settings
 */
async function run(settings) {
  /** @type {unknown[]} */
  const events = [];
  class LanguageClient {
    /**
     * @param {string} _name
     * @param {{command: string, args: string[]}} server
     */
    constructor(_name, server) {
      this.child = spawn(server.command, server.args);
      this.connection = protocol.createProtocolConnection(this.child.stdout, this.child.stdin);
    }
    async start() {
      await once(this.child, "spawn");
      this.connection.listen();
      const hello = { processId: null, rootUri: null, capabilities: {} };
      events.push((await this.connection.sendRequest(protocol.InitializeRequest.type, hello)).serverInfo?.name);
    }
    async stop() {
      const exit = once(this.child, "exit");
      await this.connection.sendRequest(protocol.ShutdownRequest.type);
      await this.connection.sendNotification(protocol.ExitNotification.type);
      events.push((await exit)[0]);
    }
  }
  const nothing = () => ({});
  const get = (/** @type {string} */ key, /** @type {unknown} */ fallback) => settings[key] ?? fallback;
  const vscode = {
    workspace: { getConfiguration: () => ({ get }), createFileSystemWatcher: nothing, onDidChangeConfiguration: nothing },
    commands: { registerCommand: nothing },
    window: { showErrorMessage: (/** @type {string} */ message) => events.push(message) },
  };
  /** @type {Record<string, (context?: unknown) => Promise<void>>} */
  const extension = {};
  vm.runInNewContext(fs.readFileSync(path.join(__dirname, "../src/extension.js"), "utf8"), {
    exports: extension,
    require: (/** @type {string} */ name) => (name === "vscode" ? vscode : { LanguageClient }),
  });
  await extension.activate({ subscriptions: [] });
  await extension.deactivate();
  return events;
}

test("the server takes the extension's arguments, and leaves in good order", async () => {
  const settings = { path: process.env.GATHERFLOW, "verify.channel": "voice", "verify.seconds": 0.5 };
  assert.deepEqual(await run(settings), ["gatherflow", 0]);
});

test("a command that is missing gets a message that names the setting", async () => {
  assert.match(`${await run({ path: path.join(__dirname, "absent") })}`, /Install gatherflow, or set gatherflow\.path/);
});
