// The shapes that the modules share, for the type checker. Those that come from the engine are made in `crates/study`.

type Session = import('./session.js').Session;
type Board = import('./board.js').Board;
type Library = import('./library.js').Library;
type Editor = import('./editor.js').Editor;

type Side = 'x' | 'o';
type Result = Side | 'draw';
type Seat = 'human' | 'engine';
type Family = 'connect4' | 'tictactoe' | 'gomoku' | 'renju';
type Rules = { family: Family; width: number; height: number; k: number; rule: string };
/** For the side to move. An estimate has its winning `chance` in per cent, in which a draw counts half. */
type Score = { kind: 'win' | 'loss' | 'draw' | 'estimate'; moves: number; chance?: number; text: string };
type Line = { score: Score; moves: string[] };
/** A line with `count` of its stones on the board. */
type Preview = { cells: string[]; count: number };
type Fault = keyof typeof import('./names.js').FAULTS;
/** An opening rule, and the choices made under it so far, each after `ply` stones. */
type Opening = { rule: string; choices: { ply: number; choice: string }[]; isSwapped?: boolean };
/** A position, as the engine is asked about it. Moves are cells, also with gravity, or `pass`. */
type GameRecord = { game: string; start: string | null; moves: string[]; opening?: Opening | null };
/** A button's place on the board: a cell, or with gravity a whole column. */
type Place = { column: number; row: number };

/** What is due in an opening: one of `choices` if there are any, else one of `cells`, until there are `goal` of those. */
interface OpeningTurn {
  side: Side;
  task: 'colour' | 'place' | 'declare' | 'offer' | 'keep';
  choices: string[];
  cells: string[];
  goal: number;
}
/** A move, or a choice of the opening, which may be a number or an offered cell. */
type Click = { cell?: string; choice?: string };

/** How the page starts. */
interface Options {
  game: string | null;
  level: number | null;
  defaultLevel: number;
  isAddressTemporary: boolean;
  families: Record<Family, Choices>;
}

/** What may be chosen for a named game. */
interface Choices {
  usual: Rules;
  longestSide: number;
  /** The least and the most in a row. */
  lengths: [number, number];
  rules: string[];
  openings: string[];
}

/** What the engine says of a position. */
interface View {
  rules: Rules;
  moves: string[];
  toMove: Side;
  stones: Record<string, Side>;
  legal: string[];
  /** The reason, by cell. */
  forbidden: Record<string, string | undefined>;
  result: Result | null;
  winningCells: string[];
  hasThreatSolver?: boolean;
  canPass?: boolean;
  openingName?: string | null;
  /** In a game with offers, the number of moves before them. */
  fifthMoveAfter?: number | null;
  /** The first `given` moves are the rule's. */
  opening?: { turn: OpeningTurn | null; isSwapped: boolean; given: number; offers: string[] } | null;
}

/** What a file says of a move or of the start, besides a comment. It goes out again as it came. */
type Markup = {
  marked?: boolean;
  labels?: [cell: string, text: string][];
  properties?: unknown;
  offers?: string[];
};

/** What is known of a move and of the position after it. */
interface Notes {
  comment?: string;
  markup?: Markup;
  /** Who played it here: a person, or the engine at this level. */
  by?: 'human' | number;
  /** It was not played to win, as in the opening of a match game or of swap2, so a review does not judge it. */
  isGiven?: boolean;
  /** On the board, or as a file states it. */
  ending?: { result: Result; how?: string | null };
  /** From a review: the score for the side to move, and X's standing from -1 to 1. */
  value?: { score: Score; standing: number };
  /** From a review, with the better move and its score. The reasons are the rest of a sentence, or empty. */
  fault?: {
    name: Fault;
    better: string;
    score: Score;
    why?: string;
    whyBetter?: string;
    isDeciding?: boolean;
  };
}

/** A move of the tree; the root has no cell. The first child goes on with the line, and the others are variations. */
type MoveNode = { cell: string; ply: number; parent: MoveNode | null; children: MoveNode[]; notes: Notes };

interface Game {
  id: string;
  /** That of the stored copy which this one came from. */
  revision: string | null;
  /** When its moves or notes last changed. */
  changed: number;
  game: string;
  start: string | null;
  rules: Rules;
  first: Side;
  opening: Opening | null;
  names: Record<Side, string | null>;
  date: string | null;
  title: string | null;
  seats: Record<Side, Seat>;
  level: number;
  seed: number;
  isPaused: boolean;
  /** It was played elsewhere, so no move made here is part of it. */
  isRecord: boolean;
  /** The position on the board was reached by Undo. */
  isTakingBack: boolean;
  root: MoveNode;
  /** The game is the line from the root to this move. All other moves, even those after it, were only tried. */
  end: MoveNode;
  /** The position on the board. */
  node: MoveNode;
}

/** A game as the engine reads and writes it. */
interface GameTree extends Markup {
  game: string;
  start: string | null;
  /** Depth first. */
  moves: ({ cell: string; parent: number | null; comment?: string } & Markup)[];
  openingRecord?: Opening | null;
  names: (string | null)[];
  date: string | null;
  comment: string;
  /** How many moves of the main line were given. */
  opening: number;
  result: Result | null;
  forfeit: string | null;
  /** The saved form of the game, if this page exported it. */
  saved?: string | null;
}
type CheckedTree = GameTree & { rules: Rules; first: Side };
