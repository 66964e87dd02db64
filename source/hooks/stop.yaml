description: Write the active run's handoff when the agent stops
event: stop
builtin: stop
timeout: 30
input_contract:
  required: [project_root]
output_contract:
  produces: []
allowed_side_effects: [write_summary, append_event]
