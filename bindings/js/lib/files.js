// The files that `build.js` makes. Their addresses are spelt out in full, so that a bundler finds them.

export const MODULE = new URL('../dist/inarow.wasm', import.meta.url);

/** @type {Record<string, URL>} Those that the engine asks for when a game needs them. */
export const FETCHED = {
  'connect4.book': new URL('../dist/connect4.book', import.meta.url),
  'gomoku.net': new URL('../dist/gomoku.net', import.meta.url),
  'exact.net': new URL('../dist/exact.net', import.meta.url),
  'caro.net': new URL('../dist/caro.net', import.meta.url),
  'caro-exact.net': new URL('../dist/caro-exact.net', import.meta.url),
  'renju.net': new URL('../dist/renju.net', import.meta.url),
  'gomoku-threats.net': new URL('../dist/gomoku-threats.net', import.meta.url),
  'renju-threats-x.net': new URL('../dist/renju-threats-x.net', import.meta.url),
  'renju-threats-o.net': new URL('../dist/renju-threats-o.net', import.meta.url),
};

/** Node's own modules, or undefined in a browser. A plain import of them would trouble bundlers. */
export const nodeModule = globalThis.process?.getBuiltinModule;

/** @returns {Promise<WebAssembly.Module>} */
export async function compile() {
  if (nodeModule) return WebAssembly.compile(nodeModule('node:fs').readFileSync(MODULE));
  const response = await fetch(MODULE);
  if (!response.ok) throw new Error(`${MODULE} cannot be fetched: status ${response.status}`);
  // Only a module with its proper type is compiled as it arrives, and cached once compiled.
  return response.headers.get('content-type') === 'application/wasm'
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

/**
 * Waits for a file, as the search that wants it cannot yield. Only a worker may do so.
 * @param {URL} address
 * @returns {Uint8Array | null}
 */
export function readNow(address) {
  try {
    if (nodeModule) return nodeModule('node:fs').readFileSync(address);
    const request = new XMLHttpRequest();
    request.open('GET', address, false);
    request.responseType = 'arraybuffer';
    // A download that hangs would block every game.
    request.timeout = 30_000;
    request.send();
    return request.status === 200 ? new Uint8Array(request.response) : null;
  } catch {
    return null;
  }
}
