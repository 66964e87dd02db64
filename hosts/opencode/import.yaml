# What `init` and `import` need beyond the other descriptors. docs/adopting.md describes the keys.
rank: 4
marks: [.opencode/, opencode.json, opencode.jsonc]
rulesync: [opencode]
places:
  - {kind: role, folder: .opencode/agent, suffix: .md}
  - {kind: workflow, folder: .opencode/command, suffix: .md}
  - {kind: skill, folder: .opencode/skill}
roles:
  tool_switches_key: tools # the older form: `tools: {write: false}`
  tools: {write: write, patch: edit}
servers: [{file: .opencode/opencode.json, stays: true}]
unread: [.opencode/plugin/*, .opencode/plugins/*]
unread_keys:
  opencode.json: &keys [agent, command, instructions]
  opencode.jsonc: *keys
