// A real server and a real headless Chromium, shared by the tests of one file.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

import { chromium } from 'playwright-core';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const BINARY = process.env.INAROW ?? join(ROOT, 'target', 'debug', 'inarow');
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

export const sample = (name) => join(ROOT, 'tests', 'samples', name);

function findChromium() {
  const folders = process.env.PATH.split(delimiter);
  const paths = ['chromium', 'chromium-browser', 'google-chrome'].flatMap((name) =>
    folders.map((dir) => join(dir, name)),
  );
  return paths.find(existsSync) ?? assert.fail('there is no chromium on PATH');
}

export async function start(...options) {
  const executablePath = findChromium();
  const server = spawn(BINARY, ['gui', '--port', '0', '--no-open', ...options], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  process.on('exit', () => server.kill());
  const [address] = await once(createInterface(server.stdout), 'line');
  const browser = await chromium.launch({ executablePath, args: FLAGS });
  return {
    address,
    browser,
    server,
    async stop() {
      await browser.close();
      server.kill();
    },
    /** Runs `use` on a tab of a new profile. Any error in the page, or request to another site, fails the test. */
    async visit(fragment, use, settings = {}) {
      const context = await browser.newContext({ reducedMotion: 'reduce', ...settings });
      context.setDefaultTimeout(60_000);
      const faults = [];
      context.on('weberror', (error) => faults.push(error.error().stack));
      context.on(
        'console',
        (message) => /Content.Security/.test(message.text()) && faults.push(message.text()),
      );
      context.on('request', (request) => request.url().includes(address) || faults.push(request.url()));
      await context.route('**/api/view', (route) => sleep(CHANGE_DELAY_MS).then(() => route.continue()));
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

  press(name) {
    return this.page.getByRole('button', { name, exact: true }).filter({ visible: true }).last().click();
  }

  place(name) {
    return this.page.locator(`[data-place="${name}"]`);
  }

  async play(places) {
    for (const name of places.split(' ')) await this.place(name).click({ force: true });
  }

  async keys(keys) {
    for (const key of keys.split(' ')) await this.page.keyboard.press(key);
  }

  hasStones(count) {
    const shown = (count) => document.querySelectorAll('#board g:not(.ghost) > g > .piece').length === count;
    return this.page.waitForFunction(shown, count);
  }

  count(selector) {
    return this.page.locator(selector).count();
  }

  seat(side, who) {
    return this.page.getByRole('radiogroup', { name: side, exact: true }).getByText(who).click();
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
