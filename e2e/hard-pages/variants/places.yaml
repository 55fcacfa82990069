- page: |
    <div style="height: 1500px"></div>
    <iframe title="Outer" src="$OTHER$HERE/outer.html" style="border: 9px solid; padding: 7px; width: 600px; height: 400px; scale: 0.8"></iframe>
    <iframe title="Inline" sandbox="allow-scripts" srcdoc="<button onclick='this.textContent = 1'>Count</button>"></iframe>
    <button onclick="$('#veil').hidden = false">Veil</button>
    <div id="veil" hidden style="position: fixed; inset: 0" onclick="effect('veil')"></div>
  files:
    outer.html: |
      <a href="second.html?delay=200">Onward</a><div style="height: 900px"></div>
      <iframe title="Inner"></iframe><script>$('iframe').src = otherOrigin('inner.html')</script>
    inner.html: |
      <input aria-label="Code" onkeydown="if (event.key === 'Enter') effect(`enter:${this.value}`)"><button onclick="effect('inner')">Go</button>
    second.html: <button onclick="effect('second')">Finish</button>
  tests:
    - name: nested-scaled-frames-below-the-fold
      steps:
        - { type: click, target: { text: Go, frame: &inner { title: Inner, frame: &outer { title: Outer } } } }
        - { type: fill, target: { label: Code, frame: *inner }, value: x1 }
        - { type: press, key: Enter }
        - { type: click, target: { text: Count, frame: { title: Inline } } }
        - { type: assertVisible, target: { text: '1', frame: { title: Inline } } }
        - { type: click, target: { text: Onward, frame: *outer } }
        - { type: click, target: { text: Finish, scope: { css: body, frame: *outer } } }
        - { type: reload }
        - { type: click, target: { text: Go, frame: *inner } }
      expect: { effects: [inner, 'enter:x1', second, inner] }
    - name: frame-behind-a-veil
      steps:
        - { type: assertVisible, target: { text: Onward, frame: *outer } }
        - { type: click, target: Veil }
        - { type: click, target: { text: Onward, frame: *outer }, timeoutMs: 2000 }
      expect: { failedStep: 3, error: its frame is covered by <div id="veil"> }
    - name: hidden-in-a-lost-frame
      steps: [{ type: assertHidden, target: { text: Error, frame: { title: Payment } } }]
      expect: { failedStep: 1, error: 'its frame, element titled "Payment", is not there' }

- page: |
    <button onclick="document.body.insertAdjacentHTML('beforeend', '<iframe src=late.html?delay=400></iframe>')">Add</button>
    <button onclick="$('iframe').src = otherOrigin('late.html?moved')">Move</button>
    <button onclick="$('iframe').src = 'late.html?back'">Back</button>
  files: { late.html: '<button onclick="effect(location.search)">Error</button>' }
  tests:
    - name: hidden-in-a-frame-that-is-loading
      steps: [{ type: click, target: Add }, { type: assertHidden, target: &error { text: Error, frame: { css: iframe } } }]
      expect: { failedStep: 2 }
    - name: frame-changes-origin
      steps:
        - { type: click, target: Add }
        - { type: click, target: *error }
        - { type: click, target: Move }
        - { type: click, target: *error }
        - { type: click, target: Back }
        - { type: click, target: *error }
      expect: { effects: ['?delay=400', '?moved', '?back'] }

