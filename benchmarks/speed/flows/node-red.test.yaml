# node-red.spec.mjs is the same flow.
name: Node-RED
timeoutMs: 30000
steps:
  - { type: goto, url: / }
  - { type: assertVisible, target: { role: link, name: Flow 1 } }
  - { type: assertHidden, target: { css: '#red-ui-loading-progress' } }
  - { type: fill, target: { placeholder: filter nodes }, value: switch }
  - { type: assertHidden, target: { css: '.red-ui-palette-node[data-palette-type=inject]' } }
  - { type: click, target: { role: link, name: Flow 1 }, count: 2 }
  - { type: fill, target: { label: Name }, value: Nightly seat counts }
  - { type: click, target: { role: button, name: Done } }
  - {
      type: assertTexts,
      target: { css: '#red-ui-workspace-tabs li' },
      values: [Nightly seat counts],
    }
