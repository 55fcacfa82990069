# yaml-language-server: $schema=../../schema/test.schema.json
name: Add and complete todos
baseUrl: http://127.0.0.1:5780
vars: { build: react }
steps:
  - { type: goto, url: "/{{build}}/" }
  - { type: fill, target: { placeholder: "What needs to be done?" }, value: Buy tickets }
  - { type: press, key: Enter }
  - { type: fill, target: { placeholder: "What needs to be done?" }, value: Find our seats }
  - { type: press, key: Enter }
  - { type: assertTexts, target: { css: "#todo-list label" }, values: [Buy tickets, Find our seats] }
  - { type: check, target: { role: checkbox, scope: { role: listitem, hasText: Buy tickets } } }
  - { type: assertText, target: { css: "#todo-count" }, value: 1 item left }
  - { type: click, target: { role: link, name: Completed } }
  - { type: assertTexts, target: { css: "#todo-list label" }, values: [Buy tickets] }
