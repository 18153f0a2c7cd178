// A real back end and a real headless browser, shared by the tests of one suite.

import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { after, before, describe } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import axe from 'axe-core';
import { chromium, firefox } from 'playwright-core';

import * as backends from './backends.js';

const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];
/** Each change reaches the page this late, so a test that reads the page too soon fails on fast machines too. */
const CHANGE_DELAY_MS = 80;

export const sample = (name) => join(backends.ROOT, 'tests', 'samples', name);
export const sampleText = (name) => readFileSync(sample(name), 'utf8');
/** Two people sit at a linked game. */
export const linked = (game, moves = '') => `#v=1&game=${game}&moves=${moves}`;

export const phone = (width, height) => ({ viewport: { width, height }, hasTouch: true, isMobile: true });

/**
 * Declares tests for each back end, in Chromium unless its name goes on with `in firefox`. `site` is ready by the time
 * that they run.
 */
export function against(names, declare, ...options) {
  for (const name of names.filter((each) => (process.env.BACKEND ?? each) === each)) {
    describe(name, () => {
      const [backend, browser] = name.split(' in ');
      const site = { isFirefox: browser === 'firefox' };
      before(async () =>
        Object.assign(site, await start(await backends[backend](...options), site.isFirefox)),
      );
      after(() => site.stop?.());
      declare(site);
    });
  }
}

function findProgram(...names) {
  const paths = names.flatMap((name) =>
    process.env.PATH.split(delimiter).map((folder) => join(folder, name)),
  );
  return paths.find(existsSync) ?? assert.fail(`there is no ${names[0]} on PATH`);
}

/** The stock Firefox is driven over WebDriver BiDi, which cannot emulate media. Playwright insists on that from 1.65. */
const launch = (isFirefox) =>
  isFirefox
    ? firefox.launch({
        channel: 'moz-firefox',
        executablePath: findProgram('firefox-esr', 'firefox'),
        firefoxUserPrefs: {
          'ui.prefersReducedMotion': 1,
          // These only save time.
          'dom.serviceWorkers.enabled': false,
          'javascript.options.wasm_optimizingjit': false,
          'fission.autostart': false,
          'dom.ipc.processPrelaunch.enabled': false,
        },
      })
    : chromium.launch({
        executablePath: findProgram('chromium', 'chromium-browser', 'google-chrome'),
        args: FLAGS,
      });

async function start(backend, isFirefox) {
  const { address } = backend;
  const browser = await launch(isFirefox);
  return {
    address,
    backend,
    async stop() {
      await browser.close();
      backend.stop();
    },
    /** Runs `use` on a tab of a new profile. Any error in the page, or request to another site, fails the test. */
    async visit(fragment, use, { prepare, ...settings } = {}) {
      const context = await browser.newContext({
        ...(!isFirefox && { reducedMotion: 'reduce' }),
        ...settings,
      });
      context.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 60_000));
      const faults = [];
      context.on('weberror', (error) => faults.push(error.error().stack));
      context.on(
        'console',
        (message) => /Content.Security/.test(message.text()) && faults.push(message.text()),
      );
      context.on(
        'request',
        (request) => request.url().includes(new URL(address).origin) || faults.push(request.url()),
      );
      const delay = (route) => sleep(CHANGE_DELAY_MS).then(() => route.continue());
      if (!isFirefox) await context.route('**/api/view', delay);
      await prepare?.(context);
      try {
        await use(await Tab.open(context, address + fragment));
      } finally {
        await context.close();
        assert.deepEqual(faults, []);
      }
    },
  };
}

/** The page, as a person uses it. */
export class Tab {
  static async open(context, address) {
    const tab = new Tab();
    tab.page = await context.newPage();
    await tab.page.goto(address);
    await tab.ready();
    return tab;
  }

  ready() {
    return this.page.locator('body:not([aria-busy])').waitFor();
  }

  async reload() {
    await this.page.reload();
    await this.ready();
  }

  /** Waits until the element shows this text. */
  sees(selector, text) {
    return this.page.locator(selector).filter({ hasText: text }).first().waitFor();
  }

  /** Clicks the button of this name, which on a small screen may be in the menu. */
  async press(name) {
    const named = (place, options) => place.getByRole('button', { name, exact: true, ...options });
    const [menu, opener] = [
      this.page.locator('#menu'),
      this.page.locator('body:not(:has(dialog[open])) #open-menu'),
    ];
    const isInMenu =
      this.page.viewportSize().width < 1180 &&
      (await opener.count()) &&
      (await named(menu, { includeHidden: true }).count());
    if (isInMenu) await opener.click();
    await named(isInMenu ? menu : this.page)
      .filter({ visible: true })
      .last()
      .click();
  }

  place(name) {
    return this.page.locator(`[data-place="${name}"]`);
  }

  async play(places) {
    await this.page.locator('dialog[open]').waitFor({ state: 'detached' });
    for (const name of places.split(' ')) await this.place(name).click({ force: true });
  }

  async keys(keys) {
    for (const key of keys.split(' ')) await this.page.keyboard.press(key);
  }

  hasStones(count) {
    const shown = (count) => document.querySelectorAll('#stones .piece').length === count;
    return this.page.waitForFunction(shown, count);
  }

