# tiddlywiki.spec.mjs is the same flow.
name: TiddlyWiki
timeoutMs: 30000
steps:
  - { type: goto, url: / }
  - { type: click, target: { role: button, name: new tiddler } }
  - { type: fill, target: { css: input.tc-titlebar }, value: Opening night }
  - { type: fill, target: { placeholder: tag name }, value: theatre }
  - { type: click, target: { css: .tc-add-tag-button button } }
  - { type: click, target: { role: button, name: Confirm changes, exact: false } }
  - { type: assertVisible, target: { role: heading, name: Opening night } }
  - { type: click, target: { role: tab, name: Recent } }
  - { type: assertText, target: { css: .tc-timeline }, value: Opening night }
