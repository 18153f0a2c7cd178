// Compiles the engine to WebAssembly, and gathers it in dist/ with the book and the networks.

import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const TARGET = 'wasm32-unknown-unknown';
const PACKAGE = fileURLToPath(new URL('.', import.meta.url));
const ROOT = join(PACKAGE, '..', '..');
const FETCHED_FILES = [
  'crates/core/src/solve/connect4/book/connect4.book',
  ...[
    'gomoku',
    'exact',
    'renju',
    'caro',
    'caro-exact',
    'gomoku-threats',
    'renju-threats-x',
    'renju-threats-o',
  ].map((name) => `crates/core/src/eval/network/${name}.net`),
];
/** As `Session::STACK_BYTES`. */
const STACK_BYTES = 16 << 20;

/** @type {(program: string, args: string[], env?: Record<string, string>) => string} */
const run = (program, args, env = {}) =>
  execFileSync(program, args, {
    cwd: ROOT,
    env: { ...process.env, ...env },
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });

try {
  if (!run('rustup', ['target', 'list', '--installed']).includes(TARGET))
    run('rustup', ['target', 'add', TARGET]);
} catch {
  // Rust may have come without rustup. If the target is missing, Cargo says so.
}
const flags = ['--cfg=wasm_host', '-Ctarget-feature=+simd128', `-Clink-arg=-zstack-size=${STACK_BYTES}`];
run('cargo', ['build', '--locked', '--profile=wasm', '--package=inarow-wasm', `--target=${TARGET}`], {
  CARGO_ENCODED_RUSTFLAGS: flags.join('\x1f'),
});

const built = JSON.parse(run('cargo', ['metadata', '--no-deps', '--format-version=1'])).target_directory;
const dist = join(PACKAGE, 'dist');
mkdirSync(dist, { recursive: true });
copyFileSync(join(built, TARGET, 'wasm', 'inarow_wasm.wasm'), join(dist, 'inarow.wasm'));
for (const file of FETCHED_FILES) copyFileSync(join(ROOT, file), join(dist, basename(file)));
for (const file of ['LICENSE-APACHE', 'LICENSE-MIT']) copyFileSync(join(ROOT, file), join(dist, file));
