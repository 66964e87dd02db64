description: Tell the agent how to use skills, what to run first and which run to resume
event: session_start
builtin: session_start
timeout: 10
input_contract:
  required: [project_root]
output_contract:
  produces: [context]
allowed_side_effects: []
