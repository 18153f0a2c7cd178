// Phones, and the findings of axe-core on every screen. Nothing here depends on the back end.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { against, linked, phone } from './harness.js';

/** The first of each selector that does not lie wholly on the screen, or whose middle is covered. */
const outOfSight = (tab, selectors) =>
  tab.page.evaluate((selectors) => {
    const isOut = ({ left, top, right, bottom, width }) =>
      width === 0 || left < 0 || top < 0 || right > innerWidth + 1 || bottom > innerHeight + 1;
    return selectors.filter((selector) => {
      const element = document.querySelector(selector);
      const box = element.getBoundingClientRect();
      const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
      return isOut(box) || !element.contains(top);
    });
  }, selectors);

against(['server'], (site) => {
  for (const [width, height] of [
    [320, 568],
    [667, 320],
  ]) {
    const fits = async (tab) => {
      for (const [game, details] of [
        ['connect4+26x2', '26 × 2'],
        ['gomoku+26x26+rule+caro-exact', 'caro-exact rule'],
        ['tictactoe+1x9', '1 × 9'],
      ]) {
        await tab.page.goto(site.address + linked(game, 'a1'));
        await tab.sees('#game-details', details);
        assert.deepEqual(
          await outOfSight(tab, ['#board', '#verdict', '#moves', '.steps', '#new', '#seat-o', '#headline']),
          [],
          game,
        );
        assert.equal(await tab.page.evaluate(() => document.documentElement.scrollWidth), width, game);
      }
      await tab.page.goto(site.address + linked('tictactoe', 'b2b1b3a1a2c1'));
      await tab.hasStones(6);
      await tab.press('Review');
      await tab.sees('#review-note', '3 mistakes');
      assert.deepEqual(await outOfSight(tab, ['#board', '#verdict', '#moves', '#faults .what']), []);
      await tab.page.locator('#faults button').last().tap();
      await tab.hasStones(2);
      assert.deepEqual(
        await outOfSight(tab, ['#board', '#verdict', '#moves', '.steps', '#faults li:last-child .what']),
        [],
      );
      await tab.isAccessible();
    };
    test(`at ${width} by ${height} the board, the verdict, the moves and the mistakes are in sight together`, () =>
      site.visit('', fits, phone(width, height)));
  }

  test('a tap on a small point aims, and a second one plays', () =>
    site.visit(
      linked('gomoku'),
      async (tab) => {
        await tab.place('g7').tap();
        await tab.sees('#byline', 'Tap g7 again');
        await tab.place('h8').tap();
        await tab.place('h8').tap();
        await tab.sees('#byline', 'Black played h8');
        await tab.place('i9').tap();
        await tab.press('Play i9');
        await tab.sees('#byline', 'White played i9');
        await tab.hasStones(2);
      },
      phone(360, 740),
    ));

  for (const colorScheme of ['light', 'dark']) {
    const tour = async (tab) => {
      await tab.keys('a t m v');
      await tab.sees('#review-note', '3 mistakes');
      await tab.keys('Home ArrowRight');
      await tab.hasStones(1);
      await tab.sees('#analysis-note', 'For O, proven');
      await tab.isAccessible();
      for (const key of colorScheme === 'light' ? ['n', 'o', 's', 'g', '?'] : ['g']) {
        await tab.keys(key);
        await tab.page.locator('dialog[open]').waitFor();
        await tab.isAccessible();
        await tab.keys('Escape');
      }
      await tab.press('Try again');
      await tab.sees('#puzzle-count', '1 of 3');
      await tab.isAccessible();
      await tab.keys('e');
      await tab.sees('#headline', 'Set up');
      await tab.isAccessible();
    };
    test(`axe-core finds nothing serious, in ${colorScheme} colours`, () =>
      site.visit(linked('tictactoe', 'b2b1b3a1a2c1'), tour, { colorScheme }));
  }
});
