// Playing, analysing and reviewing.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { against, linked, sample, sampleText } from './harness.js';

against(['server'], (site) => {
  for (const [name, fields, moves, result, lineLength] of [
    ['Connect Four', { Columns: '9', 'In a row': '5' }, '9 1 9 1 9 1 9 1 9', 'Red wins', 5],
    ['Tic-tac-toe', {}, 'b2 a1 a2 c2 c3 b1 c1 a3 b3', 'Draw', 0],
    [
      'Tic-tac-toe',
      { Columns: '9', Rows: '9', 'In a row': '5' },
      'a1 i9 a2 h8 a3 g7 c1 f6 c2 e5',
      'O wins',
      5,
    ],
    ['Gomoku', {}, 'c8 a1 d8 a3 e8 a5 g8 a7 h8 a9 f8', 'Black wins', 6],
  ]) {
    test(`two people set up and finish ${name}: ${result}`, () =>
      site.visit('', async (tab) => {
        await tab.startGame(name, { fields, choices: ['A friend'] });
        await tab.page.locator('#new-dialog').waitFor({ state: 'hidden' });
        await tab.play(moves);
        await tab.sees('#headline', result);
        await tab.sees('h1', name.replace('Four', '5'));
        await tab.hasStones(moves.split(' ').length);
        assert.equal(await tab.count('.winner'), lineLength);
      }));
  }

  test('Renju marks and refuses a forbidden point, and is played to its end', () =>
    site.visit(linked('renju'), async (tab) => {
      await tab.play('g8 a1 h8 a2 f9 a3 f10 a4 f8');
      await tab.sees('#toast', 'f8 is forbidden: double three');
      assert.equal(await tab.count('.forbidden'), 1);
      assert.equal(await tab.label('f8'), 'f8, forbidden, double three');
      await tab.play('o15 a5');
      await tab.sees('#headline', 'White wins');
    }));

  test('a game that cannot be is refused in the dialog, and the rule can be chosen', () =>
    site.visit('', async (tab) => {
      await tab.startGame('Gomoku', { fields: { Columns: '4', Rows: '4' } });
      await tab.sees('#new-error', /^“In a row” needs .* fits on the 4x4 board/);
      await tab.page.locator('#new-rules [name=width]').fill('9');
      await tab.page.locator('#new-rules [name=rule]').selectOption('exact');
      await tab.press('Start');
      await tab.sees('#game-details', '9 × 4, 5 in a row, exact rule');
    }));

  test('the engine plays itself, once started', () =>
    site.visit(linked('tictactoe'), async (tab) => {
      await tab.seat('o', 10);
      await tab.seat('x', 10);
      await tab.sees('#headline', 'Paused');
      await tab.press('Resume');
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
      await tab.press('1. Red column 4');
      await tab.sees('#byline', 'Move 1 of 2');
      await tab.press('Let the computer move');
      await tab.hasStones(2);
      await tab.press('To the start');
      await tab.sees('#byline', 'Move 0 of 2');
      await tab.play('1');
      await tab.has('#moves button', 4);
      await tab.sees('#byline', /^Yellow played/);
      assert.match(await tab.label(1), /^Column 1, from the bottom Red/);
    }));

  test('analysis shows proofs over the columns, and follows the game', () =>
    site.visit(linked('connect4+5x4', 'b1b2c1c2d1d2'), async (tab) => {
      await tab.page.getByRole('switch', { name: 'Analyse' }).click();
      await tab.sees('#analysis-note', 'For Red, proven');
      await tab.has('.badge:not(.estimate)', 5);
      await tab.sees('#verdict', 'Red wins in 1');
      assert.equal(await tab.label(5), 'Column 5, empty, wins in 1');
      await tab.press('Undo');
      await tab.sees('#analysis-note', 'For Yellow, proven');
      await tab.has('.badge.loss', 5);
      await tab.page.getByRole('img', { name: 'Red wins in 1' }).waitFor();
    }));

  test('a link carries the game and the place in it to another profile', () =>
    site.visit(linked('gomoku+9x9+rule+caro'), async (tab) => {
      await tab.play('e5 f6 a9');
      await tab.press('Undo');
      await tab.hasStones(2);
      await tab.sees('#byline', 'Move 2 of 3');
      await site.visit((await tab.share()).hash, async (friend) => {
        await friend.sees('#game-details', '9 × 9, 5 in a row, caro rule');
        await friend.sees('#byline', 'Move 2 of 3: White played f6');
      });
    }));

  test('text is pasted in and copied out, and the base of digits is never guessed', () =>
    site.visit(
      '',
      async (tab) => {
        await tab.paste('4453');
        await tab.sees('#open-question', 'which game');
        await tab.press('Open');
        await tab.sees('#open-error', 'from 0 or from 1');
        await tab.page.locator('#import-notation').selectOption('pons');
        await tab.press('Open');
        await tab.hasStones(4);
        await tab.sees('#headline', 'Your move');
        await tab.share(true);
        await tab.page.locator('#export-notation').selectOption('protocol');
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
      await tab.share(true);
      await tab.page.locator('#export-notation').selectOption('psq');
      const { name, buffer } = await tab.download('Download');
      assert.equal(name, 'renju.psq');
      assert.match(buffer.toString(), /^Piskvorky 11x9, 0:0, 0\n1,9,0\n11,1,0\n3,8,0\n/);
      await site.visit('', async (friend) => {
        await friend.openFile({ name: 'game.psq', mimeType: 'text/plain', buffer });
        await friend.sees('h1', 'Renju');
        await friend.sees('#byline', 'Black played c2');
      });
    }));

  test('a .lib file goes out and comes back, with its variations, comments, marks and labels', () =>
    site.visit('', async (tab) => {
      await tab.paste('(;SZ[15]RU[renju];B[hh](;W[hg]HO[1]C[direct]LB[ig:A])(;W[ig]))');
      await tab.hasStones(2);
      await tab.share(true);
      await tab.page.locator('#export-notation').selectOption('lib');
      const { name, buffer } = await tab.download('Download');
      await site.visit('', async (friend) => {
        await friend.openFile({ name, mimeType: 'application/octet-stream', buffer });
        await friend.sees('#open-question', 'which game');
        await friend.press('Open');
        await friend.sees('#moves', /h9★direct.*i9variation$/);
        await friend.sees('#board .label', 'A');
      });
    }));

  test('any game of a match record opens and can be reviewed', () =>
    site.visit('', async (tab) => {
      await tab.openFile(sample('match-v1.jsonl'));
      await tab.sees('#headline', 'O won after a crash');
      await tab.page.locator('#games').selectOption({ index: 2 });
      await tab.shows('name', 'shallow', 'deep');
      await tab.hasStones(7);
      await tab.press('Review');
      await tab.sees('#review-note', 'no mistakes');
      await tab.startGame('Gomoku');
      await tab.closes('#file');
    }));

  test('text from a link or a file is shown as text', () =>
    site.visit(linked('<b>bold</b>'), async (tab) => {
      await tab.sees('#toast', '<b>bold</b>');
      await tab.paste(sampleText('match-v1.jsonl').replaceAll('shallow', '<b>bold</b>'));
      await tab.shows('name', '<b>bold</b>', 'deep');
      await tab.paste('(;SZ[3]RU[tictactoe]PB[<b>x</b>];B[bb]C[<b>note</b>])');
      await tab.shows('name', '<b>x</b>', '');
      assert.equal(await tab.value('#comment'), '<b>note</b>');
      assert.match((await tab.myGames())[0], /^<b>x<\/b> against O/);
      assert.equal(await tab.count('b'), 0);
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

  test('moves that only shorten a lost game are folded away, and a loser is never praised', () =>
    site.visit(linked('tictactoe', 'b2b1a1c1c3'), async (tab) => {
      await tab.seat('o', 5);
      await tab.keys('v');
      await tab.sees('#review-note', '1 mistake found');
      assert.equal(await tab.page.getByText('c1 hastens the loss').isVisible(), false);
      await tab.page.getByText('1 move only shortened a lost game').click();
      await tab.sees('#lesser', 'c1 hastens the loss');
      assert.equal(await tab.count('#graph .fault'), 1);
      assert.equal(await tab.page.locator('#headline').innerText(), 'X wins');
    }));

  test('a review says that a game was lost from the start', () =>
    site.visit(linked('tictactoe+4x3', 'b2a1c2a2d2'), async (tab) => {
      await tab.keys('v');
      await tab.sees('#review-note', 'no mistakes found. With best play, O was lost from the start.');
    }));

  test('Open asks for the game of a wrapped pos string, and finds a link in a message', () =>
    site.visit('', async (tab) => {
      await tab.paste('h8i9h1\n0g7');
      await tab.page.locator('#open-rules').getByText('Renju', { exact: true }).click();
      await tab.press('Open');
      await tab.sees('h1', 'Renju');
      await tab.hasStones(4);
      await tab.closes('#open-dialog');
      await tab.paste(`Look at this (http://127.0.0.1:7464/${linked('tictactoe', 'b2a1')}). Who wins?`);
      await tab.sees('#byline', 'O played a1');
    }));
});
