name: The palette looks right
tags: [ visual ]
baseUrl: http://127.0.0.1:5783
timeoutMs: 60000
lock: node-red
before:
  - { type: use, test: ../shared/open-an-empty-editor.yaml }
steps:
  - { type: visualCheckpoint, name: Common nodes, target: { css: "#red-ui-palette-container-common" } }
