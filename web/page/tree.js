// A game's moves as a tree. It knows no rules: the engine checks each move before it is added.

/** @import { MoveNode, Notes } from './types.js' */

/** @type {(notes?: Notes) => MoveNode} */
export const newRoot = (notes = {}) => ({ cell: '', ply: 0, parent: null, children: [], notes });

/**
 * The child for `cell`, which is made if there is none.
 * @type {(parent: MoveNode, cell: string, notes?: Notes) => MoveNode}
 */
export function grow(parent, cell, notes = {}) {
  let child = parent.children.find((each) => each.cell === cell);
  if (!child) parent.children.push((child = { cell, ply: parent.ply + 1, parent, children: [], notes }));
  return child;
}

/** @type {(from: MoveNode, cells: string[]) => MoveNode} Gives the last of them. */
export const growLine = (from, cells) => cells.reduce((node, cell) => grow(node, cell), from);

/**
 * The root and each move up to `node`, so that a node's index is its ply.
 * @param {MoveNode} node
 */
export function pathTo(node) {
  const path = [node];
  while (path[0].parent) path.unshift(path[0].parent);
  return path;
}

/** @param {MoveNode} node */
export const cellsTo = (node) =>
  pathTo(node)
    .slice(1)
    .map(({ cell }) => cell);

/** @type {(node: MoveNode) => MoveNode} The end of the line that goes on from `node`. */
export const endOf = (node) => (node.children.length > 0 ? endOf(node.children[0]) : node);

/** @param {MoveNode} node */
export const isOnMainLine = (node) =>
  pathTo(node).every((each) => !each.parent || each.parent.children[0] === each);

/**
 * `root` and all after it, depth first: the main line, and then each variation.
 * @param {MoveNode} root
 */
export function flatten(root) {
  const [nodes, stack] = [/** @type {MoveNode[]} */ ([]), [root]];
  for (let node; (node = stack.pop());) {
    nodes.push(node);
    stack.push(...[...node.children].reverse());
  }
  return nodes;
}

/** @type {(nodes: MoveNode[]) => Map<MoveNode | null, number>} */
export const indices = (nodes) => new Map(nodes.map((node, index) => [node, index]));

/**
 * Puts `node` at `index` among its parent's children. If its move has been played there since, the two are merged.
 * @type {(node: MoveNode, index: number) => void}
 */
function graft(node, index) {
  const siblings = node.parent?.children ?? [];
  const twinIndex = siblings.findIndex(({ cell }) => cell === node.cell);
  const [twin] = twinIndex < 0 ? [] : siblings.splice(twinIndex, 1);
  siblings.splice(index, 0, node);
  if (twin && twin !== node) absorb(node, twin);
}

/** @type {(node: MoveNode, twin: MoveNode) => void} */
function absorb(node, twin) {
  node.notes = { ...node.notes, ...twin.notes };
  for (const child of twin.children) absorb(grow(node, child.cell), child);
}

/**
 * Takes out a move and all after it.
 * @param {MoveNode} node
 * @returns {() => void} Puts them back.
 */
export function prune(node) {
  const siblings = node.parent?.children ?? [];
  const index = siblings.indexOf(node);
  siblings.splice(index, 1);
  return () => graft(node, index);
}

/**
 * Makes the line to `node` the main line.
 * @param {MoveNode} node
 * @returns {() => void} Restores the old order.
 */
export function promote(node) {
  const places = pathTo(node).map((each) => ({ each, index: each.parent?.children.indexOf(each) ?? 0 }));
  for (const { each } of places) graft(each, 0);
  return () => places.forEach(({ each, index }) => graft(each, index));
}
