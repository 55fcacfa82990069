# svg-edit.spec.mjs is the same flow.
name: SVG-Edit
timeoutMs: 30000
steps:
  - { type: goto, url: / }
  - { type: click, target: { role: button, name: OK } }
  - { type: click, target: { css: '#tool_source' } }
  - type: fill
    target: { css: '#svg_source_textarea' }
    value: <svg xmlns="http://www.w3.org/2000/svg"><text y="50">Opening night</text></svg>
  - { type: click, target: { css: '#tool_source_save' } }
  - { type: assertText, target: { css: '#svgcontent text' }, value: Opening night }
  - { type: click, target: { css: '#tool_undo' } }
  - { type: assertCount, target: { css: '#svgcontent text' }, count: 0 }
