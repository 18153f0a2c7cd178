// Reaching a worker that is busy, and so hears no message.
//
// A flag is shared memory where there is any. A static host gives a page none, so there a flag is a blob's address,
// and raising it revokes the address. The worker can see that at any time, by a synchronous request.

/** @typedef {Int32Array | string} Flag */

/** The lines that have a signal, by its bit, as in `src/protocol/console.rs`; and then the end of input. */
export const SIGNALS = /** @type {const} */ (['stop', 'ponderhit', 'quit', 'end', 'close']);

/** @returns {Flag} */
const newFlag = () =>
  typeof SharedArrayBuffer === 'function'
    ? new Int32Array(new SharedArrayBuffer(4))
    : URL.createObjectURL(new Blob());

/** @param {Flag} flag */
function raise(flag) {
  if (typeof flag === 'string') URL.revokeObjectURL(flag);
  else Atomics.store(flag, 0, 1);
}

/** @param {Flag} flag */
function isRaised(flag) {
  if (typeof flag !== 'string') return Atomics.load(flag, 0) === 1;
  try {
    const request = new XMLHttpRequest();
    request.open('GET', flag, false);
    request.send();
    return request.status !== 200;
  } catch {
    return true;
  }
}

/** The sender's side. Each message carries the flags of its time, so a signal reaches only the messages before it. */
export class Signaller {
  /** One for each signal, and a last one for any of them, so that the worker usually looks at just one. */
  flags = [...SIGNALS.map(newFlag), newFlag()];

  /** @param {(typeof SIGNALS)[number]} signal */
  raise(signal) {
    for (const index of [SIGNALS.indexOf(signal), SIGNALS.length]) {
      raise(this.flags[index]);
      this.flags[index] = newFlag();
    }
  }

  /** Frees the blobs. */
  dispose() {
    this.flags.forEach(raise);
  }
}

/**
 * The worker's side.
 * @param {Flag[]} flags
 * @returns {() => number} Gives a bit for each signal raised so far.
 */
export function listen(flags) {
  let seen = 0;
  const look = (/** @type {number} */ index) =>
    (seen >> index) & 1 || (isRaised(flags[index]) && (seen |= 1 << index));
  return () => {
    if (flags.length === 0) return 0;
    if (look(SIGNALS.length)) SIGNALS.forEach((_, index) => look(index));
    return seen & ~(1 << SIGNALS.length);
  };
}
