description: Score the whole implementation against the specification and the plan
artifact_type: finished implementation
workflow: review
requires:
  - {path: artifacts/execution.md, made_in: execute}
  - {path: artifacts/verification.md, made_in: verify}
verdicts: {pass: 56, needs_fixes: 42, needs_rework: 28}
against: [clarified/spec.md, clarified/plan.md]
dimensions:
  - {name: Correctness, question: "Does the code do what the specification says?"}
  - {name: Completeness, question: "Is every acceptance criterion met?"}
  - {name: Wiring, question: "Is every path connected from end to end?"}
  - {name: Verification, question: "Does each claim have evidence, such as a test or a type check?"}
  - {name: Drift, question: "Does the implementation follow the approved plan?"}
  - {name: Quality, question: "Are style, names, error handling and security sound?"}
  - {name: Documentation, question: "Do the changelog, commit messages and comments explain the change?"}
