- page: |
    <input aria-label="Name" onblur="$('#hint').hidden = false">
    <p id="hint" hidden style="height: 80px">That name is short</p>
    <div><button onmousedown="effect('down')" onclick="effect('saved'); show('Saved')">Save</button></div>
  tests:
    - name: button-pushed-away-by-blur
      steps:
        - { type: fill, target: { label: Name }, value: Al }
        - { type: click, target: Save }
      expect: { effects: [down, saved] }

- page: |
    <button onmouseenter="$('#ad').hidden = false" onclick="effect('bought')">Buy</button>
    <div id="ad" hidden style="position: fixed; inset: 0" onpointerdown="effect('ad')" onclick="effect('ad')"></div>
  tests:
    - name: cover-comes-with-the-pointer
      steps: [{ type: click, target: Buy }]
      expect: { failedStep: 1, error: 'Expected to click "Buy", but it is covered by <div id="ad">' }

- page: |
    <style>
      @keyframes slide { from { translate: 600px } }
      #panel { animation: slide 700ms linear }
    </style>
    <button onclick="$('#panel').hidden = false">Open</button>
    <div id="panel" hidden>
      <button onclick="effect('keep:' + $('#panel').getAnimations().length)">Keep</button><button onclick="effect('drop')">Drop</button>
    </div>
  tests:
    - name: sliding-panel
      steps: [{ type: click, target: Open }, { type: click, target: Keep }]
      expect: { effects: ['keep:0'] }

- page: |
    <style>html { scroll-behavior: smooth } @keyframes pulse { to { scale: 1.2 } }</style>
    <header style="position: fixed; inset: 0 0 35%; background: #eee" onclick="effect('header')"></header>
    <button style="margin: 2000px 0; animation: pulse 1s infinite alternate" onclick="effect('join')">Join</button>
  tests:
    - name: pulsing-button-under-a-sticky-bar
      steps: [{ type: click, target: Join }]
      expect: { effects: [join] }

- page: |
    <p style="width: 130px">Some words and <a href="#" onclick="effect('link')">a wrapped link</a></p>
    <button onclick="effect('inner')"><span style="pointer-events: none">Inner</span></button>
    <button style="pointer-events: none" onclick="effect('dead')">Dead</button>
    <div role="button" aria-disabled="true" onclick="effect('off')"><b>Off</b></div>
    <button id="late" disabled onclick="effect('late')">Late</button>
    <button hidden>Ghost</button>
    <div inert><button onclick="effect('inert')">Inert</button></div>
    <script>setTimeout(() => ($('#late').disabled = false), 400)</script>
  tests:
    - name: awkward-click-targets
      steps:
        - { type: click, target: { role: link, name: a wrapped link } }
        - { type: click, target: Inner }
        - { type: click, target: Late }
      expect: { effects: [link, inner, late] }
    - name: no-pointer-events
      steps: [{ type: click, target: Dead }]
      expect: { failedStep: 1, error: "the pointer can't reach it" }
    - name: text-of-a-disabled-button
      steps: [{ type: click, target: 'Off' }]
      expect: { failedStep: 1, error: but it is disabled }
    - name: inert-button
      steps: [{ type: click, target: Inert }]
      expect: { failedStep: 1 }
    - name: hover-over-hidden
      steps: [{ type: hover, target: { role: button, name: Ghost } }]
      expect: { failedStep: 1, error: 'but it is hidden: <button>Ghost</button>' }
    - name: nth-past-the-end
      steps: [{ type: click, target: { role: link, nth: 3 } }]
      expect: { failedStep: 1, error: it matches only 1 visible element }

- page: |
    <main></main>
    <script>
      const draw = () => ($('main').innerHTML = `<button onclick="effect('tick')">Tick</button>`);
      let left = 30;
      (function redraw() { draw(); if (left--) requestAnimationFrame(redraw); })();
    </script>
  tests:
    - name: button-redrawn-each-frame
      steps: [{ type: click, target: Tick }]
      expect: { effects: [tick] }

- page: |
    <style>.quiet { position: absolute; width: 1px; height: 1px; clip-path: inset(50%) }</style>
    <label><input id="gone" type="checkbox" hidden> Styled</label>
    <input id="quiet" class="quiet" type="checkbox"><label for="quiet">I read <a href="#" onclick="effect('terms')">all the long terms</a> too</label>
    <div id="wifi" role="switch" aria-checked="false" onclick="setTimeout(() => (this.ariaChecked = true), 400); effect('wifi')">Wi-Fi</div>
    <label><input id="all" type="checkbox"> All</label>
    <label><input id="small" type="radio" checked> Small</label>
    <label><input id="undo" type="checkbox" onchange="setTimeout(() => (this.checked = false), 150)"> Undone</label>
    <ul><li><input id="a" type="checkbox" onchange="setTimeout(() => this.parentNode.remove())"> Milk<li><input id="b" type="checkbox"> Tea</ul>
    <script>
      $('#all').indeterminate = true;
      addEventListener('change', ({ target }) => effect(`${target.id}:${target.checked}`));
    </script>
  tests:
    - name: toggles-of-every-kind
      steps:
        - { type: check, target: { label: Styled } }
        - { type: assertChecked, target: { label: Styled } }
        - { type: check, target: { css: '#quiet' } }
        - { type: check, target: { role: switch } }
        - { type: uncheck, target: { label: All } }
        - { type: check, target: { css: li input, nth: 0 } }
      expect: { effects: ['gone:true', 'quiet:true', wifi, 'all:true', 'all:false', 'a:true'] }
    - name: check-undone-a-moment-later
      steps: [{ type: check, target: { label: Undone } }]
      expect: { failedStep: 1, effects: ['undo:true'], error: to be checked by its click, but it stays unchecked }
    - name: uncheck-a-radio-button
      steps: [{ type: uncheck, target: { label: Small } }]
      expect: { failedStep: 1, error: unchecked only by checking another }
    - name: unchecked-is-no-checkbox
      steps: [{ type: assertUnchecked, target: { role: link } }]
      expect: { failedStep: 1, error: is not a checkbox }
    - name: checked-but-partly
      steps: [{ type: assertChecked, target: { label: All } }]
      expect: { failedStep: 1, error: it is partly checked }

