import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, before, test } from 'node:test';

import { Tab, sample, start } from './harness.js';

let site;
before(async () => (site = await start('--seed', '1', '--movetime', '20000')));
after(() => site?.stop());

/** Two people sit at a linked game. */
const linked = (game, moves = '') => `#v=1&game=${game}&moves=${moves}`;
const value = (tab, selector) => tab.page.locator(selector).inputValue();
const label = (tab, place) => tab.place(place).getAttribute('aria-label');

async function startGame(tab, name, fields = {}) {
  await tab.press('New game');
  await tab.page.locator('#families').getByText(name, { exact: true }).click();
  for (const [field, text] of Object.entries(fields))
    await tab.page.getByLabel(field, { exact: true }).fill(text);
  await tab.press('Start');
}

test('a person plays Connect Four against the engine to the end, and again', () =>
  site.visit('', async (tab) => {
    while (!/wins|Draw/.test(await tab.page.locator('#headline').innerText())) {
      const played = await tab.count('#moves li');
      await tab.page.locator('#board button[aria-disabled="false"]').first().click();
      await tab.page.locator('#moves li').nth(played).waitFor();
      await tab.sees('#headline', /Your move|wins|Draw/);
    }
    await tab.sees('#headline', 'Yellow wins');
    assert.ok((await tab.count('.winner')) >= 4);
    await tab.press('Play again');
    await tab.hasStones(0);
  }));

for (const [name, fields, moves, result, lineLength] of [
  ['Connect Four', { Columns: '9', 'In a row': '5' }, '9 1 9 1 9 1 9 1 9', 'Red wins', 5],
  ['Tic-tac-toe', {}, 'b2 a1 a2 c2 c3 b1 c1 a3 b3', 'Draw', 0],
  ['Tic-tac-toe', { Columns: '11', Rows: '11', 'In a row': '4' }, 'a1 k11 a2 j10 a3 i9 c1 h8', 'O wins', 4],
  ['Gomoku', {}, 'c8 a1 d8 a3 e8 a5 g8 a7 h8 a9 f8', 'Black wins', 6],
]) {
  test(`two people set up and finish ${name}: ${result}`, () =>
    site.visit('', async (tab) => {
      await tab.seat('Yellow', 'Person');
      await startGame(tab, name, fields);
      await tab.page.locator('#new-dialog').waitFor({ state: 'hidden' });
      await tab.play(moves);
      await tab.sees('#headline', result);
      await tab.hasStones(moves.split(' ').length);
      assert.equal(await tab.count('.winner'), lineLength);
    }));
}

test('Renju marks and refuses a forbidden point, and is played to its end', () =>
  site.visit(linked('renju'), async (tab) => {
    await tab.play('g8 a1 h8 a2 f9 a3 f10 a4 f8');
    await tab.sees('#toast', 'f8 is forbidden: double three');
    assert.equal(await tab.count('.forbidden'), 1);
    assert.equal(await label(tab, 'f8'), 'f8, forbidden, double three');
    await tab.play('o15 a5');
    await tab.sees('#headline', 'White wins');
  }));

test('a game that cannot be is refused in the dialog, and the rule can be chosen', () =>
  site.visit('', async (tab) => {
    await startGame(tab, 'Gomoku', { Columns: '4', Rows: '4' });
    await tab.sees('#new-error', 'fits on the 4x4 board');
    await tab.page.getByLabel('Columns', { exact: true }).fill('9');
    await tab.page.locator('#rule').selectOption('exact');
    await tab.press('Start');
    await tab.sees('#game-details', '9 × 4, 5 in a row, exact rule');
  }));

test('the engine plays itself', () =>
  site.visit(linked('tictactoe'), async (tab) => {
    await tab.page.locator('#level').fill('10');
    await tab.seat('O', 'Engine');
    await tab.seat('X', 'Engine');
    await tab.sees('#headline', 'Draw');
  }));

test('undo and redo skip the engine’s turn, and the move list goes anywhere', () =>
  site.visit('', async (tab) => {
    await tab.play('4');
    await tab.hasStones(2);
    await tab.press('Undo');
    await tab.hasStones(0);
    await tab.press('Redo');
    await tab.hasStones(2);
    await tab.press('Move 1, Red, column 4');
    await tab.sees('#byline', 'Move 1 of 2');
    await tab.press('Play on from here');
    await tab.hasStones(2);
    await tab.press('To the start');
    await tab.sees('#byline', 'Move 0 of 2');
    await tab.play('1');
    await tab.sees('#byline', /^Yellow played/);
    assert.equal(await tab.count('#moves li'), 2);
    assert.match(await label(tab, 1), /^Column 1, from the bottom Red/);
  }));

