// The shapes that the modules share. Those that come from the server are made in `web/view.rs`.

/** @typedef {'x' | 'o'} Side */
/** @typedef {'human' | 'engine'} Seat */
/** @typedef {'connect4' | 'tictactoe' | 'gomoku' | 'renju'} Family */
/** @typedef {{game: string, start?: string | null, moves: string[]}} GameRecord Moves are cells. */
/** @typedef {{family: Family, width: number, height: number, k: number, rule: string}} Rules */
/** @typedef {{cell: string, label: string}} Step */
/** @typedef {'win' | 'loss' | 'draw' | 'estimate'} ScoreKind */
/** @typedef {{kind: ScoreKind, moves: number | null, cp: number | null, text: string}} Score */
/** @typedef {{score: Score, moves: Step[]}} Line */
/** @typedef {'threw-win' | 'threw-draw' | 'missed-win' | 'allowed-win' | 'doubtful' | 'forbidden' | 'hastens-loss'} Fault */

/**
 * A game as it stood after `ply` moves.
 * @typedef {object} View
 * @property {GameRecord} record
 * @property {Rules} rules
 * @property {Side} first
 * @property {Step[]} steps Every move, also those after `ply`.
 * @property {number} ply
 * @property {Side} toMove
 * @property {Record<string, Side | undefined>} stones
 * @property {string[]} legal
 * @property {Record<string, string | undefined>} forbidden The reason, by cell.
 * @property {Side | 'draw' | null} result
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
 * All that is saved.
 * @typedef {object} State
 * @property {GameRecord} record
 * @property {number} ply
 * @property {Record<Side, Seat>} seats
 * @property {number} level
 * @property {number} seed
 * @property {string | null} title
 */

export {};
