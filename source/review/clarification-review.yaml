description: Check that the request is understood well enough to specify
artifact_type: clarification
workflow: clarify
subject: artifact
against: [clarified/research.md]
dimensions: spec-challenge