- page: |
    <a href="two.html">Two</a> <a href="two.html?tab" target="_blank">New tab</a>
    <button onclick="effect('home')">Home</button>
    <button onclick="history.pushState(0, '', 'pushed')">Push</button>
    <img src="echo?hang&image" hidden loading="lazy">
  files:
    two.html: <h1>Second</h1><button onclick="effect('closing'); window.close()">Close</button>
    slow.html: <img src="echo?hang"><script async src="echo?hang&script"></script><button onclick="effect('slow')">Go</button>
    bounce.html: <script>location.replace('two.html')</script>
  tests:
    - name: history
      steps:
        - { type: click, target: Two }
        - { type: back }
        - { type: click, target: Home }
        - { type: forward }
        - { type: assertVisible, target: Second }
        - { type: back }
        - { type: click, target: Push }
        - { type: back }
        - { type: assertURL, value: pushed, not: true }
        - { type: goto, url: $HERE/missing, status: 404 }
        - { type: goto, url: '{{baseUrl}}$HERE/bounce.html' }
        - { type: assertVisible, target: Second }
      expect: { effects: [home] }
    - name: back-from-the-first-page
      steps: [{ type: back }]
      expect: { failedStep: 1, error: There is no page to go back to }
    - name: forward-from-the-last-page
      steps: [{ type: forward }]
      expect: { failedStep: 1, error: There is no page to go forward to }
    - name: page-answers-500
      steps: [{ type: goto, url: '$HERE/?status=500', timeoutMs: 10000 }]
      expect: { failedStep: 1, error: 'to answer with a status below 400, but it answered 500' }
    - name: reload-with-another-status
      steps: [{ type: reload, status: 404, timeoutMs: 10000 }]
      expect: { failedStep: 1, error: 'to answer with status 404, but it answered 200' }
    - name: page-never-answers
      steps: [{ type: goto, url: '$HERE/?hang' }]
      expect: { failedStep: 1, error: didn't load within }
    - name: resources-that-never-arrive
      steps: [{ type: goto, url: $HERE/slow.html }, { type: click, target: Go }]
      expect: { effects: [slow] }
    - name: tabs
      steps:
        - { type: click, target: New tab }
        - { type: switchTab, url: two.html }
        - { type: assertVisible, target: Second }
        - { type: closeTab }
        - { type: click, target: Home }
        - { type: click, target: New tab }
        - { type: closeTab, url: '?tab' }
        - { type: click, target: New tab }
        - { type: switchTab, url: two.html }
        - { type: click, target: Close }
        - { type: click, target: Home }
      expect: { effects: [home, closing, home] }
    - name: tab-never-opens
      steps: [{ type: switchTab, url: invoice }]
      expect: { failedStep: 1, error: 'Expected a tab whose address contains "invoice", but the open tabs are http' }
    - name: hidden-after-the-last-tab-closed
      steps: [{ type: closeTab }, { type: assertHidden, target: Error }]
      expect: { failedStep: 2, error: the tab has closed }
    - name: two-users
      steps:
        - { type: evaluate, script: "document.cookie = 'who=ada'" }
        - { type: switchUser, user: ben }
        - { type: goto, url: $HERE/two.html }
        - { type: assertScript, script: "document.cookie === ''" }
        - { type: switchUser, user: default }
        - { type: assertScript, script: "document.cookie === 'who=ada'" }
        - { type: click, target: Home }
      expect: { effects: [home] }
    - name: second-user-sees-nothing-of-the-first
      steps: [{ type: switchUser, user: ben }, { type: click, target: Home }]
      expect: { failedStep: 2, error: no page is open }

- page: |
    <button onclick="fetch('echo?delay=300').then(() => effect(`late:${confirm('Sure?')}`))">Late</button>
    <button onclick="setTimeout(() => confirm('Really?'), 50)">Sly</button>
    <button onclick="onbeforeunload = (event) => event.preventDefault(); alert('Careful')">Guard</button>
    <button>Quiet</button> <a href="index.html?left">Leave</a>
  tests:
    - name: dialog-after-a-request
      steps:
        - { type: click, target: Late, dialog: { accept: true } }
        - { type: click, target: Guard }
        - { type: click, target: Leave, dialog: { accept: false } }
        - { type: assertURL, value: left, not: true }
        - { type: goto, url: '$HERE/?left' }
      expect:
        effects: ['late:true']
        notes:
          - Accepted the confirm "Sure?"
          - Accepted the alert "Careful"
          - Dismissed the question whether to leave the page
          - Accepted the question whether to leave the page
    - name: answer-is-not-kept-for-a-later-step
      steps: [{ type: click, target: Quiet, dialog: { accept: true, optional: true } }, { type: click, target: Sly, timeoutMs: 10000 }]
      expect: { failedStep: 2, error: 'The page raised the confirm "Really?", and the step has no answer' }

- page: |
    <button onclick="for (;;);">Spin</button>
    <button onclick="setInterval(() => window.open('about:blank'), 10)">Flood</button>
    <button onclick="for (;;) alert('Again')">Nag</button>
  tests:
    - name: page-hangs
      steps: [{ type: click, target: Spin, timeoutMs: 2000 }]
      after: [{ type: goto, url: '$HERE/?effect=cleaned' }]
      expect: { failedStep: 1, effects: [cleaned], error: The page didn't respond }
    - name: endless-pop-ups
      steps: [{ type: click, target: Flood }, { type: wait, ms: 60000, allowFail: true }]
      expect: { verdict: failed, error: The page opened more than 20 tabs }
    - name: endless-alerts
      steps: [{ type: click, target: Nag, timeoutMs: 2000 }]
      expect: { failedStep: 1 }
