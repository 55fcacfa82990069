name: The palette filters its nodes
baseUrl: http://127.0.0.1:5783
timeoutMs: 60000
lock: node-red
before:
  - { type: use, test: ../shared/open-an-empty-editor.yaml }
steps:
  - { type: fill, target: { role: textbox, name: filter nodes }, value: mqtt, key: 5bce6d65 }
  - { type: assertTexts, target: { css: .red-ui-palette-node }, values: [ mqtt in, mqtt out ] }
