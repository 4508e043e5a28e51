// A game as a tree of variations. A node's first child is its main line, unless the game ends there.

let count = 0;

export class Node {
  id = count++;
  children = [];
  /** Whether a recorded game ends here, so that every move from here is a side line. */
  isEnd = false;
  comment = "";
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

  /** The next node of the main line from here. */
  get next() {
    return this.isEnd ? undefined : this.children[0];
  }

  /** The end of that line. */
  get leaf() {
    return this.next?.leaf ?? this;
  }

  /** The last node on the way here that is on the game's main line. */
  get fork() {
    return this.path.find((node) => node.parent && node.parent.next !== node)?.parent ?? this;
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

  /** The node that these moves lead to, if the tree has it. */
  find(moves) {
    return moves.reduce((node, move) => node?.children.find((child) => child.move === move), this);
  }

  /** As `find`. Any moves that are new start a side line, or lengthen a line. */
  after(moves) {
    const add = (node, move) => node.children[node.children.push(new Node(node, move)) - 1];
    return moves.reduce((node, move) => node.find([move]) ?? add(node, move), this);
  }

  /** Makes the way here the game's main line. */
  promote() {
    for (const node of this.path.slice(1)) {
      node.parent.isEnd = false;
      node.parent.children = [node, ...node.parent.children.filter((child) => child !== node)];
    }
  }

  /** Takes this move out of the tree, with all that follow it. */
  remove() {
    this.parent.children = this.parent.children.filter((child) => child !== this);
  }
}
