name: A flow is exported as a file
baseUrl: http://127.0.0.1:5783
timeoutMs: 60000
lock: node-red
before:
  - { type: use, test: ../shared/open-an-empty-editor.yaml }
steps:
  - { type: drag, target: { css: "[data-palette-type=comment]" }, to: { css: "#red-ui-workspace-chart" }, toPosition: { x: 600, y: 200 } }
  - { type: click, target: { css: "#red-ui-header-button-sidemenu" } }
  - { type: click, target: { role: link, name: Export, exact: false } }
  - { type: click, target: { role: button, name: Download } }
  - { type: assertDownload, filename: flows.json, contains: '"comment"' }
