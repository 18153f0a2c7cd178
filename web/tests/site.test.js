// What only the static site does.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { against, linked } from './harness.js';

against(['site'], (site) => {
  const large = () => [...new Set(site.backend.requested.filter((name) => /\.(book|net)$/.test(name)))];

  test('a network comes when a game needs it, and after one visit the site works offline', () =>
    site.visit('', async (tab) => {
      await tab.page.waitForFunction(() => navigator.serviceWorker.controller);
      assert.deepEqual(large(), []);
      await tab.page.goto(site.address + linked('renju', 'h8'));
      await tab.sees('h1', 'Renju');
      await tab.press('Hint');
      await tab.sees('#byline', 'Hint: play');
      assert.deepEqual(large(), ['engine/dist/renju.net']);

      site.backend.isUp = false;
      try {
        await tab.reload();
        await tab.press('Hint');
        await tab.sees('#byline', 'Hint: play');
        assert.equal(await tab.page.locator('#toast').innerText(), '');
        await tab.page.goto(site.address + linked('gomoku', 'h8'));
        await tab.sees('h1', 'Gomoku');
        await tab.press('Hint');
        await tab.sees('#toast', 'could not download gomoku.net');
        await tab.sees('#byline', 'Hint: play');
      } finally {
        site.backend.isUp = true;
      }
    }));

  test('with no shared memory, the package stops an endless search and keeps its table', () =>
    site.visit('', async (tab) => {
      const { isIsolated, lines } = await tab.page.evaluate(async () => {
        const { Engine } = await import('./engine/lib/engine.js');
        const [engine, lines] = [await Engine.start(), []];
        const answered = new Promise((resolve) => {
          engine.onLine = (line) => {
            lines.push(line);
            if (line.startsWith('info depth 6 ') && !lines.includes('stopping')) {
              lines.push('stopping');
              engine.send('stop');
            }
            if (line.startsWith('bestmove')) resolve();
          };
        });
        engine.send('newgame gomoku\nposition moves h8 i9\ngo infinite');
        await answered;
        engine.send('go depth 6');
        await engine.close();
        return { isIsolated: crossOriginIsolated, lines };
      });
      const nodes = lines
        .filter((line) => line.startsWith('info depth 6 '))
        .map((line) => Number(/nodes (\d+)/.exec(line)[1]));
      assert.equal(isIsolated, false);
      assert.ok(nodes.at(-1) !== nodes[0], 'a search from an empty table would repeat the first one');
    }));
});
