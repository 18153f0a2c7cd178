// A game's moves as a tree. It knows no rules: the engine checks each move before it is added.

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

/** @type {(from: MoveNode, cells: string[], notes?: Notes) => MoveNode} Gives the last of them. */
export const growLine = (from, cells, notes) =>
  cells.reduce((at, cell) => grow(at, cell, { ...notes }), from);

/**
 * The root and each move up to `node`, so that a node's index is its ply.
 * @param {MoveNode} node
 */
export function pathTo(node) {
  const path = [node];
  while (path[0].parent) path.unshift(path[0].parent);
  return path;
}

/** @type {(node: MoveNode) => string[]} */
export const cellsTo = (node) => (node.parent ? [...cellsTo(node.parent), node.cell] : []);

/** @type {(node: MoveNode) => MoveNode} The end of the line that goes on from `node`. */
export const endOf = (node) => (node.children.length > 0 ? endOf(node.children[0]) : node);

/**
 * `root` and all after it, depth first: the main line, and then each variation. Each has the index of its parent.
 * @param {MoveNode} root
 */
export function rows(root) {
  const stack = [{ node: root, parent: 0 }];
  const listed = [];
  for (let row; (row = stack.pop());) {
    const parent = listed.push(row) - 1;
    stack.push(...row.node.children.map((node) => ({ node, parent })).reverse());
  }
  return listed;
}

/** @param {MoveNode} root */
export const flatten = (root) => rows(root).map(({ node }) => node);

/** @type {(node: MoveNode, from: MoveNode) => void} Adds the notes and the later moves of `from`. */
export function merge(node, from) {
  node.notes = { ...from.notes, ...node.notes };
  for (const child of from.children) merge(grow(node, child.cell), child);
}

/** Takes out a move and all after it. @param {MoveNode} node */
export function prune(node) {
  node.parent?.children.splice(node.parent.children.indexOf(node), 1);
}

/** Makes each move up to `node` the first among its siblings. @param {MoveNode} node */
export function promote(node) {
  for (const each of pathTo(node)) {
    prune(each);
    each.parent?.children.unshift(each);
  }
}
