// No game is ever lost.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Tab, against, linked, sampleText } from './harness.js';

const TICTACTOE = 'X against O | Tic-tac-toe, 3 × 3, 3 in a row';
const stored = (place, key, text) => ({
  prepare: (context) =>
    context.addInitScript(
      ([place, key, text]) => location.host && (window[place][key] ??= text),
      [place, key, text],
    ),
});

against(['server'], (site) => {
  test('a new game and a link overwrite nothing, and all games are exported', () =>
    site.visit(linked('tictactoe', 'b2b1a1c1c3'), async (tab) => {
      await tab.startGame('Gomoku');
      await tab.sees('h1', 'Gomoku');
      for (const moves of ['a1', 'b2b1a1c1c3']) {
        await tab.page.goto(site.address + linked('tictactoe', moves));
        await tab.hasStones(moves.length / 2);
      }
      const expected = [`${TICTACTOE} | Unfinished · 1 move`, `${TICTACTOE} | X won · 5 moves`];
      assert.deepEqual(await tab.myGames(), expected);
      await tab.press('My games');
      await tab.page.getByRole('button', { name: /^Delete.*X won/ }).click();
      await tab.has('.entry', 1);
      await tab.press('Undo deletion');
      const { name, buffer } = await tab.download('Export all');
      await site.visit('', async (other) => {
        await other.openFile({ name, mimeType: 'text/plain', buffer });
        await other.press('Keep all');
        await other.sees('#toast', '2 games');
        assert.deepEqual((await other.myGames()).sort(), expected);
      });
    }));

  test('two tabs that go on from one game keep a game each', () =>
    site.visit(linked('tictactoe', 'b2'), async (first) => {
      const second = await Tab.open(first.page.context(), site.address);
      await first.play('a1 a2');
      await first.hasStones(3);
      // One tab's storage reaches another a moment later.
      await second.page.waitForFunction(() =>
        Object.values(localStorage).some((text) => text.includes('"a2"')),
      );
      await second.play('c3');
      await second.hasStones(2);
      await second.reload();
      await second.sees('#byline', 'O played c3');
      await first.reload();
      await first.sees('#byline', 'X played a2');
      assert.deepEqual(
        (await second.myGames()).map((entry) => entry.slice(-7)),
        ['2 moves', '3 moves'],
      );
    }));

  test('the links of every version open whole', async () => {
    await site.visit(new URL(sampleText('link-v1.txt')).hash, async (tab) => {
      await tab.sees('#byline', 'Move 2 of 3: O played c3');
      await tab.hasStones(4);
    });
    await site.visit(new URL(sampleText('link-v2.txt')).hash, async (tab) => {
      await tab.sees('#byline', 'Variation, move 3: X played d4');
      await tab.shows('name', 'A', 'B');
      await tab.has('#moves button', 6);
    });
    const { hash } = new URL(sampleText('link-v3.txt'));
    await site.visit(hash, async (tab) => {
      await tab.sees('#headline', 'X won after a crash');
      assert.equal(await tab.value('#comment'), 'The end.');
      const shared = await tab.share();
      assert.equal(shared.hash, hash);
      assert.match(shared.sgf, /PB\[A\]PW\[B\]RE\[B\+F?\]DT\[2026-12-30\]XO\[3\]/);
    });
  });

  for (const [place, key, version] of [
    ['sessionStorage', 'inarow', 1],
    ['localStorage', 'inarow', 1],
    ['sessionStorage', 'inarow:current', 2],
    ['sessionStorage', 'inarow:current', 3],
  ]) {
    const text = sampleText(`saved-game-v${version}.json`);
    const opensWhole = async (tab) => {
      await tab.sees('#byline', 'Move 2 of 3: White played f6');
      await tab.sees('#headline', 'Your move');
      await tab.shows('seat', 'human', 7);
      await tab.reload();
      const title = version === 1 ? 'Game 1, A against B: A won' : 'A against B';
      assert.deepEqual(await tab.myGames(), [`${title} | Renju, 9 × 9, 5 in a row | Unfinished · 3 moves`]);
      await tab.has('#moves button', version === 1 ? 3 : 4);
      if (version === 1) assert.equal(await tab.page.evaluate((place) => window[place].inarow, place), text);
    };
    test(`a game of version ${version} in the ${place} opens whole`, () =>
      site.visit('', opensWhole, stored(place, key, text)));
  }

  test('a game of version 2 keeps its review and its swap2 choice', () =>
    site.visit(
      '',
      async (tab) => {
        await tab.page.getByText('6. O’s c1 loses by force.').click();
        await tab.sees('#faults', 'Better was c2 (draw).');
        await tab.press('New game');
        assert.deepEqual(
          [await tab.value('#new-opening'), await tab.value('#new-side :checked')],
          ['swap2', 'x'],
        );
      },
      stored('sessionStorage', 'inarow:current', sampleText('saved-game-v2-swap2.json')),
    ));

  test('a damaged link or saved game is reported and left alone', () =>
    site.visit(linked('tictactoe', 'b2b2'), async (tab) => {
      await tab.sees('#toast', 'Move 2: cell b2 is occupied');
      await tab.page.goto(`${site.address}#v=2&game=tictactoe&moves=b2a1&var=1.c3c3`);
      await tab.sees('#toast', 'Move 3: cell c3 is occupied');
      await tab.page.goto(`${site.address}#v=4&game=renju`);
      await tab.sees('#toast', 'version 4');
      await tab.page.evaluate(() => {
        history.replaceState(null, '', location.pathname);
        localStorage['inarow:game:later'] = sessionStorage['inarow:current'] = '{"version":4}';
      });
      await tab.reload();
      await tab.sees('#toast', 'A saved game cannot be opened');
      await tab.press('My games');
      await tab.sees('#games-note', '1 other cannot be read');
    }));

  test('a full storage is reported, and the games can still be exported', () =>
    site.visit(linked('tictactoe'), async (tab) => {
      await tab.page.evaluate(() => {
        for (let size = 2 ** 23; size >= 1; size /= 2) {
          try {
            localStorage[size] = 'x'.repeat(size);
          } catch {
            // A smaller piece may still fit.
          }
        }
      });
      await tab.play('b2');
      await tab.sees('#storage-trouble', 'storage is full');
      await tab.startGame('Gomoku');
      await tab.press('My games');
      assert.match(String((await tab.download('Export all')).buffer), /;B\[bb\]/);
    }));

  test('a barred storage is reported, and the board still plays', () => {
    const bar = () => {
      const get = () => {
        throw new DOMException('barred', 'SecurityError');
      };
      for (const place of ['localStorage', 'sessionStorage']) Object.defineProperty(window, place, { get });
    };
    const play = async (tab) => {
      await tab.play('4');
      await tab.sees('#storage-trouble', 'bars storage');
      await tab.hasStones(2);
    };
    return site.visit('', play, { prepare: (context) => context.addInitScript(bar) });
  });

  test('with the server gone, the page says so and keeps the game and the level', () =>
    site.visit(linked('tictactoe', 'b2'), async (tab) => {
      await tab.page.route('**/api/view', (route) => route.abort());
      await tab.play('a1');
      await tab.sees('#toast', 'Start “inarow gui” again');
      await tab.seat('x', 8);
      await tab.page.waitForFunction(() => sessionStorage['inarow:current'].includes('"level":8'));
      await tab.page.reload();
      await tab.sees('#failure', 'Your saved games are untouched');
      await tab.page.unroute('**/api/view');
      await tab.press('Try again');
      await tab.sees('#byline', 'X played b2');
      await tab.shows('seat', 8, 'human');
      await tab.press('My games');
      await tab.sees('#games-note', 'will have another address');
    }));
});

against(
  ['server'],
  (site) =>
    test('a start with --game keeps the last game in the list', () =>
      site.visit(linked('tictactoe', 'b2'), async (first) => {
        const second = await Tab.open(first.page.context(), site.address);
        await second.sees('h1', 'Renju');
        assert.deepEqual(await second.myGames(), [`${TICTACTOE} | Unfinished · 1 move`]);
      })),
  '--game=renju',
);
