// Which line is the game, and when two games are the same.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Tab, against, linked } from './harness.js';

const RECORD = '(;SZ[3]RU[tictactoe]PB[Ann]PW[Bob]DT[2020-01-02];B[bb];W[aa])';
const facts = async (tab) => (await tab.myGames()).map((entry) => entry.replace(/\|.*\| /, ''));
const asFile = ({ name, buffer }) => ({ name, mimeType: 'text/plain', buffer });

against(['server'], (site) => {
  test('after Undo against the engine, the new moves are the game, to its end', () =>
    site.visit(linked('tictactoe'), async (tab) => {
      await tab.seat('o', 10);
      await tab.play('a1');
      await tab.hasStones(2);
      await tab.press('Undo');
      await tab.hasStones(0);
      await tab.play('b1');
      for (let stones = 2; ; stones += 2) {
        await tab.hasStones(stones);
        if ((await tab.page.locator('#headline').innerText()) === 'O wins') break;
        const edge = tab.page.locator(
          '#board [aria-disabled="false"]:is([data-place$="2"], [data-place^="b"])',
        );
        await edge.or(tab.page.locator('#board [aria-disabled="false"]')).last().click();
      }
      await tab.reload();
      assert.match((await facts(tab))[0], /^Person against inarow level 10 O won/);
      assert.match((await tab.share()).sgf, /RE\[W\+\][^]*\n\(;B\[bc\][^]*\n\(;B\[ac\]/);
      await tab.press('Review');
      await tab.sees('#review-note', /Review done: [1-9] mistakes? found\./);
    }));

  test('two people take a move back with Undo, even the last, and only try one after an arrow', () =>
    site.visit(linked('tictactoe', 'a1b1a2'), async (tab) => {
      await tab.play('b2 a3');
      await tab.sees('#headline', 'X wins');
      await tab.keys('ArrowLeft');
      await tab.play('c3');
      await tab.sees('#byline', 'Variation, move 5');
      assert.deepEqual(await facts(tab), ['Person against Person X won · 5 moves']);
      await tab.keys('u u');
      await tab.hasStones(3);
      await tab.reload();
      await tab.play('a3');
      await tab.sees('#byline', /^O played a3/);
      assert.deepEqual(await facts(tab), ['X against Person Unfinished · 4 moves']);
    }));

  test('no move changes a game that was played elsewhere, and the engine is played in a game of its own', () =>
    site.visit('', async (tab) => {
      await tab.paste(RECORD);
      await tab.play('a1 c3');
      await tab.sees('#byline', 'Variation, move 4');
      await tab.press('Play from here');
      await tab.sees('#headline', 'Your move');
      await tab.play('b3');
      await tab.hasStones(6);
      const [played, record] = await facts(tab);
      assert.match(played, /^Person against inarow level 5 .* 6 moves/);
      assert.equal(record, 'Ann against Bob Unfinished · 2 moves');
      await tab.paste(RECORD);
      await tab.shows('name', 'Ann', 'Bob');
      assert.equal(await tab.moves(), ';B[bb](;W[aa])(;W[aa];B[ac];W[ca]))');
    }));

  test('games with the same moves stay apart', () =>
    site.visit('', async (tab) => {
      await tab.paste(RECORD + RECORD);
      await tab.press('Keep all');
      await tab.sees('#toast', '2 games');
      await tab.paste(RECORD.replace('DT[2020-01-02]', 'DT[2021-03-04]RE[W+R]'));
      await tab.sees('#headline', 'O won');
      const dates = (await tab.library()).map(({ date }) => date);
      assert.deepEqual(dates, ['2021-03-04', '2020-01-02', '2020-01-02']);
    }));

  test('one’s own link opens the game that is kept', () =>
    site.visit(linked('tictactoe'), async (tab) => {
      await tab.play('a1 b1 a2 b2 a3');
      await tab.sees('#headline', 'X wins');
      await tab.paste((await tab.share()).hash);
      await tab.closes('#open-dialog');
      assert.equal((await tab.library()).length, 1);
    }));

  test('a name that is being typed follows its player through a swap', () =>
    site.visit('', async (tab) => {
      await tab.startGame('Tic-tac-toe', { opening: 'swap2', level: 10 });
      const release = await tab.hold('move');
      await tab.play('a1 b1 b2');
      await tab.page.locator('#name-x').pressSequentially('An');
      release();
      await tab.sees('#byline', 'The engine took X');
      await tab.page.keyboard.type('na');
      await tab.shows('name', '', 'Anna');
    }));

  test('an export that another program has edited opens as edited', () =>
    site.visit(linked('tictactoe', 'b2a3'), async (tab) => {
      await tab.paste((await tab.share()).sgf.replace(';W[aa]', ';W[aa];B[cc]'));
      await tab.hasStones(3);
      assert.equal((await tab.library()).length, 2);
    }));

  test('a game that one tab deletes stays deleted when another reloads', () =>
    site.visit(linked('tictactoe', 'b2'), async (first) => {
      const second = await Tab.open(first.page.context(), site.address);
      await second.press('My games');
      await second.page.getByRole('button', { name: /^Delete X/ }).click();
      await first.page.waitForFunction(() => !`${Object.keys(localStorage)}`.includes(':game:'));
      await first.reload();
      assert.deepEqual(await first.myGames(), []);
    }));

  test('a set-up outlasts E, a reload and Cancel, and Undo takes each step back', () =>
    site.visit(linked('tictactoe', 'b2'), async (tab) => {
      await tab.keys('e');
      await tab.play('a1 c3 c1');
      await tab.hasStones(4);
      await tab.play('c1');
      await tab.hasStones(3);
      await tab.sees('#byline', 'O to move');
      await tab.keys('e');
      await tab.reload();
      await tab.sees('#headline', 'Set up');
      await tab.hasStones(3);
      assert.match((await tab.share()).hash, /start=2x%2F1x1%2Fo2\+o/);
      await tab.press('Clear');
      await tab.press('Cancel');
      await tab.hasStones(1);
      await tab.keys('e u u');
      await tab.hasStones(3);
    }));

  test('a comment stays with its position while the engine moves', () =>
    site.visit('', async (tab) => {
      const release = await tab.hold('move');
      await tab.play('4');
      await tab.hasStones(1);
      await tab.page.locator('#comment').pressSequentially('A good ');
      release();
      await tab.hasStones(2);
      await tab.page.keyboard.type('start');
      await tab.keys('Escape');
      assert.equal(await tab.value('#comment'), '');
      assert.match(await tab.moves(), /^;B\[df\]C\[A good start\];W\[..\]\)$/);
    }));

  test('a pos string, a FEN and a .psq file keep the rule, the size and the names', () =>
    site.visit(`${linked('gomoku+9x9+rule+exact', 'a1a9b1c9c1e9e1g9f1i9d1')}&x=Ann&o=Bob`, async (tab) => {
      for (const notation of ['psq', 'pos', 'fen']) {
        await tab.share(true);
        await tab.page.locator('#export-notation').selectOption(notation);
        const text = await tab.value('#export-text');
        await tab.press('Done');
        await tab.paste(text);
        await tab.closes('#open-dialog');
        await tab.sees('#game-details', '9 × 9, 5 in a row, exact rule');
        await tab.sees('#headline', 'White to move');
        if (notation === 'psq') await tab.shows('name', 'Ann', 'Bob');
      }
    }));

  test('export and import give back an equal library, and importing it again adds nothing', () =>
    site.visit(linked('tictactoe', 'b2b1b3a1a2c1'), async (tab) => {
      await tab.press('Review');
      await tab.sees('#review-note', '3 mistakes');
      await tab.page.locator('#comment').fill(' Ünï [x] \\\n\ttwo lines ');
      await tab.paste(RECORD);
      await tab.play('a1');
      await tab.hasStones(3);
      for (let twin = 0; twin < 2; twin++) {
        await tab.startGame('Gomoku', {
          fields: { Columns: '3', Rows: '3', 'In a row': '3' },
          choices: ['A friend'],
        });
        await tab.play('a1');
        await tab.hasStones(1);
      }
      await tab.startGame('Gomoku', {
        opening: 'swap2',
        choices: ['The computer', 'The computer opens'],
        level: 2,
      });
      await tab.sees('#headline', 'Choose a colour');
      const library = await tab.library();
      assert.equal(library.length, 5);
      await tab.press('My games');
      const file = asFile(await tab.download('Export all'));
      await tab.press('Done');

      const keepsAll = async (other) => {
        await other.openFile(file);
        await other.press('Keep all');
        await other.sees('#toast', '5 games');
        assert.deepEqual(await other.library(), library);
        await other.sees('#headline', 'Choose a colour');
      };
      await site.visit('', keepsAll);
      await keepsAll(tab);

      // The file is now older than the game, which has all that the file has.
      await tab.press('Keep White');
      await tab.sees('#headline', 'Your move');
      await tab.play('a1');
      await tab.hasStones(5);
      await tab.openFile(file);
      await tab.hasStones(3);
      assert.equal((await tab.library()).length, 5);
    }));
});
