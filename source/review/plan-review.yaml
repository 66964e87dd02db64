description: Check that the plan can be carried out task by task
artifact_type: implementation plan
workflow: plan-review
subject: artifact
requires:
  - {path: clarified/spec.md, made_in: specify, approved_in: spec-challenge}
  - {path: clarified/design.md, made_in: design}
dimensions:
  - {name: Completeness, question: "Does every design decision lead to a task?"}
  - {name: Ordering, question: "Are the dependencies right, and are the tasks that can run in parallel marked?"}
  - {name: Atomicity, question: "Can each task be finished in one sitting?"}
  - {name: Testability, question: "Does each task say exactly how it is verified?"}
  - {name: Edge cases, question: "Are the error paths planned?"}
  - {name: Security, question: "Are authentication, injection and data exposure dealt with?"}
  - {name: Integration, question: "Do the tasks join up from end to end?"}
