description: Check that the research can carry the later phases
artifact_type: research brief
workflow: discover
subject: artifact
dimensions:
  - {name: Coverage, question: "Was every topic of the request researched?"}
  - {name: Source quality, question: "Are the sources authoritative and current?"}
  - {name: Relevance, question: "Does the research answer the questions that were asked?"}
  - {name: Gaps, question: "Is anything missing that would block a later phase?"}
  - {name: Contradictions, question: "Where sources disagree, does the brief say so?"}
