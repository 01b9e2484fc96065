-- Drives Neovim as a user's keys would. Any failed assertion ends it with status 1.

local function await(what, is_there)
  assert(vim.wait(60000, is_there, 10), "gave up waiting for " .. what)
end

local function edit(name, lines)
  vim.fn.writefile(lines, name)
  vim.cmd.edit(name)
  await("a finding in " .. name, function() return #vim.diagnostic.get(0) > 0 end)
  return vim.diagnostic.get(0)[1]
end

local function underlined(found)
  return vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1]
end

local function take_the_only_action(found)
  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, 0 })
  vim.lsp.buf.code_action({ apply = true })
  await("the finding to go", function() return #vim.diagnostic.get(0) == 0 end)
  vim.cmd.write()
end

-- A file with CRLF, and a readable condition where Katib needs gjson.
local found = edit("tune.yaml", {
  "kind: Experiment\r",
  "spec:\r",
  "  trialTemplate:\r",
  "    trialSpec: {apiVersion: batch/v1, kind: Job}\r",
  '    successCondition: condition("Complete")\r',
})
assert(found.code == "not-gjson", found.code)
take_the_only_action(found)
local line = vim.api.nvim_get_current_line()
assert(line == '    successCondition: status.conditions.#(type=="Complete")#|#(status=="True")#', line)

vim.api.nvim_win_set_cursor(0, { 5, 24 })
vim.lsp.buf.hover()
await("the hover", function() return vim.b.lsp_floating_preview ~= nil end)
local hover = table.concat(vim.api.nvim_buf_get_lines(vim.fn.winbufnr(vim.b.lsp_floating_preview), 0, -1, false))
assert(hover:find("succeeded after a retry"), hover)

-- Text that isn't ASCII before the place, and a kind from the project's CRD.
found = edit("rules.yaml", {
  "version: 1",
  "rules:",
  [[- {group: example.com, kind: Render, message: '"é😀"', success: status.state == "DONE"}]],
})
assert(underlined(found) == '"DONE"', underlined(found))
take_the_only_action(found)
assert(vim.api.nvim_get_current_line():find('== "Done"}$'))

vim.api.nvim_win_set_cursor(0, { 3, vim.api.nvim_get_current_line():find("Done") - 1 })
local client = vim.lsp.get_clients({ name = "jobcond" })[1]
local position = vim.lsp.util.make_position_params(0, client.offset_encoding)
local items = client:request_sync("textDocument/completion", position, 60000).result.items
local labels = table.concat(vim.tbl_map(function(item) return item.label end, items), " ")
assert(labels == "Broken Done Queued", labels)
