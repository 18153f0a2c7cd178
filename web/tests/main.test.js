// What a visitor does first, on the server in Chromium, and on the static site in Firefox.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { against, linked } from './harness.js';

against(['server', 'site in firefox'], (site) => {
  test('a person plays Connect Four against the engine to the end, and then with sides swapped', () =>
    site.visit('', async (tab) => {
      while (!/wins|Draw/.test(await tab.page.locator('#headline').innerText())) {
        const played = await tab.count('#moves li');
        await tab.page.locator('#board button[aria-disabled="false"]').first().click();
        await tab.page.locator('#moves li').nth(played).waitFor();
        await tab.sees('#headline', /Your move|wins|Draw/);
      }
      assert.deepEqual(
        (await tab.myGames()).map((entry) => entry.split(' | ')[0]),
        ['Person against inarow level 5'],
      );
      await tab.press('Swap sides');
      await tab.hasStones(1);
      await tab.sees('#byline', /^Red played/);
      await tab.sees('#headline', 'Your move');
    }));

  test('a hint marks the winning move and says why, until the position changes', () =>
    site.visit(linked('connect4', 'g1a1g2a2g3b1'), async (tab) => {
      await tab.press('Hint');
      await tab.sees('#byline', 'Hint: play column 7. It wins.');
      assert.match(await tab.label(7), /suggested$/);
      await tab.press('Undo');
      await tab.hasStones(5);
      assert.equal(await tab.count('.advised'), 0);
    }));

  test('the board can be played while estimates come in', () =>
    site.visit(linked('gomoku', 'h8'), async (tab) => {
      await tab.keys('a');
      await tab.sees('#analysis-note', /For White, depth [1-9]\d*…/);
      assert.equal(await tab.count('.badge.estimate'), 5);
      await tab.sees('#verdict', /(Black|White|Level,) \d\d%/);
      await tab.play('i9');
      await tab.sees('#analysis-note', /For Black, depth/);
      await tab.keys('a');
      assert.equal(await tab.count('.badge'), 0);
    }));

  test('a review leads with the deciding move, says why, and outlasts a variation', () =>
    site.visit(linked('tictactoe', 'b2b1b3a1a2c1'), async (tab) => {
      await tab.press('Review');
      await tab.sees('#review-note', 'Review done: 3 mistakes');
      assert.deepEqual(await tab.page.locator('#faults li').allTextContents(), [
        '??The deciding move 5. X’s a2 threw away the draw. ',
        '??2. O’s b1 threw away the draw. ',
        '??3. X’s b3 threw away the win. ',
      ]);
      assert.equal(await tab.count('#graph .fault'), 3);
      await tab.page.getByText('5. X’s a2').click();
      await tab.sees('#faults', 'It misses the block at c1. Better was c1 (draw), which blocks a threat');
      await tab.hasStones(4);
      assert.equal(await tab.label('c1'), 'c1, empty, suggested');
      await tab.play('c1');
      await tab.sees('#byline', 'Variation, move 5');
      await tab.reload();
      await tab.sees('#review-note', '3 mistakes');
    }));

  test('the keyboard alone sets up, plays and reviews a game', () =>
    site.visit(linked('connect4'), async (tab) => {
      await tab.keys('4 5 u');
      await tab.sees('#byline', 'Move 1 of 2: Red played column 4');
      await tab.keys('n ArrowRight Enter');
      await tab.page.locator('[data-place="b2"]:focus').waitFor();
      await tab.keys('Enter ArrowUp Space ArrowLeft ArrowLeft Enter ArrowDown Enter End ArrowDown Enter');
      await tab.sees('#headline', 'X wins');
      assert.equal(await tab.label('a3'), 'a3, X (winning line)');
      await tab.keys('Escape ArrowLeft');
      await tab.hasStones(4);
      await tab.keys('v');
      await tab.sees('#faults', 'b3 threw away the draw');
    }));

  test('a line is shown where it is pointed at, laid on the board, stepped through and added to the game', () =>
    site.visit(linked('tictactoe', 'b2b1'), async (tab) => {
      await tab.keys('m');
      assert.deepEqual(await tab.page.locator('.number').allTextContents(), ['1', '2']);
      await tab.keys('a');
      await tab.sees('#analysis-note', /For X, proven$/);
      const best = tab.page.locator('#lines .line').first();
      assert.match(await best.textContent(), /^W33\.(..){2}5\.(..){2}7\...$/);
      await best.locator('.ply.o').first().hover();
      await tab.has('.foreseen .piece', 2);
      await tab.page.mouse.move(1, 1);
      await tab.has('.foreseen .piece', 0);
      await best.locator('.score').click();
      await tab.has('.foreseen .piece', 5);
      await tab.keys('ArrowLeft ArrowLeft');
      await tab.sees('#byline', 'Line, move 3 of 5');
      assert.deepEqual(await tab.page.locator('.number').allTextContents(), ['3', '4', '5']);
      await tab.press('Add to the game');
      await tab.sees('#byline', 'Variation, move 5');
      await tab.press('Back to the game');
      await tab.sees('#byline', /^O played b1/);
      assert.match((await tab.myGames())[0], /Unfinished · 2 moves/);
    }));

  test('a forced win is shown, any defence is answered each time, and the game stays as it was', () =>
    site.visit(linked('renju', 'h8a1i8a15j8o1'), async (tab) => {
      await tab.press('Find a forced win');
      await tab.sees('#win-note', /Black wins (with)?in 2 by fours/);
      await tab.has('.foreseen .piece', 3);
      await tab.press('Try a defence');
      for (let time = 0; time < 2; time++) {
        await tab.sees('#win-note', 'Play any defence for White');
        await tab.play('o15');
        await tab.sees('#headline', 'Black wins');
        await tab.press('One move back');
        await tab.sees('#win-note', /Black wins (with)?in 1/);
        await tab.press('One move back');
      }
      assert.match((await tab.myGames())[0], /Unfinished · 6 moves/);
      assert.doesNotMatch((await tab.share()).sgf, /RE\[/);
      await tab.press('To the start');
      await tab.closes('#win-card');
      await tab.press('Find a forced win');
      await tab.sees('#win-note', 'Black has no win');
    }));

  test('the engine offers three stones, and the person takes Black', () =>
    site.visit(
      '',
      async (tab) => {
        await tab.startGame('Gomoku', { opening: 'swap2', choices: ['The computer opens'] });
        await tab.sees('#headline', 'Choose a colour');
        await tab.hasStones(3);
        assert.match((await tab.myGames())[0], /^Black against White/);
        await tab.isAccessible();
        assert.ok(await tab.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
        await tab.reload();
        await tab.press('Take Black');
        await tab.hasStones(4);
        await tab.sees('#byline', /^You took Black\. White played/);
        await tab.shows('seat', 'human', 5);
        await tab.reload();
        await tab.sees('#headline', 'Your move');
        assert.match((await tab.myGames())[0], /against inarow level 5/);
        assert.match((await tab.share()).sgf, /XO\[3\]/);
      },
      { viewport: { width: 360, height: 640 } },
    ));
});
