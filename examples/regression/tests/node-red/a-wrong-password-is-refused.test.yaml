name: A wrong password is refused
baseUrl: http://127.0.0.1:5783
timeoutMs: 60000
steps:
  - { type: switchUser, user: stranger }
  - { type: goto, url: / }
  - { type: fill, target: { role: textbox, name: "Username:" }, value: "{{random.email}}" }
  - { type: fill, target: { role: textbox, name: "Password:" }, value: a guess }
  - { type: click, target: { role: button, name: Login } }
  - { type: assertVisible, target: { text: Login failed } }
  - { type: request, url: /flows, status: 401 }
