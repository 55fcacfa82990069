name: The overview lists every operation
tags: [ visual ]
baseUrl: http://127.0.0.1:5783
timeoutMs: 60000
steps:
  - { type: goto, url: /docs/ }
  - { type: assertTexts, target: { css: .opblock-summary-description }, values: [ List books, Add a book, Read a book, List your loans ] }
  - { type: visualCheckpoint, name: Overview, fullPage: true }
