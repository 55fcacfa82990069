name: Books are listed by genre
baseUrl: http://127.0.0.1:5783
timeoutMs: 60000
steps:
  - { type: use, test: ../shared/try-out-an-operation.yaml, with: { operation: get /books } }
  - { type: select, target: { css: .parameters select }, value: novel }
  - { type: click, target: { role: button, name: Execute } }
  - { type: assertText, target: { css: .request-url pre }, value: "{{baseUrl}}/api/books?genre=novel", exact: true }
  - { type: assertText, target: { css: .live-responses-table .highlight-code }, value: Jane Austen }
  - { type: assertText, target: { css: .live-responses-table .highlight-code }, value: Walden, not: true }
