name: The loans need a library card
baseUrl: http://127.0.0.1:5783
timeoutMs: 60000
steps:
  - { type: use, test: ../shared/try-out-an-operation.yaml, with: { operation: get /loans } }
  - { type: click, target: { role: button, name: Execute } }
  - { type: assertText, target: { css: .live-responses-table tbody .response-col_status }, value: "401" }
  - { type: assertText, target: { css: .live-responses-table .highlight-code }, value: Show your library card }
