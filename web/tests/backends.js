// The two back ends: `inarow gui`, and the static site under a sub-path of a host that sends no special headers.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const BINARY = process.env.INAROW ?? join(ROOT, 'target', 'debug', 'inarow');
const SITE = process.env.INAROW_SITE ?? join(ROOT, 'target', 'site');
const FOLDER = '/some/folder/';
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };

export async function server(...options) {
  const args = ['gui', '--port', '0', '--no-open', '--seed', '1', '--movetime', '20000', ...options];
  const child = spawn(BINARY, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  process.on('exit', () => child.kill());
  const [address] = await once(createInterface(child.stdout), 'line');
  return { address, stop: () => child.kill() };
}

export async function site(movetime = 20_000) {
  const held = new Map();
  /** Delays the answers for a file, and gives the way to let them go. */
  const hold = (name) => {
    let release;
    held.set(name, new Promise((resolve) => (release = resolve)));
    return release;
  };
  const backend = { requested: [], isUp: true, hold, edit: null };
  const host = createServer(async (request, response) => {
    if (!backend.isUp) return request.socket.destroy();
    const { pathname } = new URL(request.url, 'http://127.0.0.1');
    const name = pathname.slice(FOLDER.length) || 'index.html';
    backend.requested.push(name);
    await held.get(name);
    const body = pathname.startsWith(FOLDER) && (await readFile(join(SITE, name)).catch(() => null));
    response.writeHead(body ? 200 : 404, {
      'content-type': TYPES[extname(name)] ?? 'application/octet-stream',
    });
    response.end(backend.edit?.(name, body) ?? (body || ''));
  });
  await once(host.listen(0, '127.0.0.1'), 'listening');
  const address = `http://127.0.0.1:${host.address().port}${FOLDER}?movetime=${movetime}`;
  return Object.assign(backend, { address, stop: () => host.close().closeAllConnections() });
}
