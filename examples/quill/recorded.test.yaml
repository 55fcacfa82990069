name: Write a note with formatting
baseUrl: http://127.0.0.1:5781
steps:
  - { type: goto, url: /quill/, key: 0aadaabf }
  - { type: fill, target: { css: 'div[data-placeholder="Write a note"]' }, value: "Ship on ", key: 8367da4e }
  - { type: click, target: { role: button, name: bold }, key: f5a01e77 }
  - { type: type, target: { css: 'div[data-placeholder="Write a note"]' }, value: Friday, key: 37de6d45 }
  - { type: click, target: { role: button, name: bold }, key: 83ade066 }
  - { type: press, target: { css: 'div[data-placeholder="Write a note"]' }, key: Enter, stepKey: ef71c7e9 }
  - { type: click, target: { role: button, name: "list: bullet" }, key: ecc09275 }
  - { type: type, target: { css: 'div[data-placeholder="Write a note"]' }, value: Tests, key: 7cbea380 }
  - { type: press, target: { css: 'div[data-placeholder="Write a note"]' }, key: Enter, stepKey: be683d94 }
  - { type: type, target: { css: 'div[data-placeholder="Write a note"]' }, value: Docs, key: 6f3baffa }
  - { type: click, target: { role: button, name: Publish }, key: 79e1b8fd }
  - { type: assertText, target: { css: "#published" }, value: <p>Ship on <strong>Friday</strong></p><ul><li>Tests</li><li>Docs</li></ul>, key: ee2851e1 }
