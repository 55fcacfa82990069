name: A test is made, edited and saved
timeoutMs: 60000
steps:
  - { type: use, test: sign-in.flow.yaml }
  - { type: click, target: { role: button, name: New test } }
  - { type: fill, target: { label: Name }, value: Made by a smoke test }
  - { type: click, target: { role: button, name: Create } }
  - {
      type: click,
      target: { role: button, name: Add a step, scope: { role: region, name: Steps } },
    }
  - { type: click, target: { role: option, name: Go to } }
  - { type: fill, target: { label: Address }, value: /demo }
  - { type: assertVisible, target: { text: Unsaved changes } }
  - { type: click, target: { role: button, name: Save } }
  - { type: assertVisible, target: { text: Version 2 } }
  - { type: reload }
  - { type: assertText, target: { role: list, name: Steps }, value: Go to /demo }
