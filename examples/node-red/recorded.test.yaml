name: Wire a flow and see its message
baseUrl: http://127.0.0.1:5782
steps:
  - { type: goto, url: /, key: fd7ba593 }
  - { type: drag, target: { text: inject, scope: { css: "#red-ui-palette-common" } }, to: { css: svg, scope: { css: "#red-ui-workspace-chart" } }, toPosition: { x: 150, y: 450 }, key: "17495603" }
  - { type: drag, target: { text: debug }, to: { css: svg, scope: { css: "#red-ui-workspace-chart" } }, toPosition: { x: 450, y: 450 }, key: d5263bb2 }
  - { type: drag, target: { css: .red-ui-flow-port-output }, to: { css: .red-ui-flow-port-input }, key: f4fb86c2 }
  - { type: click, target: { css: .red-ui-flow-node, scope: { css: .red-ui-flow-node-group, hasText: debug 1 } }, count: 2, key: c7b9b1e6 }
  - { type: fill, target: { label: Name }, value: Printer, key: 053d04e4 }
  - { type: click, target: { role: button, name: Done }, key: df2fcd59 }
  - { type: click, target: { role: link, name: Deploy }, key: 1d277b02 }
  - { type: assertVisible, target: Successfully deployed, key: 12510b82 }
  - { type: click, target: { css: "#red-ui-tab-debug-link-button" }, key: 0ac7484c }
  - { type: click, target: { css: .red-ui-flow-node-button-button, scope: { css: .red-ui-flow-node-group, hasText: timestamp } }, key: 8bdf3fdf }
  - { type: assertText, target: { css: .red-ui-debug-msg-name }, value: "node: Printer", exact: true, key: f82de8ea }
