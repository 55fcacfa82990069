name: Pasted nodes are imported
baseUrl: http://127.0.0.1:5783
timeoutMs: 60000
lock: node-red
before:
  - { type: use, test: ../shared/open-an-empty-editor.yaml }
steps:
  - { type: click, target: { css: "#red-ui-header-button-sidemenu" }, key: 0e677f69 }
  - { type: click, target: { role: link, name: Import, exact: false }, key: 8c036d0a }
  - { type: fill, target: { css: "#red-ui-clipboard-dialog-import-text" }, value: '[{"id":"n1","type":"comment","name":"Read me first","x":200,"y":100,"wires":[]}]', key: a59507c4 }
  - { type: press, target: { css: "#red-ui-clipboard-dialog-import-text" }, key: End, stepKey: 67d38973 }
  - { type: click, target: { role: button, name: Import }, key: 98c43407 }
  - { type: click, target: { css: .red-ui-flow-node, scope: { css: .red-ui-flow-node-group } }, key: 8b87aca5 }
  - { type: assertTexts, target: { css: .red-ui-flow-node-group }, values: [ Read me first ] }
