name: A flow is renamed
baseUrl: http://127.0.0.1:5783
timeoutMs: 60000
lock: node-red
before:
  - { type: use, test: ../shared/open-an-empty-editor.yaml }
steps:
  - { type: click, target: { role: link, name: Home }, count: 2 }
  - { type: fill, target: { label: Name }, value: Billing }
  - { type: click, target: { role: button, name: Done } }
  - { type: assertTexts, target: { css: "#red-ui-workspace-tabs li" }, values: [ Billing ] }
