// Opening rules. The engine's choices are tested in tic-tac-toe, whose values are known.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { against } from './harness.js';

const start = (tab, name, choice, more) =>
  tab.startGame(name, { opening: 'swap2', choices: [choice], ...more });

against(['server'], (site) => {
  test('the engine makes each of the three choices', () =>
    site.visit('', async (tab) => {
      for (const [offer, stones, byline, players] of [
        ['a1 b1 b2', 3, /^The engine took X$/, [10, 'human']],
        ['a2 b2 c2', 4, /^The engine took O\. O played/, ['human', 10]],
        ['b2 a1 c3', 5, /You choose, and O moves next/, ['human', 10]],
      ]) {
        await start(tab, 'Tic-tac-toe', 'You open', { level: 10 });
        await tab.sees('#byline', /places? stone 1$/);
        await tab.closes('#new-dialog');
        await tab.play(offer);
        await tab.sees('#byline', byline);
        await tab.hasStones(stones);
        await tab.shows('seat', ...players);
      }
      assert.deepEqual(await tab.page.locator('#prompt button').allTextContents(), ['Keep X', 'Take O']);
      await tab.press('Take O');
      await tab.sees('#headline', 'Your move');
      await tab.shows('seat', 10, 'human');
    }));

  test('two people add two stones, their names follow the choice, and the next game is swap2 too', () =>
    site.visit('', async (tab) => {
      await start(tab, 'Tic-tac-toe', 'A friend');
      await tab.closes('#new-dialog');
      await tab.page.locator('#name-x').fill('Ann');
      await tab.play('a1 a2 b1');
      await tab.sees('#headline', 'Choose a colour');
      await tab.play('c3');
      await tab.sees('#toast', 'Choose a colour first');
      await tab.press('Add two stones');
      await tab.sees('#byline', 'The second player places stone 4');
      await tab.play('b2 a3');
      await tab.sees('#byline', 'The first player chooses');
      await tab.press('Take O');
      await tab.sees('#byline', 'The first player took O');
      assert.deepEqual([await tab.value('#name-x'), await tab.value('#name-o')], ['', 'Ann']);
      await tab.play('c2');
      await tab.sees('#headline', 'O wins');
      await tab.press('Play again');
      await tab.sees('#byline', /places? stone 1$/);
    }));

  test('two people go through Soosõrv’s rule, and then rank the fifth moves', () =>
    site.visit('', async (tab) => {
      await tab.startGame('Renju', { opening: 'soosyrv-8', choices: ['A friend'] });
      await tab.closes('#new-dialog');
      await tab.page.locator('#name-x').fill('Ann');
      await tab.play('h8 a1');
      await tab.sees('#toast', 'does not allow a1');
      await tab.has('.zone', 1);
      await tab.play('h9 f8');
      await tab.sees('#caption', 'Soosõrv-8 · Kinsei (D7)');
      await tab.press('Take Black');
      await tab.shows('name', '', 'Ann');
      await tab.play('f9');
      await tab.press('3');
      await tab.sees('#byline', 'Black must offer 3 fifth moves');
      await tab.press('Keep Black');
      await tab.sees('#headline', 'Offer 3 fifth moves');
      await tab.play('e9 i9');
      await tab.sees('#toast', 'one offer, by symmetry');
      await tab.play('g7');
      await tab.sees('#byline', '2 so far');
      await tab.play('e9');
      await tab.sees('#byline', '1 so far');
      await tab.play('g10');
      await tab.sees('#byline', '2 so far');
      await tab.reload();
      await tab.has('.offer', 2);
      await tab.play('g8 e9');
      await tab.sees('#toast', 'E9 is not one of the offers');
      await site.visit((await tab.share()).hash, (friend) => friend.has('.offer', 3));
      await tab.play('g10 g9');
      await tab.sees('#byline', /^White played g9/);
      await tab.press('Pass');
      await tab.sees('#byline', 'Black passed');
      assert.match((await tab.share()).hash, /given=5.*moves=h8h9f8f9g10g9pass/);
      await tab.share(true);
      await tab.page.locator('#export-notation').selectOption('plain');
      const sgf = await tab.value('#export-text');
      await tab.press('Done');
      await site.visit('', async (friend) => {
        await friend.paste(sgf);
        await friend.sees('#caption', 'Soosõrv-8');
        assert.deepEqual(
          (await friend.library())[0].opening.choices,
          (await tab.library())[0].opening.choices,
        );
      });
      await tab.press('Rank the fifth moves');
      await tab.has('#lines .rank', 12);
      await tab.hasStones(4);
      await tab.press('Back to the game');
      await tab.sees('#byline', 'Black passed');
    }));

  test('a variation from within the opening becomes a free game, until that is undone', () =>
    site.visit('#v=3&game=renju&opening=rif&given=4&choice=3.o&moves=h8h9i9g7&var=1.a1&at=5', async (tab) => {
      await tab.press('Make main line');
      await tab.sees('#caption', 'Free opening');
      await tab.press('Undo promotion');
      await tab.press('Back to the game');
      await tab.keys('End');
      await tab.sees('#headline', 'Offer 2 fifth moves');
    }));

  test('a game that swap2 does not suit is refused', () =>
    site.visit('', async (tab) => {
      await start(tab, 'Tic-tac-toe', 'You open', { fields: { Columns: '2', Rows: '3' } });
      await tab.sees('#new-error', 'at least 9 cells');
      await tab.page.locator('#new-dialog').getByText('Connect Four', { exact: true }).click();
      await tab.page.locator('#new-opening').waitFor({ state: 'hidden' });
      await tab.press('Start');
      await tab.closes('#new-dialog');
      await tab.sees('#byline', 'Get 4 in a row');
    }));
});
