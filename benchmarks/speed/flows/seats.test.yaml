# seats.spec.mjs is the same flow.
name: Seats
steps:
  - { type: goto, url: / }
  - { type: assertText, target: { testId: show }, value: The Tempest }
  - { type: fill, target: { label: Guest }, value: Ada }
  - { type: click, target: { role: button, name: Invite } }
  - { type: fill, target: { label: Guest }, value: Bo }
  - { type: click, target: { role: button, name: Invite } }
  - { type: fill, target: { label: Guest }, value: Cy }
  - { type: click, target: { role: button, name: Invite } }
  - { type: check, target: { role: checkbox, name: Bo } }
  - { type: click, target: { role: link, name: Unpaid } }
  - { type: assertCount, target: { role: listitem }, count: 2 }
  - { type: click, target: { role: button, name: Book } }
  - { type: assertText, target: { role: status }, value: Booked 3 seats }
