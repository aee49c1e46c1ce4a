// Runs the grammar through the tokeniser that VS Code uses.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

const GRAMMAR = path.join(__dirname, "../syntaxes/abl.tmLanguage.json");
const FLOWS = path.join(__dirname, "../../../flows");

const grammar = new textmate.Registry({
  onigLib: oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => oniguruma),
  loadGrammar: async () => textmate.parseRawGrammar(fs.readFileSync(GRAMMAR, "utf8"), GRAMMAR),
}).loadGrammar("source.abl");

/**
 * Each token's text, and its innermost scope.
 * @param {string} text
 * @returns {Promise<[string, string][]>}
 */
async function tokens(text) {
  const loaded = await grammar;
  assert.ok(loaded);
  let state = textmate.INITIAL;
  return text.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = loaded.tokenizeLine(line, state);
    state = ruleStack;
    return tokens.map(
      /** @returns {[string, string]} */
      (token) => [line.slice(token.startIndex, token.endIndex).trim(), token.scopes.at(-1)?.replace(/\.abl$/, "") ?? ""],
    );
  });
}

/** @type {[string, Record<string, string>][]} */
const CASES = [
  ["# note\n  // other", { "# note": "comment.line", "// other": "comment.line" }],
  ["AGENT: Desk", { AGENT: "keyword.other.section" }],
  ["    - size: required\n      max_retries: 3", { size: "entity.name.tag", required: "constant.language", 3: "constant.numeric" }],
  ["    THEN: pay", { THEN: "entity.name.tag", pay: "entity.name.function" }],
  ['    THEN: ESCALATE with REASON: "Why"', { ESCALATE: "keyword.control", Why: "string.quoted.double" }],
  [
    "    - IF: LENGTH(code) > 4 AND code matches /^[/a]+$/",
    { LENGTH: "support.function", code: "variable.other", AND: "keyword.operator.word", "/^[/a]+$/": "string.regexp" },
  ],
  [
    `    RESPOND: "Press # {{#if n}}{{SAY(n, 'spell')}}{{/if}} AND wait"`,
    { "Press #": "string.quoted.double", "#if": "keyword.control", spell: "string.quoted.single", "AND wait": "string.quoted.double" },
  ],
  ["    prompt: It's 3 or true\n    type: date", { "It's 3 or true": "source", type: "entity.name.tag" }],
  ["  find(id: string) -> {date: date}", { find: "entity.name.function", id: "variable.parameter", string: "support.type" }],
  ["      total = price * 2", { total: "variable.other", "*": "keyword.operator" }],
  [
    "    RESPOND: |\n      # Menu: {{dish}}\n\n      More\n    THEN: next",
    { "# Menu:": "string.unquoted.block", dish: "variable.other", More: "string.unquoted.block", THEN: "entity.name.tag" },
  ],
  ["  - RESPOND: >\n      Text\n    THEN: next", { Text: "string.unquoted.block", THEN: "entity.name.tag" }],
  ['    RESPOND: "Half {{typ\n    THEN: next', { typ: "variable.other", THEN: "entity.name.tag" }],
];

for (const [text, expected] of CASES) {
  test(JSON.stringify(text), async () => {
    const scopes = new Map(await tokens(text));
    assert.deepEqual(Object.fromEntries(Object.keys(expected).map((part) => [part, scopes.get(part)])), expected);
  });
}

test("nothing in an example flow runs on into the steps after it", async () => {
  const names = fs.readdirSync(FLOWS, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".abl"));
  assert.ok(names.length > 0);
  for (const name of names) {
    const text = fs.readFileSync(path.join(FLOWS, name), "utf8");
    const keys = (await tokens(text)).filter(([part, scope]) => part === "REASONING" && scope === "entity.name.tag");
    assert.equal(keys.length, text.split("REASONING:").length - 1, name);
  }
});
