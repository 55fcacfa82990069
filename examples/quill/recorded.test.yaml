name: Write a note with formatting
baseUrl: http://127.0.0.1:5781
steps:
  - { type: goto, url: /quill/, key: 0af0e159 }
  - { type: fill, target: { css: 'div[data-placeholder="Write a note"]' }, value: "Ship on ", key: 8bdcf0dc }
  - { type: click, target: { role: button, name: bold }, key: bd1e142d }
  - { type: type, target: { css: 'div[data-placeholder="Write a note"]' }, value: Friday, key: 70ac9273 }
  - { type: click, target: { role: button, name: bold }, key: da0ee055 }
  - { type: press, target: { css: 'div[data-placeholder="Write a note"]' }, key: Enter, stepKey: "36406110" }
  - { type: click, target: { role: button, name: "list: bullet" }, key: 616a58df }
  - { type: type, target: { css: 'div[data-placeholder="Write a note"]' }, value: Tests, key: 26325c20 }
  - { type: press, target: { css: 'div[data-placeholder="Write a note"]' }, key: Enter, stepKey: e5c4e8b9 }
  - { type: type, target: { css: 'div[data-placeholder="Write a note"]' }, value: Docs, key: 0b6f2b50 }
  - { type: click, target: { role: button, name: Publish }, key: 45e0e161 }
  - { type: assertText, target: { css: "#published" }, value: <p>Ship on <strong>Friday</strong></p><ul><li>Tests</li><li>Docs</li></ul>, exact: true, key: c30f4fde }
