description: Hold the design against the approved specification
artifact_type: design document
workflow: design-review
subject: artifact
requires:
  - {path: clarified/spec.md, made_in: specify, approved_in: spec-challenge}
dimensions:
  - {name: Spec coverage, question: "Does the design meet every acceptance criterion that has a visible part?"}
  - {name: Design-spec consistency, question: "Does the design add anything that the specification lacks?"}
  - name: Accessibility
    question: Does contrast meet WCAG 2.1 AA, does every control show focus, and are touch targets at least 44 by 44 px?
  - {name: Visual consistency, question: "Do the design tokens form one system, in light and in dark mode?"}
  - name: Exported-code fidelity
    question: Do the exported scaffolds match the designs? A mismatch is a fault of the design, not of later work.
