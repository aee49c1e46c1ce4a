// Starts `gatherflow lsp`, which does all the work.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** A YAML flow that is named otherwise is still read from disk, as part of its folder. */
const DOCUMENTS = ["**/*.agent.{yaml,yml}", "**/locales/*/*.json", "**/*.rules"];

/** @type {LanguageClient | undefined} */
let client;
/** Starts and stops wait for each other, so that two servers never run. */
let pending = Promise.resolve();

/** @param {vscode.FileSystemWatcher} watcher */
async function start(watcher) {
  const settings = vscode.workspace.getConfiguration("gatherflow");
  const command = settings.get("path") || "gatherflow";
  const search = ["--channel", settings.get("verify.channel", "chat"), "--verify-time", `${settings.get("verify.seconds", 5)}`];
  const documentSelector = [
    ...["file", "untitled"].map((scheme) => ({ scheme, language: "abl" })),
    ...DOCUMENTS.map((pattern) => ({ scheme: "file", pattern })),
  ];
  const server = { command: `${command}`, args: ["lsp", ...search] };
  client = new LanguageClient("gatherflow", server, { documentSelector, synchronize: { fileEvents: watcher } });
  try {
    await client.start();
  } catch {
    client = undefined;
    void vscode.window.showErrorMessage(`Cannot run "${command} lsp". Install gatherflow, or set gatherflow.path.`);
  }
}

async function stop() {
  const running = client;
  client = undefined;
  // A server that has died cannot be stopped, and need not be.
  await running?.stop().catch(() => undefined);
}

/** @param {vscode.ExtensionContext} context */
exports.activate = (context) => {
  const watcher = vscode.workspace.createFileSystemWatcher("**/*.{abl,yaml,yml,json,rules}");
  const restart = () => (pending = pending.then(stop).then(() => start(watcher)));
  context.subscriptions.push(
    watcher,
    vscode.commands.registerCommand("gatherflow.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("gatherflow") && restart()),
  );
  return restart();
};

exports.deactivate = () => pending.then(stop);
