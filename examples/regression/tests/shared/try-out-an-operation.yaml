name: Try out an operation
baseUrl: http://127.0.0.1:5783
vars: { operation: get /books }
steps:
  - { type: goto, url: /docs/ }
  - { type: click, target: { role: button, name: "{{operation}}" } }
  - { type: click, target: { role: button, name: Try it out } }
