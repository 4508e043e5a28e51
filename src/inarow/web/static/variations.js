// A game as a tree of variations. Moves are only ever added, and a node's first child is its main line.

let count = 0;

export class Node {
  id = count++;
  children = [];
  /** The server's description of the board here, once it has been asked for. */
  position = null;
  /** The review's verdict on the move that led here. */
  row = null;

  constructor(parent = null, move = null) {
    Object.assign(this, { parent, move, ply: parent ? parent.ply + 1 : 0 });
  }

  /** The nodes from the root to this one, so that a node's ply is its index. */
  get path() {
    const nodes = [];
    for (let node = this; node; node = node.parent) nodes[node.ply] = node;
    return nodes;
  }

  get moves() {
    return this.path.slice(1).map((node) => node.move);
  }

  /** The end of the main line from here. */
  get leaf() {
    return this.children[0]?.leaf ?? this;
  }

  /** The last node on the way here that is on the game's main line. */
  get fork() {
    return this.path.find((node) => node.parent && node.parent.children[0] !== node)?.parent ?? this;
  }

  /** This node and all below it, main lines first. */
  get all() {
    const nodes = [];
    const visit = (node) => nodes.push(node) && node.children.forEach(visit);
    visit(this);
    return nodes;
  }

  leadsTo(node) {
    return node.path[this.ply] === this;
  }

  /** The node that these moves lead to. Any that are new start a side line, or lengthen a line. */
  after(moves) {
    return moves.reduce((node, move) => {
      const known = node.children.find((child) => child.move === move);
      return known ?? node.children[node.children.push(new Node(node, move)) - 1];
    }, this);
  }
}
