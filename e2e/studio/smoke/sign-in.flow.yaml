name: Sign in
steps:
  - { type: goto, url: /ui/sign-in }
  - { type: fill, target: { label: Token }, value: '{{secret.TOKEN}}' }
  - { type: click, target: { role: button, name: Sign in } }
  - { type: assertVisible, target: { role: heading, name: Tests } }
