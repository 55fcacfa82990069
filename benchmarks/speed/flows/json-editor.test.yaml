# json-editor.spec.mjs is the same flow.
name: JSON Editor
timeoutMs: 30000
steps:
  - { type: goto, url: /json-editor.html }
  - { type: assertVisible, target: { text: description } }
  - { type: click, target: { css: '[title="Expand all fields"]' } }
  - { type: fill, target: { css: .jsoneditor-search input }, value: Apache }
  - { type: assertText, target: { css: .jsoneditor-results }, value: 1 result }
  - { type: click, target: { css: '[title="Switch Editor Mode"]' } }
  - { type: click, target: { css: '[title="Switch to plain text editor"]' } }
  - { type: assertValue, target: { css: textarea.jsoneditor-text }, matches: Apache-2.0 }
