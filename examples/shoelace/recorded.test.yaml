name: Sign up with web components
baseUrl: http://127.0.0.1:5781
steps:
  - { type: goto, url: /shoelace/, key: ca51ed93 }
  - { type: fill, target: { role: textbox, name: Name * }, value: Ada, key: 843b0dcf }
  - { type: click, target: { role: combobox, name: Plan }, key: ad25890a }
  - { type: click, target: { role: option, name: Team }, key: 1dffc341 }
  - { type: check, target: { role: radio, name: Yearly }, key: 5e4e297d }
  - { type: fill, target: { role: textbox, name: Notes }, value: Two seats, key: d23e6ca5 }
  - { type: uncheck, target: { role: switch, name: Send me news }, key: 2850d19f }
  - { type: check, target: { role: checkbox, name: Accept the terms * }, key: c0118a91 }
  - { type: click, target: { role: button, name: Sign up }, key: 373b605b }
  - { type: click, target: { role: button, name: Sign up, scope: { css: sl-dialog } }, key: f401a204 }
  - { type: assertText, target: { role: status }, value: "notes: Two seats, plan: team, billing: yearly, name: Ada, terms: on", exact: true, key: 66ac5d57 }
