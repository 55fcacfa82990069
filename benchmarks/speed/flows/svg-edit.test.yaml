# svg-edit.spec.mjs is the same flow.
name: SVG-Edit
timeoutMs: 30000
steps:
  - { type: goto, url: / }
  - { type: click, target: { role: button, name: OK } }
  - { type: click, target: { css: '#tool_text' } }
  - { type: click, target: { css: '#svgroot' } }
  - { type: type, value: Opening night }
  - { type: assertText, target: { css: '#svgcontent text' }, value: Opening night }
  - { type: click, target: { css: '#tool_source' } }
  - { type: assertValue, target: { css: '#svg_source_textarea' }, matches: Opening night }
