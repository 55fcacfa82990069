name: A required parameter is asked for
baseUrl: http://127.0.0.1:5783
timeoutMs: 60000
steps:
  - { type: use, test: ../shared/try-out-an-operation.yaml, with: { operation: "get /books/{id}" } }
  - { type: click, target: { role: button, name: Execute } }
  - { type: assertAttribute, target: { placeholder: id }, attribute: class, matches: invalid }
  - { type: assertHidden, target: { css: .live-responses-table } }
