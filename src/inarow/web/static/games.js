// Every game that this browser has shown. They are kept in its local storage until they are deleted.

import { Node } from "./variations.js";

const PREFIX = "inarow-game-1-"; // The number is the version of what is stored.

/**
 * By id, oldest first. A game has an `id`, the `name` of its rules, the FEN of any set-up `start`, a `title`, two
 * `players`, a stated `result`, and the `root` of its moves. It `isRecord` if it was opened or pasted, not played here.
 */
export const games = new Map();

/** By game, the text that the storage is known to hold. */
const stored = new WeakMap();
let lastId = 0;

export function addGame(name, facts = {}) {
  const id = facts.id ?? Math.max(Date.now(), lastId + 1);
  const usual = { start: null, title: "", players: ["", ""], result: null, isRecord: false };
  const game = { ...usual, ...facts, id, name, root: new Node() };
  games.set(id, game);
  lastId = Math.max(lastId, id);
  return game;
}

/** The fields that tell the server a position of the game. */
export const place = ({ name, start }, moves) => ({ game: name, start, moves });

export const isBlank = (game) => !game.root.children.length && !game.start;

/** The result of the main line: by the board if the game ends there, or else by its record. */
export function resultOf(game) {
  const { winner, legal } = game.root.leaf.position ?? {};
  return winner ? `p${winner}win` : legal?.length === 0 ? "draw" : game.result;
}

export function deleteGame(game) {
  games.delete(game.id);
  storage()?.removeItem(PREFIX + game.id);
}

/** False if the storage has no room, even without the verdicts, which can be found again. */
export function saveGame(game) {
  if (isBlank(game) && !stored.has(game)) return true;
  if (store(game, true)) return true;
  for (const other of games.values()) {
    const hasVerdicts = stored.has(other) && other.root.all.some((node) => node.row);
    if (hasVerdicts && store(other, false) && store(game, true)) return true;
  }
  return store(game, false);
}

/** Reads the stored games, and from then on takes in the lines that other tabs add. */
export function restoreGames() {
  const keys = Object.keys(storage() ?? {}).sort();
  for (const key of keys) absorb(key, storage().getItem(key));
  addEventListener("storage", ({ key, newValue }) => key && newValue && absorb(key, newValue));
}

function storage() {
  try {
    return localStorage;
  } catch {
    return null; // It is switched off. The address still holds the line.
  }
}

function textOf({ root, ...facts }, withVerdicts) {
  const places = new Map(root.all.map((node, index) => [node, index]));
  const nodes = [...places.keys()].map(({ parent, move, isEnd, comment, row }) => {
    const notes = { ...(isEnd && { isEnd }), ...(comment && { comment }), ...(row && withVerdicts && { row }) };
    return [places.get(parent) ?? null, move, notes];
  });
  return JSON.stringify({ ...facts, nodes });
}

function store(game, withVerdicts) {
  const text = textOf(game, withVerdicts);
  try {
    if (text !== stored.get(game)) storage()?.setItem(PREFIX + game.id, text);
    stored.set(game, text);
    return true;
  } catch {
    return false;
  }
}

function absorb(key, text) {
  if (!key.startsWith(PREFIX)) return;
  try {
    const { nodes, ...facts } = JSON.parse(text);
    const game = Object.assign(games.get(facts.id) ?? addGame(facts.name, facts), facts);
    const made = [];
    for (const [parent, move, notes] of nodes) {
      made.push(Object.assign(parent === null ? game.root : made[parent].after([move]), { isEnd: false }, notes));
    }
    // The stored order says which line is the main one.
    for (const node of made.slice(1).reverse()) {
      node.parent.children = [node, ...node.parent.children.filter((child) => child !== node)];
    }
    stored.set(game, textOf(game, true));
  } catch {
    // A damaged game is left where it is, and the others still open.
  }
}
