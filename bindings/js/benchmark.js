// Compares the CPU time of solving in WebAssembly with that of the native program with AVX2, on Linux or macOS.
// Usage: node benchmark.js PROGRAM FILE [COUNT]. Each line of FILE is `digits score`, with columns from 0.

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

import { Engine } from './lib/engine.js';

const [program, file, count = 'Infinity'] = process.argv.slice(2);
if (!file) throw new Error('usage: node benchmark.js PROGRAM FILE [COUNT]');
const rows = readFileSync(file, 'utf8').trim().split('\n').slice(0, Number(count));
const solves = rows.map((row) => `position moves ${[...row.split(' ')[0]].join(' ')}\ngo solve`);
const script = ['setoption name OwnBook value false', ...solves].join('\n');

/** @param {string[]} lines */
const answers = (lines) => lines.filter((line) => /^bestmove|error/.test(line));

const env = { ...process.env, INAROW_SIMD: 'avx2' };
const options = { input: script, env, maxBuffer: 2 ** 30 };
const native = String(execFileSync('sh', ['-c', '"$0"; times', program], options))
  .trim()
  .split('\n');
const times = [...(native.at(-1) ?? '').matchAll(/(\d+)m([\d.]+)s/g)];
const nativeSeconds = times.reduce(
  (sum, [, minutes, seconds]) => sum + 60 * Number(minutes) + Number(seconds),
  0,
);

// Compiling the module counts too.
const before = process.cpuUsage();
const engine = await Engine.start();
/** @type {string[]} */
const lines = [];
engine.onLine = (/** @type {string} */ line) => lines.push(line);
engine.send(script);
await engine.close();
const { user, system } = process.cpuUsage(before);
const seconds = (user + system) / 1e6;

if (answers(lines).length !== rows.length || answers(lines).join() !== answers(native).join())
  throw new Error('the two did not give the same move for each position');
console.log(
  `${rows.length} positions: native ${nativeSeconds.toFixed(2)} s, WebAssembly ${seconds.toFixed(2)} s,`,
  `${(seconds / nativeSeconds).toFixed(2)} times as long`,
);
