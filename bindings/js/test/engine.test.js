// The package in Node. `node build.js` has to have run.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { Engine } from '../lib/engine.js';

/** Runs `talk`, closes the engine, and gives all that it wrote. */
async function conversation(talk) {
  const [engine, lines] = [await Engine.start(), []];
  let listener = () => {};
  engine.onLine = (line) => {
    lines.push(line);
    listener(line);
  };
  const until = (pattern) => new Promise((resolve) => (listener = (line) => pattern.test(line) && resolve()));
  await (typeof talk === 'string' ? engine.send(talk) : talk(engine, until));
  await engine.close();
  return lines;
}

test('every command sent is answered before the engine closes', async () => {
  const lines = await conversation('uci\nposition moves 3 3 4 4\ngo solve\nisready\nnonsense');
  assert.ok(lines.includes('uciok') && lines.includes('readyok'));
  assert.match(lines.join('\n'), /mate 2 exact[^]*bestmove [25][^]*unknown command 'nonsense'/);
});

test('it counts the nodes of the native bench, so the two search alike', async () => {
  const expected = readFileSync(new URL('../../../tests/bench.txt', import.meta.url), 'utf8').trim();
  assert.match((await conversation('bench'))[0], new RegExp(`^bench nodes ${expected} `));
});

test('the book is fetched, and solves the empty board', async () => {
  assert.match((await conversation('go solve')).join('\n'), /mate 21 exact[^]*bestmove 3/);
});

test('isready is answered during a search, and stop ends each search before it', async () => {
  const lines = await conversation(async (engine, until) => {
    engine.send('newgame gomoku\ngo infinite\ngo infinite');
    await until(/^info depth/);
    engine.send('isready');
    await until(/^readyok/);
    engine.send('stop\nisready');
    await until(/^readyok/);
  });
  const words = lines.map((line) => line.split(' ')[0]).filter((word) => word !== 'info');
  assert.deepEqual(words, ['readyok', 'bestmove', 'bestmove', 'readyok']);
});

test('a search that has proved its result still waits for ponderhit', async () => {
  const lines = await conversation(async (engine, until) => {
    engine.send('newgame tictactoe\ngo ponder solve');
    await until(/exact/);
    engine.send('isready');
    await until(/^readyok/);
    engine.send('ponderhit');
    await until(/^bestmove/);
  });
  assert.ok(lines.indexOf('readyok') < lines.findIndex((line) => line.startsWith('bestmove')));
});

test('closing ends an endless search, and more threads than there are do no harm', async () => {
  const lines = await conversation('setoption name Threads value 4\nnewgame renju\ngo depth 4\ngo infinite');
  assert.equal(lines.filter((line) => line.startsWith('bestmove')).length, 2);
});

test('it speaks Gomocup too', async () => {
  const lines = await conversation('START 15\nINFO timeout_turn 100\nBEGIN');
  assert.match(lines.join('\n'), /^OK\n[^]*^\d+,\d+$/m);
});

test('search gives a move and a score, to each of several calls at once', async () => {
  await conversation(async (engine) => {
    const [solved, five] = await Promise.all([
      engine.search([3, 3, 4, 4], { solve: true }),
      engine.search({ game: 'gomoku', moves: 'h8 g8 i8 a1 j8 a2 k8 a3' }, { depth: 2 }),
    ]);
    assert.deepEqual([solved.score, solved.pv.length], [{ mate: 2, exact: true }, 3]);
    assert.ok([2, 5].includes(solved.move));
    assert.deepEqual([five.move, five.score.mate], ['l8', 1]);
  });
});

test('a search that is refused rejects with the cause, and the next one works', async () => {
  await conversation(async (engine) => {
    await assert.rejects(engine.search([3, 9], { depth: 1 }), /'9' is not a column/);
    await assert.rejects(engine.search('0 1 0 1 0 1 0', { depth: 1 }), /game is over/);
    await assert.rejects(engine.search([], { dpeth: 1 }), /unknown limit 'dpeth'/);
    await assert.rejects(engine.search([], { depth: 1, level: 'easy' }), /Level/);
    await assert.rejects(engine.search('3\nquit', { depth: 1 }), /quit/);
    assert.equal((await engine.search('0 1 0 1 0 1', { depth: 1 })).move, 0);
  });
});

test('an easy opponent varies its play, unless it has a seed', async () => {
  await conversation(async (engine) => {
    const replies = async (limits) => {
      const searches = Array.from({ length: 40 }, () => engine.search([3], limits));
      return new Set((await Promise.all(searches)).map(({ move }) => move)).size;
    };
    assert.ok((await replies({ level: 1 })) > 1);
    assert.equal(await replies({ level: 1, seed: 7 }), 1);
  });
});

test('misuse is named', async () => {
  const engine = await Engine.start();
  assert.throws(() => engine.send(4), /a command is a string/);
  await engine.close();
  assert.throws(() => engine.send('go'), /closed/);
  assert.throws(() => new Engine(), /Engine.start/);
});

test('the archive works outside the checkout', (context) => {
  const folder = mkdtempSync(join(tmpdir(), 'inarow-'));
  context.after(() => rmSync(folder, { recursive: true }));
  const run = (program, ...args) =>
    execFileSync(program, args, { cwd: folder, encoding: 'utf8', stdio: 'pipe' });
  writeFileSync(join(folder, 'package.json'), '{"type": "module"}');
  const archive = run('npm', 'pack', fileURLToPath(new URL('..', import.meta.url)))
    .trim()
    .split('\n')
    .at(-1);
  run('npm', 'install', '--offline', '--no-audit', '--no-fund', `./${archive}`);
  const program = `import { Engine } from 'inarow';
    const engine = await Engine.start();
    engine.onLine = console.log;
    engine.send('go depth 8');
    await engine.close();`;
  assert.match(run(process.execPath, '--input-type=module', '--eval', program), /^bestmove 3$/m);
});
