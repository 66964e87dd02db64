description: Write the active run's summary before the context is compacted
event: before_compact
builtin: before_compact
timeout: 30
input_contract:
  required: [project_root]
output_contract:
  produces: []
allowed_side_effects: [write_summary, append_event]
