name: An outage of the API is shown
baseUrl: http://127.0.0.1:5783
timeoutMs: 60000
networkRules:
  - { urlPattern: "**/api/**", action: stub, status: 503, body: Back in an hour }
steps:
  - { type: use, test: ../shared/try-out-an-operation.yaml, with: { operation: get /books } }
  - { type: click, target: { role: button, name: Execute } }
  - { type: assertText, target: { css: .live-responses-table tbody .response-col_status }, value: "503" }
  - { type: assertText, target: { css: .live-responses-table }, value: Back in an hour }
