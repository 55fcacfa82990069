- page: |
    <input aria-label="Redraw" onchange="$('#bar').innerHTML = $('#bar').innerHTML">
    <input aria-label="Check" onblur="$('button').disabled = true; setTimeout(() => ($('button').disabled = false), 400)">
    <p id="bar"><button onclick="effect('saved')">Save</button></p>
    <p id="tabs"><button onmousedown="effect('tab'); this.outerHTML = this.outerHTML">Tab</button></p>
  tests:
    - name: leaving-a-field-spoils-the-click
      steps:
        - { type: fill, target: { label: Redraw }, value: a }
        - { type: click, target: Save }
        - { type: fill, target: { label: Check }, value: a }
        - { type: click, target: Save }
        - { type: fill, target: { label: Redraw }, value: b }
        - { type: click, target: Tab }
      expect: { effects: [saved, saved, tab] }

- page: |
    <input aria-label="Lagging">
    <script>
      const field = $('input');
      field.oninput = () => {
        const { value } = field;
        field.setSelectionRange(0, 0);
        requestAnimationFrame(() => field.setSelectionRange(value.length, value.length));
      };
    </script>
  tests:
    - name: field-fixes-its-caret-late
      steps:
        - { type: fill, target: { label: Lagging }, value: '20255501439876543210' }
        - { type: assertValue, target: { label: Lagging }, value: '20255501439876543210' }

- page: |
    <input aria-label="Email"><button>Join</button>
    <script>import('./first.js?delay=300')</script>
  files:
    first.js: setTimeout(() => import('./second.js?delay=500'), 100)
    second.js: $('input').value = ''; $('button').onclick = () => effect($('input').value)
  tests:
    - name: hydration-in-two-stages
      steps: [{ type: fill, target: { label: Email }, value: ada }, { type: click, target: Join }]
      expect: { effects: [ada] }

- page: |
    <button onclick="window.open('consent.html')">Connect</button>
    <button onclick="effect('opener')">Continue</button>
  files:
    consent.html: <button onclick="effect('pop-up'); fetch('echo?delay=200').then(() => setTimeout(() => window.close(), 100))">Continue</button>
  tests:
    - name: pop-up-and-opener-share-a-button
      steps:
        - { type: click, target: Connect }
        - { type: switchTab, url: consent }
        - { type: click, target: Continue }
        - { type: click, target: Continue }
      expect: { effects: [pop-up, opener] }

- page: |
    <button onclick="setTimeout(() => ($('progress').hidden = false), 200)">Import</button><progress hidden></progress>
  tests:
    - name: spinner-starts-late
      steps: [{ type: click, target: Import }, { type: assertHidden, target: { role: progressbar } }]
      expect: { failedStep: 2 }

- page: |
    <p id="card" style="user-select: none">Card</p><p style="margin-top: 200px">Done</p>
    <script>
      let timer, isHeld;
      $('#card').onpointerdown = () => (timer = setTimeout(() => (isHeld = true), 250));
      onpointermove = () => clearTimeout(timer);
      onpointerup = ({ target }) => effect(isHeld ? target.textContent : 'scrolled');
    </script>
  tests:
    - name: drag-after-a-long-press
      steps: [{ type: drag, target: Card, to: Done }]
      expect: { effects: [Done] }

- page: |
    <div style="width: 300px; height: 200px; overflow: auto; margin-top: 1000px">
      <canvas title="Map" width="3000" height="3000" onclick="effect(`${event.offsetX},${event.offsetY}`)"></canvas>
    </div>
  tests:
    - name: position-deep-in-a-small-window
      steps: [{ type: click, target: { title: Map }, position: { x: 900, y: 2200 } }]
      expect: { effects: ['900,2200'] }

- page: |
    <button onclick="$('div').hidden = false">Start</button><button onclick="effect('page')">Close</button>
    <div role="dialog" hidden style="position: fixed; inset: 0"><button onclick="effect('dialog'); $('div').hidden = true">Close</button></div>
  tests:
    - name: overlay-button-has-a-twin
      overlays: [{ when: { role: dialog }, click: Close }]
      steps: [{ type: click, target: Start }, { type: click, target: Close }]
      expect: { effects: [dialog, page] }

- page: <iframe sandbox="allow-forms" src="mail.html"></iframe>
  files:
    mail.html: <form action="echo"><input aria-label="Reply" name="effect"><label><input type="checkbox"> Copy</label><button>Send</button></form>
  tests:
    - name: frame-that-runs-no-scripts
      steps:
        - { type: fill, target: { label: Reply, frame: &mail { css: iframe } }, value: thanks }
        - { type: check, target: { label: Copy, frame: *mail } }
        - { type: click, target: { text: Send, frame: *mail } }
        - { type: assertResponse, url: echo }
      expect: { effects: [thanks] }

- page: |
    <script>
      const policy = Object.assign(document.createElement('meta'), { httpEquiv: 'Content-Security-Policy', content: "default-src 'self'; script-src 'none'" });
      document.head.append(policy);
      window.Promise = window.eval = JSON.stringify = Array.prototype.map = null;
    </script>
    <input type="file" aria-label="File">
  tests:
    - name: scripts-under-a-policy-and-broken-built-ins
      steps:
        - { type: upload, target: { label: File }, files: [{ name: a.txt, text: hi }] }
        - { type: evaluate, script: "$('input').files[0].text()", as: text }
        - { type: assertScript, script: "vars.text === 'hi'" }

- tests:
    - name: loops-within-loops
      open: false
      steps: [{ type: repeat, times: 10000, steps: [{ type: repeat, times: 10000, steps: [] }] }]
      expect: { verdict: broken, error: A run can have at most 200000 steps and rounds }
