name: Undo brings a deleted node back
baseUrl: http://127.0.0.1:5783
timeoutMs: 60000
lock: node-red
before:
  - { type: use, test: ../shared/open-an-empty-editor.yaml }
steps:
  - { type: drag, target: { text: comment }, to: { css: svg, scope: { css: "#red-ui-workspace-chart" } }, toPosition: { x: 600, y: 200 }, key: 327d2a76 }
  - { type: click, target: { css: .red-ui-flow-node, scope: { css: .red-ui-flow-node-group } }, key: e9fa61cf }
  - { type: press, key: Delete, stepKey: 672ddcfd }
  - { type: assertCount, target: { css: .red-ui-flow-node-group }, count: 0 }
  - { type: press, key: ControlOrMeta+z, stepKey: 79705bfa }
  - { type: assertTexts, target: { css: .red-ui-flow-node-group }, values: [ comment ] }
