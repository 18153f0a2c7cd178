// Variations, the editor, the overlays and the puzzles.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { against, linked } from './harness.js';

against(['server'], (site) => {
  test('a variation is made, walked, promoted and deleted, with undo', () =>
    site.visit(linked('tictactoe', 'b2a1c3'), async (tab) => {
      await tab.keys('ArrowLeft ArrowLeft');
      await tab.hasStones(1);
      await tab.play('b1 a3');
      await tab.sees('#byline', 'Variation, move 3: X played a3');
      await tab.keys('ArrowUp');
      await tab.sees('#byline', 'Move 2 of 3: O played a1');
      await tab.keys('ArrowDown p');
      await tab.sees('#byline', 'Move 2 of 3: O played b1');
      await tab.press('Undo promotion');
      await tab.sees('#byline', 'Variation, move 2');
      await tab.press('Delete');
      await tab.has('#moves button', 3);
      // The same move again, with another reply: undoing the deletion must keep both.
      await tab.play('b1 c1');
      await tab.has('#moves button', 5);
      await tab.press('Undo deletion');
      await tab.has('#moves button', 6);
      assert.equal(await tab.moves(), ';B[bb](;W[ac];B[ca])(;W[bc](;B[cc])(;B[aa])))');
    }));

  test('variations travel in SGF and in links', () =>
    site.visit('', async (tab) => {
      const tree = ';B[bb](;W[ac](;B[ca])(;B[cc];W[aa]))(;W[bc](;B[aa])(;B[cc])))';
      await tab.paste(`(;SZ[3]RU[tictactoe]${tree}`);
      await tab.press('3. X a3 variation');
      await tab.sees('#byline', 'X played a3');
      await site.visit((await tab.share()).hash, async (friend) => {
        await friend.sees('#byline', 'Variation, move 3: X played a3');
        assert.equal(await friend.moves(), tree);
      });
    }));

  test('a large tree is folded, and opens along the line on the board', () =>
    site.visit('', async (tab) => {
      const letters = [...'abcdefghijklmno'];
      const replies = (first) => letters.map((row) => `(;W[b${row}];B[c${row}];W[d${first}])`).join('');
      await tab.paste(`(;SZ[15]RU[gomoku]${letters.map((row) => `(;B[a${row}]${replies(row)})`).join('')})`);
      await tab.has('#moves button', 4 + 14 + 14);
      await tab.press('1. Black a1… variation');
      await tab.has('#moves button', 4 + 14 + 14 + 3 + 14);
      assert.equal(await tab.count('.branch'), 15);
    }));

  test('the editor sets up a position, and says why one cannot be', () =>
    site.visit(linked('connect4', 'd1'), async (tab) => {
      const tool = (name) => tab.page.locator('#editor-tools').getByText(name).click();
      await tab.press('Set up');
      await tool('Red');
      await tab.play('4 4');
      await tab.press('Done');
      await tab.sees('#editor-error', 'Red has 3 stones and Yellow has 0');
      await tool('Erase');
      await tab.play('4');
      await tab.hasStones(2);
      await tab.press('Rules');
      await tab.page.locator('#new-rules').getByText('Renju', { exact: true }).click();
      await tab.press('Use these');
      await tab.closes('#new-dialog');
      await tool('White');
      await tab.play('h8 i8 j8');
      await tab.page.getByRole('radiogroup', { name: 'To move' }).getByText('White').click();
      await tab.press('Done');
      await tab.sees('#headline', 'White to move');
      assert.equal(await tab.label('i8'), 'i8, White');
      assert.equal((await tab.myGames()).length, 2);
    }));

  test('the overlay names forced replies, odd and even threats, and forbidden points', () =>
    site.visit(linked('connect4', 'a1a2b1b2c1c2g1'), async (tab) => {
      await tab.keys('t');
      await tab.sees('#threat-list', 'Red threatens to win: column 4. Yellow must block');
      await tab.sees('#threat-list', 'Yellow has an even threat: column 4 row 2');
      assert.match(await tab.label(4), /Red threatens to win here/);
      await tab.page.goto(site.address + linked('renju', 'g8a1h8a2f9a3f10o1'));
      await tab.sees('#threat-list', 'Forbidden to Black: f8 (double three)');
      await tab.sees('#threat-list', 'White could force a reply: a4, a5');
    }));

  test('the overlay says only what is so', () =>
    site.visit(linked('gomoku', 'h8a1i8a2j8a3o15a4'), async (tab) => {
      await tab.keys('t');
      await tab.sees('#threat-list', /^!White threatens to win: a5. Black must block: a5.$/);
      await tab.page.goto(site.address + linked('gomoku', 'h8a1i8a15j9o1j10o15'));
      await tab.sees('#threat-list', /Black can win by a double three: [^.]*j8/);
      await tab.page.goto(site.address + linked('renju', 'g8e7h8d6f9c5f10o1a3'));
      await tab.sees('#threat-list', 'White can win by a four whose block is forbidden: b4');
      await tab.sees('#threat-list', 'Forbidden to Black: f8 (double three)');
      await tab.has('#board .forbidden', 1);
      await tab.reload();
      await tab.sees('#threat-list', 'Forbidden to Black');
    }));

  test('each answer to a defence brings the count down', () =>
    site.visit(linked('gomoku', 'h8a1i8a15j9o1j10o15'), async (tab) => {
      await tab.press('Find a forced win');
      await tab.sees('#win-note', /Black wins (with)?in 3 by threats/);
      await tab.press('Try a defence');
      await tab.sees('#win-note', 'Play any defence');
      await tab.play('b2');
      await tab.sees('#win-note', /Black wins (with)?in 2, counting/);
    }));

  test('Try again takes any move that keeps the value, and leaves the game as it was', () =>
    site.visit(linked('tictactoe', 'b2b1b3a1a2c1'), async (tab) => {
      await tab.press('Review');
      await tab.sees('#review-note', '3 mistakes');
      await tab.press('Try again');
      await tab.sees('#puzzle-task', 'O’s b1 threw away the draw');
      await tab.play('a2');
      await tab.sees('#puzzle-verdict', 'Not a2 (loses in 3)');
      await tab.play('c3');
      await tab.sees('#puzzle-verdict', 'Right: c3 (draw)');
      await tab.press('Next');
      await tab.sees('#puzzle-task', 'Find a move that wins');
      await tab.play('a2');
      await tab.sees('#puzzle-verdict', 'Right: a2 (wins in 3)');
      await tab.press('Next');
      await tab.sees('#puzzle-count', '3 of 3');
      await tab.press('Show the answer');
      await tab.press('Finish');
      await tab.sees('#toast', 'You solved 2 of 3');
      await tab.sees('#review-note', '3 mistakes');
    }));
});