  count(selector) {
    return this.page.locator(selector).count();
  }

  /** Seats `human`, or the engine at a level. */
  seat(side, who) {
    return this.page.locator(`#seat-${side}`).selectOption(`${who}`);
  }

  /** Waits until the two players' fields, `name` or `seat`, hold these values. */
  shows(field, ...values) {
    const isSo = ([field, values]) =>
      ['x', 'o'].every(
        (side, index) => document.getElementById(`${field}-${side}`).value === `${values[index]}`,
      );
    return this.page.waitForFunction(isSo, [field, values]);
  }

  /** Waits until the page says yes to a question whose answer is a promise. */
  async until(question) {
    while (!(await this.page.evaluate(question))) await sleep(CHANGE_DELAY_MS);
  }

  value(selector) {
    return this.page.locator(selector).inputValue();
  }

  label(place) {
    return this.place(place).getAttribute('aria-label');
  }

  /** Waits until the page has this many of the elements. */
  has(selector, count) {
    const isSo = ([selector, count]) => document.querySelectorAll(selector).length === count;
    return this.page.waitForFunction(isSo, [selector, count]);
  }

  /** Delays the server's answers on a route, and gives the way to let them go. */
  async hold(route) {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    await this.page.route(`**/api/${route}`, (request) => released.then(() => request.continue()));
    return release;
  }

  closes(dialog) {
    return this.page.locator(dialog).waitFor({ state: 'hidden' });
  }

  /** `choices` are the words to click, such as `A friend`. */
  async startGame(name, { fields = {}, choices = [], opening, level } = {}) {
    await this.press('New game');
    const dialog = this.page.locator('#new-dialog');
    await dialog.getByText(name, { exact: true }).click();
    for (const [field, text] of Object.entries(fields)) {
      for (const folded of await dialog.locator('details:not([open]) summary').all()) await folded.click();
      await dialog.getByLabel(field, { exact: true }).fill(text);
    }
    if (opening) await dialog.getByLabel('Opening').selectOption(opening);
    for (const words of choices) await dialog.getByText(words, { exact: true }).click();
    if (level) await dialog.getByRole('slider').fill(`${level}`);
    await this.press('Start');
  }

  async share(staysOpen = false) {
    await this.press('Share');
    await this.page.locator('#share-dialog').waitFor();
    const shared = { hash: new URL(await this.value('#link')).hash, sgf: await this.value('#export-text') };
    if (!staysOpen) await this.press('Done');
    return shared;
  }

  async download(button) {
    const [file] = await Promise.all([this.page.waitForEvent('download'), this.press(button)]);
    return { name: file.suggestedFilename(), buffer: readFileSync(await file.path()) };
  }

  /** All that the browser keeps of each game, latest first. */
  library() {
    return this.page.evaluate(() =>
      Object.keys(localStorage)
        .filter((key) => key.startsWith('inarow:game:'))
        .map((key) => JSON.parse(localStorage[key]))
        .sort((a, b) => b.changed - a.changed),
    );
  }

  /** The moves of the exported game, as SGF. */
  async moves() {
    return (await this.share()).sgf.replace(/^.*|\n/g, '');
  }

  async centre(selector) {
    const { x, y, width, height } = await this.page.locator(selector).boundingBox();
    return [x + width / 2, y + height / 2];
  }

  /** The first half of a double click or tap. It gives the second half. */
  async doublePress(selector, isTouch) {
    const spot = await this.centre(selector);
    // The browser is told when each tap happened, so that a slow machine cannot part them.
    const [browser, timestamp] = [await this.page.context().newCDPSession(this.page), Date.now() / 1000];
    const send = (type, clickCount) =>
      isTouch
        ? browser.send('Input.dispatchTouchEvent', {
            type: type === 'mousePressed' ? 'touchStart' : 'touchEnd',
            touchPoints: type === 'mousePressed' ? [{ x: spot[0], y: spot[1] }] : [],
            timestamp: timestamp + clickCount / 10,
          })
        : browser.send('Input.dispatchMouseEvent', {
            type,
            x: spot[0],
            y: spot[1],
            button: 'left',
            clickCount,
          });
    const press = (count) => send('mousePressed', count).then(() => send('mouseReleased', count));
    await press(1);
    return () => press(2);
  }

  /** What My games says of each game. */
  async myGames() {
    await this.press('My games');
    const entries = await this.page.locator('.entry').allInnerTexts();
    await this.press('Done');
    return entries.map((text) => text.replace(/ · \d{4}-.*/, '').replaceAll('\n', ' | '));
  }

  async isAccessible() {
    await this.page.evaluate(axe.source);
    const { violations } = await this.page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    assert.deepEqual(
      serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
      [],
    );
  }

  async paste(text, notation = '') {
    if (!(await this.page.locator('#open-dialog').isVisible())) await this.press('Open');
    await this.page.locator('#import-text').fill(text);
    await this.page.locator('#import-notation').selectOption(notation);
    await this.press('Open');
  }

  async openFile(file) {
    await this.press('Open');
    await this.page.locator('#import-file').setInputFiles(file);
  }
}
