description: Review one task's changes before they are committed
artifact_type: code change
workflow: execute
subject: changes
per_task: true
against: [clarified/spec.md, clarified/design.md, clarified/plan.md]
dimensions:
  - {name: Correctness, question: "Does the code do what the specification says?"}
  - {name: Tests, question: "Do the tests run the real code, and can they fail?"}
  - {name: Wiring, question: "Is every new path connected to a caller?"}
  - {name: Drift, question: "Does the change stay within its task?"}
  - {name: Quality, question: "Are the names clear and the errors handled?"}