test('a hint marks the winning move until the position changes', () =>
  site.visit(linked('connect4', 'g1a1g2a2g3b1'), async (tab) => {
    await tab.press('Hint');
    await tab.sees('#byline', 'Hint: play column 7');
    assert.match(await label(tab, 7), /suggested$/);
    await tab.press('Undo');
    await tab.hasStones(5);
    assert.equal(await tab.count('.advised'), 0);
  }));

test('analysis shows proofs over the columns, and follows the game', () =>
  site.visit(linked('connect4+5x4', 'b1b2c1c2d1d2'), async (tab) => {
    await tab.page.getByText('Analyse', { exact: true }).click();
    await tab.sees('#analysis-note', 'For Red, proven.');
    assert.equal(await tab.count('.badge:not(.estimate)'), 5);
    assert.equal(await label(tab, 5), 'Column 5, empty, wins in 1');
    await tab.press('Undo');
    await tab.sees('#analysis-note', 'For Yellow, proven.');
    assert.equal(await tab.count('.badge.loss'), 5);
  }));

test('the board can be played while estimates come in, and the old search is dropped', () =>
  site.visit(linked('gomoku', 'h8'), async (tab) => {
    await tab.keys('a');
    await tab.sees('#analysis-note', /For White, depth [1-9]\d*…/);
    assert.equal(await tab.count('.badge.estimate'), 5);
    const dropped = tab.page.waitForEvent('requestfailed');
    await tab.play('i9');
    await tab.sees('#analysis-note', /For Black, depth/);
    assert.match((await dropped).url(), /analysis$/);
    await tab.keys('a');
    assert.equal(await tab.count('.badge'), 0);
  }));

test('a review names the moves that threw away the draw and the win', () =>
  site.visit(linked('tictactoe', 'b2b1b3a1a2c1'), async (tab) => {
    await tab.press('Review');
    await tab.sees('#review-note', '3 mistakes');
    const faults = await tab.page.locator('#faults strong').allTextContents();
    assert.deepEqual(faults, [
      'Move 2: O’s b1 threw away the draw. ',
      'Move 3: X’s b3 threw away the win. ',
      'Move 5: X’s a2 threw away the draw. ',
    ]);
    assert.deepEqual([await tab.count('#graph .proven'), await tab.count('#graph .fault')], [6, 3]);
    await tab.page.getByText('Better was c1 (draw).').click();
    await tab.hasStones(4);
    assert.equal(await label(tab, 'c1'), 'c1, empty, suggested');
    await tab.play('c1');
    await tab.page.locator('#review-card').waitFor({ state: 'hidden' });
  }));

test('a link carries the game and the place in it to another profile', () =>
  site.visit(linked('gomoku+9x9+rule+caro'), async (tab) => {
    await tab.play('e5 f6 a9');
    await tab.press('Undo');
    await tab.hasStones(2);
    await tab.sees('#byline', 'Move 2 of 3');
    await tab.press('Share');
    await site.visit(new URL(await value(tab, '#link')).hash, async (friend) => {
      await friend.sees('#game-details', '9 × 9, 5 in a row, caro rule');
      await friend.sees('#byline', 'Move 2 of 3: White played f6');
    });
  }));

test('each tab keeps its own game through a reload, and a new tab gets the last one', () =>
  site.visit(linked('tictactoe', 'b2'), async (first) => {
    await first.play('a1');
    await first.hasStones(2);
    const second = await Tab.open(first.page.context(), site.address);
    await second.sees('#byline', 'O played a1');
    await startGame(second, 'Gomoku');
    await second.sees('h1', 'Gomoku');
    await first.reload();
    await first.sees('#byline', 'O played a1');
  }));

test('a link and a saved game of version 1 open whole', async () => {
  await site.visit(new URL(readFileSync(sample('link-v1.txt'), 'utf8')).hash, async (tab) => {
    await tab.sees('#byline', 'Move 2 of 3: O played c3');
    await tab.hasStones(4);
  });
  await site.visit('', async (tab) => {
    const saved = readFileSync(sample('saved-game-v1.json'), 'utf8');
    await tab.page.evaluate((text) => sessionStorage.setItem('inarow', text), saved);
    await tab.reload();
    await tab.sees('#byline', 'Move 2 of 3: White played f6');
    assert.equal(await value(tab, '#level'), '7');
    assert.deepEqual(
      JSON.parse(await tab.page.evaluate(() => sessionStorage.getItem('inarow'))),
      JSON.parse(saved),
    );
  });
});

test('a damaged link or saved game is reported, and the page still works', () =>
  site.visit(linked('tictactoe', 'b2b2'), async (tab) => {
    await tab.sees('#toast', 'Move 2: cell b2 is occupied');
    await tab.page.goto(`${site.address}#v=2&game=renju`);
    await tab.sees('#toast', 'version 2');
    await tab.page.evaluate(() => sessionStorage.setItem('inarow', '{"version":1,"ply":"x"}'));
    await tab.reload();
    await tab.sees('#toast', 'The saved game cannot be opened');
    await tab.sees('#headline', 'Your move');
  }));