- page: |
    <div id="track" style="width: 400px; height: 40px; background: #ddd; user-select: none">Volume</div>
    <div draggable="true" style="width: 80px" ondragstart="setTimeout(() => ($('#bin').hidden = false))">Card</div>
    <div id="bin" hidden style="margin-top: 1500px; height: 60px" ondragover="event.preventDefault()" ondrop="effect('binned')">Bin</div>
    <script>
      let from;
      $('#track').onpointerdown = (event) => (from = event.offsetX);
      $('#track').onpointerup = (event) => effect(`${from}-${event.offsetX}`);
    </script>
  tests:
    - name: drag-between-positions
      steps:
        - { type: drag, target: Volume, position: { x: 10, y: 20 }, to: Volume, toPosition: { x: 300, y: 20 } }
      expect: { effects: [10-300] }
    - name: drop-zone-shows-far-below
      steps: [{ type: drag, target: Card, to: Bin }]
      expect: { effects: [binned] }
    - name: drop-zone-missing
      steps: [{ type: drag, target: Card, to: Archive }]
      expect: { failedStep: 1, error: 'Expected to drop it on "Archive", but nothing on the page matches it' }

- page: |
    <label>Photos <input type="file" multiple hidden></label>
    <label>Avatar <input type="file"></label>
    <button>Nothing</button>
    <script>onchange = ({ target }) => effect([...target.files].map((file) => `${file.name}:${file.type}:${file.size}`).join())</script>
  tests:
    - name: upload-to-a-hidden-input
      steps:
        - { type: upload, target: { label: Photos }, files: [{ name: a.csv, text: é }, { name: b.json, text: '{}' }] }
      expect: { effects: ['a.csv:text/csv:2,b.json:application/json:2'] }
    - name: upload-too-many
      steps:
        - { type: upload, target: { label: Avatar }, files: [{ name: a, text: a }, { name: b, text: b }] }
      expect: { failedStep: 1, error: it takes only one file }
    - name: upload-opens-no-chooser
      steps: [{ type: upload, target: Nothing, files: [{ name: a, text: a }] }]
      expect: { failedStep: 1, error: no file chooser opened }

- page: |
    <div id="box" style="height: 200px; width: 200px; overflow: auto"><div style="height: 1000px; width: 1000px"></div></div>
    <p style="margin: 3000px 0">Far</p>
  tests:
    - name: scroll-by-to-and-into-view
      steps:
        - { type: scroll, target: '#box', by: { x: 30, y: 120 } }
        - { type: assertScript, script: "$('#box').scrollTop === 120 && $('#box').scrollLeft === 30" }
        - { type: scroll, to: bottom }
        - { type: assertScript, script: scrollY > 5000 }
        - { type: scroll, to: top }
        - { type: assertScript, script: scrollY === 0 }
        - { type: scroll, target: Far }
        - { type: assertScript, script: scrollY > 2000 && scrollY < 3500 }
    - name: scroll-until-nothing
      steps: [{ type: scroll, until: Nowhere }]
      expect: { failedStep: 1, error: 'Expected scrolling to show "Nowhere"' }

- page: |
    <div id="feed" style="height: 300px; overflow: auto"></div>
    <script>
      let posts = 0, busy = false;
      const add = () => { for (let i = 0; i < 10; i++) $('#feed').insertAdjacentHTML('beforeend', `<p style="height: 50px">Post ${++posts}</p>`) };
      $('#feed').onscroll = async ({ target }) => {
        if (busy || target.scrollTop + 320 < target.scrollHeight) return;
        busy = true; await fetch('echo/more?delay=400'); add(); busy = false;
      };
      add();
    </script>
  tests:
    - name: endless-feed
      steps: [{ type: scroll, target: '#feed', until: Post 35, timeoutMs: 30000 }]

- page: |
    <div id="list" style="height: 300px; overflow: auto"><div id="rows" style="height: 3000px; position: relative"></div></div>
    <script>
      const rows = Array.from({ length: 10 }, () => $('#rows').appendChild(document.createElement('button')));
      const draw = () => rows.forEach((row, index) => {
        const number = Math.floor($('#list').scrollTop / 30) + index;
        row.textContent = `Row ${number}`;
        row.style = `position: absolute; height: 30px; top: ${number * 30}px`;
        row.onclick = () => effect(row.textContent);
      });
      let timer;
      $('#list').onscroll = () => { clearTimeout(timer); timer = setTimeout(draw, 80) };
      draw();
    </script>
  tests:
    - name: recycled-rows-drawn-late
      timeoutMs: 30000
      steps:
        - { type: scroll, target: '#list', until: Row 44 }
        - { type: click, target: Row 44 }
        - { type: scroll, target: '#list', until: Row 2 }
        - { type: click, target: Row 2 }
      expect: { effects: [Row 44, Row 2] }

- page: |
    <style>html, body { overflow: hidden; height: 100% }</style>
    <main style="height: 90%; overflow: auto"><div style="height: 4000px"></div></main>
  tests:
    - name: locked-page-scrolls-its-main-part
      steps:
        - { type: scroll, to: bottom }
        - { type: assertScript, script: "$('main').scrollTop > 3000" }
