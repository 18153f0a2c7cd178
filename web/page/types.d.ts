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
type Score = { kind: 'win' | 'loss' | 'draw' | 'estimate'; moves: number; cp: number; text: string };
type Line = { score: Score; moves: string[] };
type Fault = keyof typeof import('./names.js').FAULTS;
/** An opening rule, and the choices made under it so far, each after `ply` stones. */
type Opening = { rule: string; choices: { ply: number; choice: string }[]; isSwapped?: boolean };
/** A position, as the engine is asked about it. Moves are cells, also with gravity. */
type GameRecord = { game: string; start: string | null; moves: string[]; opening?: Opening | null };
/** A button's place on the board: a cell, or with gravity a whole column. */
type Place = { column: number; row: number };

/** A turn of an opening: one of `choices` if there are any, else stones until the board has `goal`. */
type OpeningTurn = { side: Side; choices: string[]; goal: number };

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
  opening?: { turn: OpeningTurn | null; isSwapped: boolean } | null;
}

/** What is known of a move and of the position after it. */
interface Notes {
  comment?: string;
  /** Who played it here: a person, or the engine at this level. */
  by?: 'human' | number;
  /** It was not played to win, as in the opening of a match game or of swap2, so a review does not judge it. */
  isGiven?: boolean;
  /** On the board, or as a file states it. */
  ending?: { result: Result; how?: string | null };
  /** From a review: the score for the side to move, and X's standing from -1 to 1. */
  value?: { score: Score; standing: number };
  /** From a review, with the better move and its score. */
  fault?: { name: Fault; better: string; score: Score };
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
interface GameTree {
  game: string;
  start: string | null;
  /** Depth first. */
  moves: { cell: string; parent: number | null; comment?: string }[];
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
