name: A library card opens the loans
baseUrl: http://127.0.0.1:5783
timeoutMs: 60000
steps:
  - { type: goto, url: /docs/, key: 66321b10 }
  - { type: click, target: { role: button, name: Authorize }, key: bd37e522 }
  - { type: fill, target: { role: textbox, scope: { css: form } }, value: card-42, key: 16b53f47 }
  - { type: click, target: { role: button, name: Apply credentials, scope: { css: .auth-btn-wrapper } }, key: b78193dd }
  - { type: click, target: { role: button, name: Close }, key: 09900da4 }
  - { type: click, target: { role: button, name: get /loans }, key: acb15650 }
  - { type: click, target: { role: button, name: Try it out }, key: cf3c6a68 }
  - { type: click, target: { role: button, name: Execute }, key: 4c6d00a3 }
  - { type: assertText, target: { css: .response-col_status, scope: { role: row, hasText: Response body } }, value: "200", exact: true, key: 5097f1a8 }
  - { type: assertResponse, url: /api/loans, jsonPath: 0.book, value: emma }
