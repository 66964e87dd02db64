description: Stop the work when a loop of the active run has reached its cap
event: before_tool
tools: [shell, edit, write]
builtin: loop_cap
timeout: 10
input_contract:
  required: [tool, project_root]
output_contract:
  produces: [block]
allowed_side_effects: []
