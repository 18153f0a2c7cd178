/** A column from 0 with gravity, else a cell such as `'h8'`. */
export type Move = number | string;

/** Moves from the empty board, or from `fen`. Without `game` it is the engine's last game, at first Connect Four. */
export type Position = Move[] | string | { game?: string; fen?: string; moves?: Move[] | string };

/** As the words of `go`. With none, the search takes a second. */
export interface Limits {
  depth?: number;
  nodes?: number;
  /** In milliseconds. */
  movetime?: number;
  mate?: number;
  solve?: boolean;
  vcf?: boolean;
  vct?: boolean;
  /** From 0, which plays at random, to 10, the default. */
  level?: number;
  /** Makes a lower level repeat its choices. */
  seed?: number;
}

export interface SearchResult {
  move: Move;
  /** For the side to move: a forced end in `mate` moves, negative for a loss, or else the estimate `cp`. */
  score: { cp?: number; mate?: number; exact: boolean };
  pv: Move[];
  depth: number;
}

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
   * Finds a move, after all that was sent before. It sets the position and the options `Level` and `Seed`, and `stop`
   * cuts it short. Rejects if the position or a limit is refused, or the game is over.
   */
  search(position: Position, limits?: Limits): Promise<SearchResult>;

  /**
   * Ends the input, waits until every command sent has been answered, and ends the worker. A search that would wait
   * for `stop` is stopped; to cut any other short, send `stop` first. Rejects if the worker died.
   */
  close(): Promise<void>;
}
