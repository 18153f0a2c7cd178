// What only the static site does.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { against, linked } from './harness.js';

const QUICK_HINT_MS = 100;
const MOST_HINTS = 20;

against(
  ['site'],
  (site) => {
    const large = () => [...new Set(site.backend.requested.filter((name) => /\.(book|net)$/.test(name)))];

    test('a network comes when a game needs it, and after one visit the site works offline', () =>
      site.visit('', async (tab) => {
        await tab.page.waitForFunction(() => navigator.serviceWorker.controller);
        assert.deepEqual(large(), []);
        await tab.page.goto(site.address + linked('renju', 'h8'));
        await tab.sees('h1', 'Renju');
        // On a busy machine a hint may end before the threat solver has had a turn, and asked for its networks.
        for (let hints = 0; hints < MOST_HINTS && large().length < 2; hints++) {
          await tab.reload();
          await tab.press('Hint');
          await tab.sees('#byline', 'Hint: play');
        }
        assert.deepEqual(
          large().sort(),
          ['renju-threats-o', 'renju-threats-x', 'renju'].map((name) => `engine/dist/${name}.net`),
        );

        site.backend.isUp = false;
        try {
          await tab.reload();
          await tab.press('Hint');
          await tab.sees('#byline', 'Hint: play');
          assert.equal(await tab.page.locator('#toast').innerText(), '');
          await tab.page.goto(site.address + linked('gomoku', 'h8'));
          await tab.sees('h1', 'Gomoku');
          await tab.press('Hint');
          await tab.sees('#toast', 'until it has downloaded gomoku.net');
          await tab.sees('#byline', 'Hint: play');
        } finally {
          site.backend.isUp = true;
        }
      }));

    const hint = async (tab, game) => {
      await tab.page.goto(site.address + linked(game, 'h8'));
      await tab.sees('h1', new RegExp(game, 'i'));
      await tab.press('Hint');
    };
    const isKept = async () => Boolean(await caches.match('engine/dist/renju.net'));

    test('a network that comes before the service worker is kept, and a new version keeps it too', async () => {
      const release = site.backend.hold('offline.js');
      await site.visit('', async (tab) => {
        await hint(tab, 'renju');
        await tab.sees('#byline', 'Hint: play');
        release();
        await tab.until(isKept);

        site.backend.edit = (name, body) =>
          name === 'offline.js' ? `skipWaiting(); ${body}`.replace("VERSION = '", "VERSION = 'new") : body;
        await tab.page.evaluate(async () => {
          const changed = new Promise((resolve) => (navigator.serviceWorker.oncontrollerchange = resolve));
          await (await navigator.serviceWorker.ready).update();
          await changed;
        });
        site.backend.edit = null;
        await tab.until(async () => /^[^,]* new[^,]*$/.test(`${await caches.keys()}`));
        assert.ok(await tab.page.evaluate(isKept));
      });
    });

    test('a page in place of a network is not kept, and a download that hangs does not block the engine', () =>
      site.visit('', async (tab) => {
        await tab.page.waitForFunction(() => navigator.serviceWorker.controller);
        site.backend.edit = (name, body) => (name.endsWith('renju.net') ? '<p>Log in first</p>' : body);
        await hint(tab, 'renju');
        await tab.sees('#toast', 'until it has downloaded renju.net');
        site.backend.edit = null;
        assert.equal(await tab.page.evaluate(isKept), false);

        const release = site.backend.hold('engine/dist/gomoku.net');
        await hint(tab, 'gomoku');
        await tab.sees('#toast', 'until it has downloaded gomoku.net');
        await tab.sees('#byline', 'Hint: play');
        release();
        await tab.until(async () => Boolean(await caches.match('engine/dist/gomoku.net')));
      }));

    test('a page in place of a script is not kept for use offline', async () => {
      const release = site.backend.hold('offline.js');
      await site.visit('', async (tab) => {
        site.backend.edit = (name, body) => (name === 'board.js' ? '<p>Log in first</p>' : body);
        site.backend.requested.length = 0;
        release();
        while (!site.backend.requested.includes('board.js')) await tab.until(() => caches.keys());
        await tab.until(async () => !(await navigator.serviceWorker.getRegistration())?.installing);
        site.backend.edit = null;
        assert.equal(await tab.page.evaluate(async () => Boolean(await caches.match('board.js'))), false);
      });
    });

    test('with no shared memory, the package stops an endless search and keeps its table', () =>
      site.visit('', async (tab) => {
        const { isIsolated, fresh, later } = await tab.page.evaluate(async () => {
          const { Engine } = await import('./engine/lib/engine.js');
          const engine = await Engine.start();
          /** Sends `text`, and gives the last count of nodes up to the line that begins with `end`. */
          const nodesOf = (text, end) =>
            new Promise((resolve) => {
              let nodes;
              engine.onLine = (line) => {
                nodes = / nodes (\d+)/.exec(line)?.[1] ?? nodes;
                if (line.startsWith(end)) resolve(nodes);
              };
              engine.send(text);
            });
          const start = 'newgame gomoku\nposition moves h8 i9\n';
          const fresh = await nodesOf(`${start}go depth 5`, 'bestmove');
          await nodesOf(`${start}go infinite`, 'info depth 5 ');
          await nodesOf('stop', 'bestmove');
          const later = await nodesOf('go depth 5', 'bestmove');
          await engine.close();
          return { isIsolated: crossOriginIsolated, fresh, later };
        });
        assert.equal(isIsolated, false);
        assert.notEqual(later, fresh, 'a search from an empty table would repeat the first one');
      }));
  },
  QUICK_HINT_MS,
);
