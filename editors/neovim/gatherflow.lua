-- Starts `gatherflow lsp` for flows. Copy this file to ~/.config/nvim/plugin/. It needs Neovim 0.7 or later.

---@type table<string, integer>
local clients = {}

---@param event {buf: integer}
local function attach(event)
  local root = vim.fn.getcwd()
  if not (clients[root] and vim.lsp.get_client_by_id(clients[root])) then
    clients[root] = vim.lsp.start_client({ name = "gatherflow", cmd = { "gatherflow", "lsp" }, root_dir = root })
  end
  if clients[root] then
    vim.lsp.buf_attach_client(event.buf, clients[root])
    vim.bo[event.buf].omnifunc = "v:lua.vim.lsp.omnifunc"
  end
end

vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile" }, {
  pattern = { "*.abl", "*.agent.yaml", "*.agent.yml" },
  callback = attach,
})
