/** The engine in a worker, in a browser or in Node. It speaks the text protocol. */
export class Engine {
  private constructor();

  /** Starts a worker. Rejects if the WebAssembly module cannot be loaded. */
  static start(): Promise<Engine>;

  /** Called with each line that the engine writes, without its line end. */
  onLine: ((line: string) => void) | null;

  /** Called if the worker dies, as when memory runs out. By default the error is logged. */
  onError: (error: Error) => void;

  /** Sends one command, or several on lines of their own. Throws once the engine is closed. */
  send(text: string): void;

  /**
   * Ends the input, waits until every command sent has been answered, and ends the worker. A search that would wait
   * for `stop` is stopped; to cut any other short, send `stop` first. Rejects if the worker died.
   */
  close(): Promise<void>;
}
