// Each press and key goes where the person meant it. Nothing here depends on the back end.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { against, linked } from './harness.js';

const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

against(['server'], (site) => {
  test('after a click, the keys go to the game and not to the control before', () =>
    site.visit(linked('connect4', 'a1b1c1'), async (tab) => {
      await tab.page.locator('#level').click();
      const level = await tab.value('#level');
      await tab.place(4).click();
      await tab.keys('ArrowLeft');
      await tab.sees('#byline', 'Move 3 of 4');
      assert.equal(await tab.value('#level'), level);
      await tab.press('Delete');
      await tab.keys('Enter');
      await tab.page.locator('#board :focus').waitFor();
      await tab.has('#moves button', 2);
    }));

  test('the second half of a double tap does not press what has appeared beneath it', () =>
    site.visit(
      linked('gomoku', 'd8a1e8a3f8a5g8a7'),
      async (tab) => {
        await tab.place('h8').tap();
        const again = await tab.doublePress('#confirm', true);
        await tab.sees('#headline', 'Black wins');
        await again();
        assert.equal((await tab.myGames()).length, 1);
        await tab.hasStones(9);
      },
      PHONE,
    ));

  test('a double click on Pause pauses', () =>
    site.visit(linked('tictactoe'), async (tab) => {
      await tab.hold('move');
      await tab.seat('O', 'Engine');
      await tab.seat('X', 'Engine');
      await tab.press('Resume');
      await tab.page.locator('#pause').waitFor();
      const again = await tab.doublePress('#pause');
      await tab.sees('#headline', 'Paused');
      await again();
      assert.equal(await tab.page.locator('#headline').innerText(), 'Paused, X to move');
    }));

  test('a puzzle takes no reply after its answer, and Left does not end the series', () =>
    site.visit(linked('tictactoe', 'b2b1b3a1a2c1'), async (tab) => {
      await tab.press('Review');
      await tab.press('Try again');
      await tab.sees('#puzzle-count', '1 of 3');
      await tab.keys('ArrowLeft ,');
      await tab.play('c3');
      await tab.sees('#puzzle-verdict', 'Right');
      await tab.play('a1');
      await tab.press('Next');
      await tab.sees('#puzzle-count', '2 of 3');
      await tab.has('#moves button', 7);
    }));

  test('Up leaves a nested variation', () =>
    site.visit('#v=2&game=tictactoe&moves=b2a1&var=1.b1a3&var=3.c3&at=5', async (tab) => {
      await tab.keys('ArrowUp');
      await tab.sees('#byline', 'X played a3');
      await tab.keys('ArrowUp');
      await tab.sees('#byline', /^O played a1/);
    }));

  test('on a phone, New game sets the level, the first screen names it, and the editor aims first', () =>
    site.visit(
      '',
      async (tab) => {
        await tab.startGame('Gomoku', {}, { Level: '2' });
        await tab.sees('#game-players', 'Level 2 · Novice');
        await tab.press('Set up');
        await tab.place('h8').tap();
        await tab.sees('#byline', 'Tap h8 again');
        await tab.hasStones(0);
        await tab.place('h8').tap();
        await tab.hasStones(1);
      },
      PHONE,
    ));

  test('a rematch keeps the names, and Open forgets a cancelled notation and names no option', () =>
    site.visit(`${linked('tictactoe', 'a1b1a2b2a3')}&x=Ann&o=Bob`, async (tab) => {
      await tab.seat('O', 'Engine');
      await tab.press('Rematch, swap sides');
      await tab.sees('#game-players', 'Bob against Ann');
      await tab.press('Open');
      await tab.page.locator('#import-notation').selectOption('pons');
      await tab.press('Cancel');
      await tab.press('Open');
      assert.equal(await tab.value('#import-notation'), '');
      await tab.paste('first,second\na1 b2,b2 c3');
      await tab.page.locator('#open-error:not(:empty), #open-question:visible').waitFor();
      await tab.press('Open');
      await tab.sees('#open-error', /^[^-]*keep only the column of the moves/);
    }));
});
