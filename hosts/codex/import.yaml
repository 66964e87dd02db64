# What `init` and `import` need beyond the other descriptors. docs/adopting.md describes the keys.
rank: 6
marks: [AGENTS.md, .codex/, .agents/skills/]
rulesync: [codexcli]
roles:
  read_only: {sandbox_mode: read-only}
unread_keys: {.codex/config.toml: [hooks, developer_instructions, project_doc_fallback_filenames]}
permissions: [.codex/rules/*.rules]
suggested_reviewer: true
is_default: true # listed when nothing shows which hosts a project uses
