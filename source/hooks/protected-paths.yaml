description: Block changes to protected paths and to generated files
event: before_tool
tools: [shell, edit, write]
builtin: protected_paths
timeout: 10
input_contract:
  required: [tool, project_root]
output_contract:
  produces: [block]
allowed_side_effects: []
