# bpmn.spec.mjs is the same flow.
name: bpmn-js
timeoutMs: 30000
steps:
  - { type: goto, url: /bpmn.html }
  - { type: click, target: { css: '.djs-shape[data-element-id=StartEvent_1]' } }
  - { type: click, target: { css: '[title="Append task"]' } }
  - { type: fill, target: { css: .djs-direct-editing-content }, value: Sell seats }
  - { type: press, key: Enter }
  - { type: assertText, target: { css: .djs-shape.selected .djs-label }, value: Sell seats }
  - { type: click, target: { css: '[title="Append end event"]' } }
  - { type: assertCount, target: { css: .djs-connection }, count: 2 }
