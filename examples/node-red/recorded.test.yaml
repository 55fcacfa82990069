name: Wire a flow and see its message
baseUrl: http://127.0.0.1:5782
steps:
  - { type: goto, url: /, key: a525bccd }
  - { type: drag, target: { text: inject }, to: { css: svg, scope: { css: "#red-ui-workspace-chart" } }, toPosition: { x: 150, y: 100 }, key: d49f74c5 }
  - { type: drag, target: { text: debug }, to: { css: svg, scope: { css: "#red-ui-workspace-chart" } }, toPosition: { x: 450, y: 100 }, key: d1de8144 }
  - { type: drag, target: { css: .red-ui-flow-port-output }, to: { css: .red-ui-flow-port-input }, key: 3a2cc7ba }
  - { type: click, target: { css: .red-ui-flow-node, scope: { css: .red-ui-flow-node-group, hasText: debug 1 } }, count: 2, key: 20db088c }
  - { type: fill, target: { label: Name }, value: Printer, key: ba3204ab }
  - { type: click, target: { role: button, name: Done }, key: 8c46d68b }
  - { type: click, target: { role: link, name: Deploy }, key: fc12e9ec }
  - { type: assertVisible, target: Successfully deployed, key: db6031ad }
  - { type: click, target: { css: "#red-ui-tab-debug-link-button" }, key: 8100a725 }
  - { type: click, target: { css: .red-ui-flow-node-button-button, scope: { css: .red-ui-flow-node-group, hasText: timestamp } }, key: 412841db }
  - { type: assertText, target: { css: .red-ui-debug-msg-name }, value: "node: Printer", key: 533d56c3 }
