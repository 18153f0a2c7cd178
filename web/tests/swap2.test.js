// The swap2 opening. The engine's choices are tested in tic-tac-toe, whose values are known.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { againstBoth } from './harness.js';

const start = (tab, name, players, fields) =>
  tab.startGame(name, fields, { Opening: 'swap2', Players: players });

const seats = (tab) =>
  Promise.all(['x', 'o'].map((side) => tab.page.locator(`#seat-${side} :checked`).inputValue()));

againstBoth((site) => {
  test('the engine offers three stones, and the person takes Black', () =>
    site.visit(
      '',
      async (tab) => {
        await start(tab, 'Gomoku', 'engine human');
        await tab.sees('#headline', 'Choose a colour');
        await tab.hasStones(3);
        assert.match((await tab.myGames())[0], /^Black against White/);
        await tab.isAccessible();
        assert.ok(await tab.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
        await tab.reload();
        await tab.press('Take Black');
        await tab.hasStones(4);
        await tab.sees('#byline', /^You took Black\. White played/);
        assert.deepEqual(await seats(tab), ['human', 'engine']);
        await tab.reload();
        await tab.sees('#headline', 'Your move');
        assert.match((await tab.myGames())[0], /against inarow level 5/);
        assert.match((await tab.share()).sgf, /XO\[3\]/);
      },
      { viewport: { width: 360, height: 640 } },
    ));

  test('the engine makes each of the three choices', () =>
    site.visit('', async (tab) => {
      await tab.page.locator('#level').fill('10');
      await tab.sees('#level-name', 'Full strength');
      for (const [offer, stones, byline, players] of [
        ['a1 b1 b2', 3, /^The engine took X$/, ['engine', 'human']],
        ['a2 b2 c2', 4, /^The engine took O\. O played/, ['human', 'engine']],
        ['b2 a1 c3', 5, /^Swap2: you choose/, ['human', 'engine']],
      ]) {
        await start(tab, 'Tic-tac-toe', 'human engine');
        await tab.sees('#byline', 'Swap2: stone 1 of 3');
        await tab.closes('#new-dialog');
        await tab.play(offer);
        await tab.sees('#byline', byline);
        await tab.hasStones(stones);
        assert.deepEqual(await seats(tab), players);
      }
      assert.equal(await tab.page.locator('#add-two').isVisible(), false);
      await tab.press('Take O');
      await tab.sees('#headline', 'Your move');
      assert.deepEqual(await seats(tab), ['engine', 'human']);
    }));

  test('two people add two stones, their names follow the choice, and the next game is swap2 too', () =>
    site.visit('', async (tab) => {
      await start(tab, 'Tic-tac-toe', 'human human');
      await tab.closes('#new-dialog');
      await tab.page.locator('#name-x').fill('Ann');
      await tab.play('a1 a2 b1 c3');
      await tab.sees('#toast', 'Choose a colour first');
      await tab.press('Add two stones');
      await tab.sees('#byline', 'stone 4 of 5');
      await tab.play('b2 a3');
      await tab.sees('#byline', 'the first player chooses');
      await tab.press('Take O');
      await tab.sees('#byline', 'The first player took O');
      assert.deepEqual([await tab.value('#name-x'), await tab.value('#name-o')], ['', 'Ann']);
      await tab.play('c2');
      await tab.sees('#headline', 'O wins');
      await tab.press('Play again');
      await tab.sees('#byline', 'Swap2: stone 1 of 3');
    }));

  test('a game that swap2 does not suit is refused', () =>
    site.visit('', async (tab) => {
      await start(tab, 'Tic-tac-toe', 'human engine', { Columns: '2', Rows: '3' });
      await tab.sees('#new-error', 'at least 9 cells');
      await tab.page.locator('#new-dialog').getByText('Connect Four', { exact: true }).click();
      await tab.page.locator('#new-opening').waitFor({ state: 'hidden' });
      await tab.press('Start');
      await tab.closes('#new-dialog');
      await tab.sees('#byline', 'Get 4 in a row');
    }));
});
