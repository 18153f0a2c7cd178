// The shapes that the modules share. Those that come from the engine are made in `src/study/`.

/** @typedef {'x' | 'o'} Side */
/** @typedef {Side | 'draw'} Result */
/** @typedef {'human' | 'engine'} Seat */
/** @typedef {'connect4' | 'tictactoe' | 'gomoku' | 'renju'} Family */
/** @typedef {{game: string, start?: string | null, moves: string[]}} GameRecord Moves are cells. */
/** @typedef {{family: Family, width: number, height: number, k: number, rule: string}} Rules */
/** @typedef {{ply: number, side: Side}} Swap2Choice After how many stones a colour was taken, and which. */
/** @typedef {{cell: string, label: string}} Step */
/** @typedef {'win' | 'loss' | 'draw' | 'estimate'} ScoreKind */
/** @typedef {{kind: ScoreKind, moves: number | null, cp: number | null, text: string}} Score */
/** @typedef {{score: Score, moves: Step[]}} Line */
/** @typedef {'threw-win' | 'threw-draw' | 'missed-win' | 'allowed-win' | 'doubtful' | 'forbidden' | 'hastens-loss'} Fault */

/**
 * The position after the moves of `record`.
 * @typedef {object} View
 * @property {GameRecord} record
 * @property {Rules} rules
 * @property {Side} first
 * @property {Step[]} steps
 * @property {number} ply
 * @property {Side} toMove
 * @property {Record<string, Side | undefined>} stones
 * @property {boolean} hasThreatSolver Whether a forced win can be sought under these rules.
 * @property {string | null} whyNoSwap2 Why these rules do not suit that opening.
 * @property {string[]} legal
 * @property {Record<string, string | undefined>} forbidden The reason, by cell.
 * @property {Result | null} result
 * @property {string[]} line The winning cells.
 * @property {{notation: string, text: string}[]} exports
 */

/**
 * A review's verdict on the position after `ply` moves, and on the move played from it.
 * @typedef {object} Finding
 * @property {number} ply
 * @property {Score} score For the side to move.
 * @property {number} standing For X, from -1 to 1.
 * @property {Fault | null} fault
 * @property {Step | null} better
 */

/**
 * What is known of a move and of the position after it.
 * @typedef {object} Notes
 * @property {string} [comment]
 * @property {'human' | number} [by] Who played it here: a person, or the engine at this level.
 * @property {boolean} [isGiven] It belongs to the given opening of a match game, or to that of swap2.
 * @property {{result: Result, how?: string | null}} [ending] On the board, or as a file states it.
 * @property {{score: Score, standing: number}} [value] From a review.
 * @property {{name: Fault, better: Step, score: Score}} [fault] From a review, with the score of the better move.
 */

/**
 * A move of the tree; the root has no cell. The first child goes on with the line, and the others are variations.
 * @typedef {{cell: string, ply: number, parent: MoveNode | null, children: MoveNode[], notes: Notes}} MoveNode
 */

/**
 * All that is saved of a game, but for its moves.
 * @typedef {object} Details
 * @property {string} id
 * @property {string | null} revision That of the stored copy which this one came from.
 * @property {number} changed When its moves or notes last changed.
 * @property {string} game
 * @property {string | null} start
 * @property {Rules} rules With the family that the person chose.
 * @property {Side} first
 * @property {Record<Side, string | null>} names
 * @property {string | null} date
 * @property {string | null} title
 * @property {Record<Side, Seat>} seats
 * @property {number} level
 * @property {number} seed
 * @property {boolean} isPaused
 * @property {'pending' | Swap2Choice} [swap2] Left out if the game has no such opening.
 */

/** @typedef {Details & {root: MoveNode, node: MoveNode}} Game `node` is the position on the board. */

/**
 * A game before the engine has checked it.
 * @typedef {Partial<Details> & {game: string, root: MoveNode, node?: MoveNode, family?: string | null}} Draft
 */

/**
 * A game as the engine imports and exports it.
 * @typedef {object} GameTree
 * @property {string} game
 * @property {string | null} start
 * @property {{cell: string, parent: number | null, comment?: string}[]} moves Depth first.
 * @property {(string | null)[]} names
 * @property {string | null} date
 * @property {string} comment
 * @property {number} opening
 * @property {Result | null} result
 * @property {string | null} forfeit
 */

export {};
