name: A failed deploy keeps the changes
baseUrl: http://127.0.0.1:5783
timeoutMs: 60000
lock: node-red
networkRules:
  - { urlPattern: "**/flows", method: POST, action: stub, status: 503, body: Down for maintenance }
before:
  - { type: use, test: ../shared/open-an-empty-editor.yaml }
steps:
  - { type: drag, target: { css: "[data-palette-type=comment]" }, to: { css: "#red-ui-workspace-chart" }, toPosition: { x: 600, y: 200 } }
  - { type: click, target: { role: link, name: Deploy } }
  - { type: assertText, target: { css: .red-ui-notification-error }, value: "Deploy failed: Down for maintenance" }
  - { type: assertTexts, target: { css: .red-ui-flow-node-group }, values: [ comment ] }
  - { type: assertAttribute, target: { role: link, name: Deploy }, attribute: class, matches: disabled, not: true }
