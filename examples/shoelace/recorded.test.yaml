name: Sign up with web components
baseUrl: http://127.0.0.1:5781
steps:
  - { type: goto, url: /shoelace/, key: 784ab74f }
  - { type: fill, target: { role: textbox, name: Name * }, value: Ada, key: 20c8dd1a }
  - { type: click, target: { role: combobox, name: Plan }, key: "614e6684" }
  - { type: click, target: { role: option, name: Team }, key: c699f073 }
  - { type: check, target: { role: radio, name: Yearly }, key: 9365fa2d }
  - { type: fill, target: { role: textbox, name: Notes }, value: Two seats, key: c23e4c1c }
  - { type: uncheck, target: { role: switch, name: Send me news }, key: 7c3570ba }
  - { type: check, target: { role: checkbox, name: Accept the terms * }, key: 4db77b0f }
  - { type: click, target: { role: button, name: Sign up }, key: 12e2834b }
  - { type: click, target: { role: button, name: Sign up, scope: { css: sl-dialog } }, key: f7e7d5f2 }
  - { type: assertText, target: { role: status }, value: "notes: Two seats, plan: team, billing: yearly, name: Ada, terms: on", key: 3c76d7db }
