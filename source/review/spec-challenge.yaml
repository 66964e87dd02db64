description: Challenge the specification before anything is built on it
artifact_type: specification
workflow: spec-challenge
subject: artifact
against: [clarified/clarification.md]
dimensions:
  - {name: Completeness, question: "Is every requirement covered?"}
  - {name: Testability, question: "Can each criterion be verified?"}
  - {name: Ambiguity, question: "Can any statement be read in two ways?"}
  - {name: Assumptions, question: "Is every assumption written down?"}
  - {name: Scope creep, question: "Does anything go beyond the request?"}
