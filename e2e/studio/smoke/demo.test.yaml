name: The demo runs in one click, and passes
description: Needs a platform that has no tests yet.
timeoutMs: 60000
steps:
  - { type: use, test: sign-in.flow.yaml }
  - { type: click, target: { role: button, name: Run the demo test } }
  - { type: assertURL, matches: '/ui/runs/uitest/.+/report' }
  - { type: assertText, target: { role: status, name: Status }, value: Passed }
  - { type: click, target: { role: link, name: Tests } }
  - type: assertVisible
    target:
      role: link
      name: 'Last run: Passed'
      exact: false
      scope: { role: row, hasText: 'Demo: book two tickets' }
