name: A book is read by its id
baseUrl: http://127.0.0.1:5783
timeoutMs: 60000
rows:
  - { id: walden, title: Walden, copies: "36" }
  - { id: ilias, title: Ἰλιάς, copies: "5" }
steps:
  - { type: use, test: ../shared/try-out-an-operation.yaml, with: { operation: "get /books/{id}" } }
  - { type: fill, target: { role: textbox, name: id }, value: "{{id}}" }
  - { type: click, target: { role: button, name: Execute } }
  - { type: assertText, target: { css: .live-responses-table tbody .response-col_status }, value: "200" }
  - { type: assertText, target: { css: .live-responses-table .highlight-code }, value: "\"title\": \"{{title}}\"" }
  - { type: assertText, target: { css: .live-responses-table .highlight-code }, value: "\"copies\": {{copies}}" }
