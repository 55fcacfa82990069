name: A book is added
baseUrl: http://127.0.0.1:5783
timeoutMs: 60000
steps:
  - { type: use, test: ../shared/try-out-an-operation.yaml, with: { operation: post /books } }
  - { type: fill, target: { css: textarea.body-param__text }, value: '{ "title": "Middlemarch" }' }
  - { type: click, target: { role: button, name: Execute } }
  - { type: assertResponse, url: /api/books, method: POST, status: 201, requestContains: Middlemarch }
  - { type: assertText, target: { css: .live-responses-table .highlight-code }, value: '"title": "Middlemarch"' }
