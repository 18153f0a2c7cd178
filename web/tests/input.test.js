// Each press and key goes where the person meant it. Nothing here depends on the back end.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { against, linked, phone } from './harness.js';

const PHONE = phone(360, 640);

against(['server', 'server in firefox'], (site) => {
  test('after a click, the keys go to the game and not to the control before', () =>
    site.visit(linked('connect4', 'a1b1c1'), async (tab) => {
      await tab.page.locator('#name-x').click();
      await tab.place(4).click();
      await tab.keys('ArrowLeft');
      await tab.sees('#byline', 'Move 3 of 4');
      await tab.press('Delete');
      await tab.keys('Enter');
      await tab.page.locator('#board :focus').waitFor();
      await tab.has('#moves button', 2);
      await tab.page.getByText('Numbers', { exact: true }).click();
      await tab.keys('Space');
      await tab.page.locator('#board :focus').waitFor();
      await tab.has('.number', 2);
    }));

  test('a press that began before a button changed, or before the board opened, does nothing', () =>
    site.visit(linked('tictactoe', 'a1'), async (tab) => {
      const { mouse } = tab.page;
      const release = await tab.hold('move');
      await tab.seat('o', 10);
      await tab.sees('#headline', 'thinking');
      await mouse.move(...(await tab.centre('[data-place="c2"]')));
      await mouse.down();
      release();
      await tab.sees('#headline', 'Your move');
      await mouse.up();

      await tab.seat('x', 10);
      await tab.hold('move');
      await mouse.move(...(await tab.centre('#prompt button')));
      await mouse.down();
      await tab.page.evaluate(() => document.querySelector('#prompt button').click());
      await tab.sees('#prompt', 'Pause');
      await mouse.up();
      await tab.sees('#headline', 'X is thinking');
      assert.match((await tab.myGames())[0], /2 moves/);
    }));

  test('a key that is held down does not go on into what it opened', () =>
    site.visit(linked('tictactoe', 'a1b1a2'), async (tab) => {
      const hold = async (key) => {
        for (let time = 0; time < 3; time++) await tab.page.keyboard.down(key);
        await tab.page.keyboard.up(key);
      };
      await hold('Delete');
      await hold('o');
      assert.equal(await tab.value('#import-text'), '');
      await tab.keys('Escape');
      await tab.keys('ArrowLeft');
      await tab.sees('#byline', 'Move 1 of 2');
    }));
});

against(['server'], (site) => {
  test('a tap beside the open menu only closes it', () =>
    site.visit(
      linked('tictactoe'),
      async (tab) => {
        const spot = await tab.centre('[data-place="a1"]');
        await tab.page.getByRole('button', { name: 'Menu' }).tap();
        await tab.page.locator('#menu').waitFor();
        await tab.page.touchscreen.tap(...spot);
        await tab.closes('#menu');
        await tab.place('c3').tap();
        await tab.sees('#byline', 'X played c3');
      },
      PHONE,
    ));

  test('the second half of a double tap does not press what has appeared beneath it', () =>
    site.visit(
      linked('gomoku', 'd8a1e8a3f8a5g8a7'),
      async (tab) => {
        await tab.place('h8').tap();
        const again = await tab.doublePress('#prompt button', true);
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
      await tab.seat('o', 5);
      await tab.seat('x', 5);
      await tab.press('Resume');
      await tab.sees('#prompt', 'Pause');
      const again = await tab.doublePress('#prompt button');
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

  test('on a phone, New game sets the level and the colour, and the editor aims first', () =>
    site.visit(
      '',
      async (tab) => {
        await tab.startGame('Gomoku', { level: 2, choices: ['White, second'] });
        await tab.shows('seat', 2, 'human');
        await tab.sees('#headline', 'Your move');
        await tab.press('Set up');
        await tab.place('a1').tap();
        await tab.sees('#byline', 'Tap a1 again');
        await tab.hasStones(1);
        await tab.place('a1').tap();
        await tab.hasStones(2);
      },
      PHONE,
    ));

  test('a rematch keeps the names, and Open forgets a cancelled notation and names no option', () =>
    site.visit(`${linked('tictactoe', 'a1b1a2b2a3')}&x=Ann&o=Bob`, async (tab) => {
      await tab.seat('o', 5);
      await tab.press('Swap sides');
      await tab.shows('name', 'Bob', 'Ann');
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
