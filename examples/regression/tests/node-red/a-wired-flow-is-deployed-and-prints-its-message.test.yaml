name: A wired flow is deployed, and prints its message
baseUrl: http://127.0.0.1:5783
timeoutMs: 60000
lock: node-red
before:
  - { type: use, test: ../shared/open-an-empty-editor.yaml }
steps:
  - { type: drag, target: { text: inject }, to: { css: .red-ui-workspace-chart-background }, toPosition: { x: 149, y: 449 }, key: 3678fd0e }
  - { type: drag, target: { text: debug }, to: { css: .red-ui-workspace-chart-background }, toPosition: { x: 449, y: 449 }, key: e62f38c8 }
  - { type: drag, target: { css: .red-ui-flow-port-output }, to: { css: .red-ui-flow-port-input }, key: 86dadc9f }
  - { type: click, target: { css: .red-ui-flow-node, scope: { css: .red-ui-flow-node-group, hasText: debug 1 } }, count: 2, key: a9b963be }
  - { type: fill, target: { label: Name }, value: Printer, key: a1dd21a6 }
  - { type: click, target: { role: button, name: Done }, key: 2bb21d02 }
  - { type: click, target: { role: link, name: Deploy }, key: fb968e1f }
  - { type: assertVisible, target: { text: Successfully deployed }, key: abbe7dc1 }
  - { type: click, target: { css: "#red-ui-tab-debug-link-button" }, key: 99aeea7f }
  - { type: click, target: { css: .red-ui-flow-node-button-button, scope: { css: .red-ui-flow-node-group, hasText: timestamp } }, key: 3d30fe1f }
  - { type: assertText, target: { css: .red-ui-debug-msg-name }, value: "node: Printer", exact: true, key: eb9182b2 }
