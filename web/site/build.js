// Builds the static site: `node web/site/build.js [FOLDER]`. It needs only Rust and Node.

import { createHash } from 'node:crypto';
import { cpSync, existsSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const LARGEST_DOWNLOAD = 1_500_000;

const site = resolve(process.argv[2] ?? join(ROOT, 'target', 'site'));
const isOurs = existsSync(join(site, 'engine', 'dist', 'inarow.wasm'));
if (!isOurs && existsSync(site) && readdirSync(site).length > 0) {
  console.error(`${site} holds other files; name a new or empty folder`);
  process.exit(2);
}
await import('../../bindings/js/build.js');

rmSync(join(site, 'engine'), { recursive: true, force: true });
cpSync(join(ROOT, 'web', 'page'), site, { recursive: true, filter: (path) => !path.endsWith('types.d.ts') });
for (const folder of ['lib', 'dist'])
  cpSync(join(ROOT, 'bindings', 'js', folder), join(site, 'engine', folder), { recursive: true });
const source = (/** @type {string} */ name) => readFileSync(join(ROOT, 'web', 'site', name), 'utf8');
const backend = source('backend.js').replaceAll('../../bindings/js/', './engine/').replace('../page/', './');
writeFileSync(join(site, 'backend.js'), backend);

const files = readdirSync(site, { recursive: true, encoding: 'utf8' })
  .filter((file) => statSync(join(site, file)).isFile() && file !== 'offline.js' && !file.startsWith('.'))
  .map((file) => file.replaceAll(sep, '/'))
  .sort();
const contents = (/** @type {string} */ file) => readFileSync(join(site, file));
const version = files.reduce((hash, file) => hash.update(contents(file)), createHash('sha256')).digest('hex');
const first = files.filter((file) => /\.(html|css|js|svg|wasm)$/.test(file));
const large = files
  .filter((file) => /\.(book|net)$/.test(file))
  .map((file) => [file, createHash('sha256').update(contents(file)).digest('base64')]);
writeFileSync(
  join(site, 'offline.js'),
  source('offline.js')
    .replace("'unbuilt'", `'${version.slice(0, 16)}'`)
    .replace('FILES = {}', `FILES = ${JSON.stringify(Object.fromEntries(large))}`)
    .replace('FILES = []', `FILES = ${JSON.stringify(['./', ...first])}`),
);

const download = first.reduce((sum, file) => sum + gzipSync(contents(file)).length, 0);
console.log(`${site}: the first download is ${Math.round(download / 1000)} kB with gzip`);
if (download > LARGEST_DOWNLOAD) throw new Error(`that is over the limit of ${LARGEST_DOWNLOAD / 1000} kB`);
