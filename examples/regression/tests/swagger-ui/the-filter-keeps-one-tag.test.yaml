name: The filter keeps one tag
baseUrl: http://127.0.0.1:5783
timeoutMs: 60000
steps:
  - { type: goto, url: /docs/, key: 2415b9eb }
  - { type: fill, target: { role: textbox, name: Filter by tag or path }, value: loans, key: 26f1d893 }
  - { type: assertTexts, target: { css: .opblock-summary-description }, values: [ List your loans ] }