test('text is pasted in and copied out, and the base of digits is never guessed', () =>
  site.visit(
    '',
    async (tab) => {
      await tab.paste('4453');
      await tab.sees('#open-error', 'from 0 or from 1');
      await tab.paste('4453', 'pons');
      await tab.hasStones(4);
      await tab.press('Share');
      await tab.press('Copy text');
      await tab.sees('#share-note', 'Copied');
      assert.equal(
        await tab.page.evaluate(() => navigator.clipboard.readText()),
        'newgame connect4\nposition moves 3 3 4 2',
      );
    },
    { permissions: ['clipboard-read', 'clipboard-write'] },
  ));

test('a .psq file goes out and comes back', () =>
  site.visit(linked('renju+11x9', 'a1k9c2'), async (tab) => {
    await tab.press('Share');
    await tab.page.locator('#export-notation').selectOption('psq');
    const [download] = await Promise.all([
      tab.page.waitForEvent('download'),
      tab.page.getByText('Download').click(),
    ]);
    assert.equal(download.suggestedFilename(), 'renju.psq');
    const buffer = readFileSync(await download.path());
    assert.match(buffer.toString(), /^Piskvorky 11x9, 0:0, 0\n1,1,0\n11,9,0\n3,2,0\n/);
    await site.visit('', async (friend) => {
      await friend.openFile({ name: 'game.psq', mimeType: 'text/plain', buffer });
      await friend.sees('h1', 'Renju');
      await friend.sees('#byline', 'Black played c2');
    });
  }));

test('any game of a match record opens and can be reviewed', () =>
  site.visit('', async (tab) => {
    await tab.openFile(sample('match-v1.jsonl'));
    await tab.page.locator('#games').selectOption({ index: 2 });
    await tab.sees('#game-details', 'Game 3, shallow against deep: shallow won');
    await tab.hasStones(7);
    await tab.press('Review');
    await tab.sees('#review-note', 'no mistakes');
  }));

test('text from a link or a file is shown as text', () =>
  site.visit(linked('<b>bold</b>'), async (tab) => {
    await tab.sees('#toast', '<b>bold</b>');
    await tab.paste(readFileSync(sample('match-v1.jsonl'), 'utf8').replaceAll('shallow', '<b>bold</b>'));
    await tab.sees('#game-details', '<b>bold</b> against deep');
    assert.equal(await tab.count('b'), 0);
  }));

test('the keyboard alone sets up, plays and reviews a game', () =>
  site.visit(linked('connect4'), async (tab) => {
    await tab.keys('4 5 u');
    await tab.sees('#byline', 'Move 1 of 2: Red played column 4');
    await tab.keys('n ArrowRight Enter');
    await tab.page.locator('[data-place="b2"]:focus').waitFor();
    await tab.keys('Enter ArrowUp Space ArrowLeft ArrowLeft Enter ArrowDown Enter End ArrowDown Enter');
    await tab.sees('#headline', 'X wins');
    assert.equal(await label(tab, 'a3'), 'a3, X (winning line)');
    await tab.keys('Tab Enter');
    await tab.hasStones(4);
    await tab.keys('v');
    await tab.sees('#faults', 'b3 threw away the draw');
  }));

test('a disc drops, unless motion is reduced', async () => {
  for (const [reducedMotion, animation] of [
    ['no-preference', 'drop'],
    ['reduce', 'none'],
  ]) {
    const drop = async (tab) => {
      await tab.play('4');
      const disc = tab.page.locator('.arriving .piece');
      assert.equal(await disc.evaluate((element) => getComputedStyle(element).animationName), animation);
    };
    await site.visit(linked('connect4'), drop, { reducedMotion });
  }
});

test('nothing is wider than a phone', () =>
  site.visit(
    '',
    async (tab) => {
      for (const [game, details] of [
        ['connect4+26x2', '26 × 2'],
        ['gomoku+26x26', '26 × 26'],
        ['tictactoe+1x9', '1 × 9'],
      ]) {
        await tab.page.goto(site.address + linked(game, 'a1'));
        await tab.sees('#game-details', details);
        assert.equal(await tab.page.evaluate(() => document.documentElement.scrollWidth), 320, game);
      }
    },
    { viewport: { width: 320, height: 640 } },
  ));

test('with the server gone, the page says so and keeps the game', () =>
  site.visit(linked('tictactoe', 'b2'), async (tab) => {
    await tab.page.route('**/api/*', (route) => route.abort());
    await tab.play('a1');
    await tab.sees('#toast', 'still running');
    await tab.page.unroute('**/api/*');
    await tab.play('c3');
    await tab.sees('#byline', 'O played c3');
    await tab.hasStones(2);
  }));
