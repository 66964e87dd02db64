# yaml-language-server: $schema=schemas/manifest.schema.json
version: 1
name: Rolecast
hosts: [claude, codex, gemini, cursor, copilot, opencode, antigravity]
source: source
build: build
export: [package, plugin]
