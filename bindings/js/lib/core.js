// An instance of the WebAssembly module, and the functions that it needs from its host.

/**
 * What `src/lib.rs` exports.
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {() => void} inarow_start
 * @property {(length: number) => number} inarow_input
 * @property {() => number} inarow_send
 * @property {() => number} inarow_proceed
 * @property {(nameLength: number, movetime: number) => void} inarow_request
 */

/**
 * @typedef {object} Host
 * @property {(text: string) => void} output
 * @property {(text: string) => void} error A refusal, or the cause of a panic.
 * @property {(name: string, length: number) => Uint8Array | null} read A book or a network, without which the engine is weaker.
 * @property {() => number} signals
 */

/**
 * @param {WebAssembly.Module} module
 * @param {Host} host
 */
export async function instantiate(module, host) {
  /** @type {(address: number, length: number) => Uint8Array} Addresses are unsigned. */
  const bytes = (address, length) => new Uint8Array(core.memory.buffer, address >>> 0, length);
  /** @type {(address: number, length: number) => string} */
  const text = (address, length) => new TextDecoder().decode(bytes(address, length));
  /** @type {Uint8Array} */
  let file = new Uint8Array();
  // The clock stands still during a download, which would otherwise use up the time of a move.
  let waited = 0;

  /** @type {Record<string, (...numbers: number[]) => unknown>} */
  const imports = {
    now: () => performance.now() - waited,
    signals: () => host.signals(),
    write: (channel, address, length) => (channel === 0 ? host.output : host.error)(text(address, length)),
    fetch_file(address, nameLength, length) {
      const started = performance.now();
      file = host.read(text(address, nameLength), length) ?? new Uint8Array();
      waited += performance.now() - started;
      return file.length === length;
    },
    take_file(address) {
      bytes(address, file.length).set(file);
      file = new Uint8Array();
    },
  };
  const instance = await WebAssembly.instantiate(module, { host: imports });
  const core = /** @type {Exports} */ (/** @type {unknown} */ (instance.exports));
  core.inarow_start();

  /** @param {Uint8Array[]} parts */
  function give(...parts) {
    let address = core.inarow_input(parts.reduce((sum, part) => sum + part.length, 0));
    for (const part of parts) {
      bytes(address, part.length).set(part);
      address += part.length;
    }
  }
  const STATES = /** @type {const} */ (['ready', 'searching', 'ended']);
  return {
    /** @param {string} line */
    send(line) {
      give(new TextEncoder().encode(line));
      return STATES[core.inarow_send()];
    },
    proceed: () => STATES[core.inarow_proceed()],
    /** @type {(route: string, body: Uint8Array, movetime: number) => void} */
    request(route, body, movetime) {
      const name = new TextEncoder().encode(route);
      give(name, body);
      core.inarow_request(name.length, movetime);
    },
  };
}
