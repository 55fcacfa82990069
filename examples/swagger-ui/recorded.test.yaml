name: Try out an operation
baseUrl: http://127.0.0.1:5781
steps:
  - { type: goto, url: /swagger-ui/, key: "95583588" }
  - { type: click, target: { role: button, name: "GET /authors/{id} Read an author" }, key: 2ad3ebd2 }
  - { type: click, target: { role: button, name: "GET /books/{id} Read a book" }, key: be7e64a8 }
  - { type: click, target: { role: button, name: Try it out, scope: { css: "#operations-library-getBook" } }, key: 1aaf2287 }
  - { type: fill, target: { role: textbox, name: id, scope: { css: "#operations-library-getBook" } }, value: walden, key: 169f9146 }
  - { type: select, target: { role: combobox, scope: { css: "#operations-library-getBook" } }, value: full, key: 2273f48b }
  - { type: click, target: { role: button, name: Execute }, key: b7c1eef7 }
  - { type: assertResponse, url: /books/, jsonPath: asked, value: /books/walden?format=full, key: 37c481f8 }
  - { type: assertVisible, target: Response body, key: 43d81b37 }
