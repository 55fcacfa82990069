name: Sign in to Node-RED
baseUrl: http://127.0.0.1:5783
timeoutMs: 60000
steps:
  - { type: goto, url: /, key: f1b9259a }
  - { type: fill, target: { role: textbox, name: "Username:" }, value: admin, key: 6364a1cc }
  - { type: fill, target: { role: textbox, name: "Password:" }, value: "{{secret.PASSWORD}}", key: 9d7a5ef5 }
  - { type: click, target: { role: button, name: Login }, key: 455e8fcd }
  - { type: assertVisible, target: { role: link, name: Deploy }, key: 7f1aa7d9 }
