description: Check that the request is understood well enough to specify
artifact_type: clarification
workflow: clarify
subject: artifact
dimensions: spec-challenge
