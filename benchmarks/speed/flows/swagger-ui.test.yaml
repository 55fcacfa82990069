# swagger-ui.spec.mjs is the same flow.
name: Swagger UI
timeoutMs: 30000
steps:
  - { type: goto, url: /swagger-ui/index.html }
  - { type: click, target: { role: button, name: Read an author, exact: false } }
  - { type: click, target: { role: button, name: Try it out } }
  - { type: fill, target: { placeholder: id }, value: octavia-e-butler }
  - { type: select, target: { css: .parameters select }, value: full }
  - { type: click, target: { role: button, name: Execute } }
  - { type: assertText, target: { css: .request-url pre }, value: 'octavia-e-butler?format=full' }
  - { type: click, target: { role: button, name: Clear } }
  - { type: assertHidden, target: { css: .live-responses-table } }
