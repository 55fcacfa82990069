name: An unknown book is not found
baseUrl: http://127.0.0.1:5783
timeoutMs: 60000
steps:
  - { type: use, test: ../shared/try-out-an-operation.yaml, with: { operation: "get /books/{id}" } }
  - { type: fill, target: { role: textbox, name: id }, value: ulysses }
  - { type: click, target: { role: button, name: Execute } }
  - { type: assertText, target: { css: .live-responses-table tbody .response-col_status }, value: "404" }
  - { type: assertText, target: { css: .live-responses-table .highlight-code }, value: No such book }
