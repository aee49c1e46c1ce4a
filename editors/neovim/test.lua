-- Drives the server through Neovim's own client and commands. `.ci/editor.sh` runs it in an empty folder.

local PATIENCE_MS = 60000

local FLOW = {
  "AGENT: Ferry",
  'GOAL: "Sell a crossing."',
  "",
  "FLOW:",
  "  ask:",
  "    REASONING: no",
  "    GATHER:",
  "      - riders: optional",
  "        type: integer",
  '        prompt: "How many riders?"',
  "    THEN:    tell",
  "  tell:",
  "    REASONING: false",
  '    RESPOND: "😀 Café seats for {{riders}} riders."',
  "    THEN: COMPLETE",
}

---@param number integer
---@return string
local function line(number)
  return vim.fn.getline(number)
end

---@param what string
---@param expected any
---@param observe fun(): any
local function await(what, expected, observe)
  local holds = vim.wait(PATIENCE_MS, function()
    return vim.deep_equal(observe(), expected)
  end, 10)
  assert(holds, what .. ": " .. vim.inspect(observe()))
  io.stdout:write("ok: " .. what .. "\n")
end

---@return string[]
local function codes()
  return vim.tbl_map(function(diagnostic)
    return diagnostic.code or diagnostic.user_data.lsp.code
  end, vim.diagnostic.get(0))
end

---@param number integer
---@param text string
local function go_to(number, text)
  vim.api.nvim_win_set_cursor(0, { number, line(number):find(text, 1, true) - 1 })
end

---@param method string
---@return any
local function ask(method)
  local params = vim.lsp.util.make_position_params()
  params.context = { includeDeclaration = true }
  return select(2, next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, PATIENCE_MS))).result
end

local function run()
  local file = assert(io.open("ferry line.agent.abl", "wb"))
  file:write("\239\187\191" .. table.concat(FLOW, "\r\n") .. "\r\n")
  file:close()
  vim.cmd("edit ferry\\ line.agent.abl")
  await("diagnostics on opening", { "BOOLEAN_SPELLING" }, codes)

  vim.ui.select = function(actions, _, choose)
    choose(actions[1])
  end
  go_to(6, "no")
  vim.lsp.buf.code_action()
  await("a quick fix", { "    REASONING: false", {} }, function()
    return { line(6), codes() }
  end)

  vim.fn.setline(15, "    THEN: as")
  await("diagnostics while typing", true, function()
    return vim.tbl_contains(codes(), "DANGLING_STEP_REF")
  end)
  go_to(15, "as")
  await("completion", { "ask" }, function()
    return vim.tbl_map(function(match)
      return match.word
    end, vim.lsp.util.text_document_completion_list_to_complete_items(ask("completion"), "as"))
  end)
  vim.fn.setline(15, FLOW[15])

  go_to(14, "riders}}")
  await("hover", true, function()
    return ask("hover").contents.value:find("type: integer", 1, true) ~= nil
  end)
  await("references and the outline", { 2, "tell" }, function()
    return { #ask("references"), ask("documentSymbol")[3].children[2].name }
  end)
  vim.lsp.buf.definition()
  await("go to definition", { 8, 8 }, function()
    return vim.api.nvim_win_get_cursor(0)
  end)

  vim.lsp.buf.rename("party")
  await("rename", { "      - party: optional", FLOW[10], (FLOW[14]:gsub("{{riders", "{{party")) }, function()
    return { line(8), line(10), line(14) }
  end)

  local format = vim.lsp.buf.format or vim.lsp.buf.formatting_sync
  format({ timeout_ms = PATIENCE_MS }, PATIENCE_MS)
  await("formatting", { "    THEN: tell", "", "  tell:", 16 }, function()
    return { line(11), line(12), line(13), vim.fn.line("$") }
  end)

  vim.cmd("silent write")
  await("verify on save", true, function()
    return vim.tbl_contains(codes(), "unset_read")
  end)
end

local has_passed, cause = pcall(run)
if not has_passed then
  io.stderr:write(tostring(cause) .. "\n")
end
vim.cmd(has_passed and "qall!" or "cquit")
