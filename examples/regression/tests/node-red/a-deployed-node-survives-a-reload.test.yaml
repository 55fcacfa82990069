name: A deployed node survives a reload
baseUrl: http://127.0.0.1:5783
timeoutMs: 60000
lock: node-red
before:
  - { type: use, test: ../shared/open-an-empty-editor.yaml }
steps:
  - { type: drag, target: { css: "[data-palette-type=comment]" }, to: { css: "#red-ui-workspace-chart" }, toPosition: { x: 600, y: 200 } }
  - { type: click, target: { role: link, name: Deploy } }
  - { type: assertResponse, url: /flows, method: POST, status: 200, requestContains: '"type":"comment"' }
  - { type: assertVisible, target: { text: Successfully deployed } }
  - { type: reload }
  - { type: assertTexts, target: { css: .red-ui-flow-node-group }, values: [ comment ] }
