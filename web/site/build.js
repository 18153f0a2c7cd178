// Builds the static site: `node web/site/build.js [FOLDER]`. It needs only Rust and Node.

import { createHash } from 'node:crypto';
import { cpSync, existsSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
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

const listed = (/** @type {RegExp} */ pattern) =>
  readdirSync(site, { recursive: true, encoding: 'utf8' })
    .map((file) => file.replaceAll(sep, '/'))
    .filter((file) => pattern.test(file) && file !== 'offline.js' && !file.startsWith('.'))
    .sort();
const contents = (/** @type {string} */ file) => readFileSync(join(site, file));
const digest = (/** @type {string | Buffer} */ data) => createHash('sha256').update(data).digest('base64');

/** Copies a script of this folder, with the digests of some files. @type {(name: string, digested?: string[]) => void} */
function install(name, digested = []) {
  const digests = JSON.stringify(
    Object.fromEntries(digested.map((file) => [file, `sha256-${digest(contents(file))}`])),
  );
  const script = readFileSync(join(ROOT, 'web', 'site', name), 'utf8')
    .replaceAll('../../bindings/js/', './engine/')
    .replace("from '../page/", "from './")
    .replace('DIGESTS = {}', `DIGESTS = ${digests}`)
    .replace("'unbuilt'", `'${digest(digests + contents('index.html'))}'`);
  writeFileSync(join(site, name), script);
}

install('backend.js');
install('downloads.js', listed(/\.(book|net)$/));
install('offline.js', listed(/\.(book|net|css|js|svg|wasm)$/));

const download = listed(/\.(html|css|js|svg|wasm)$/).reduce(
  (sum, file) => sum + gzipSync(contents(file)).length,
  0,
);
console.log(`${site}: the first download is ${Math.round(download / 1000)} kB with gzip`);
if (download > LARGEST_DOWNLOAD) throw new Error(`that is over the limit of ${LARGEST_DOWNLOAD / 1000} kB`);
