// Every game that this tab has shown. They are kept in its session storage, so that they outlive a reload.

import { Node } from "./variations.js";

const PREFIX = "inarow-game-";

/** By id, oldest first. A game has an `id`, the `name` of its rules, a `title` and the `root` of its moves. */
export const games = new Map();

let lastId = 0;

export function addGame(name, title = "", lines = [], id = Math.max(Date.now(), lastId + 1)) {
  const game = { id, name, title, root: new Node() };
  for (const moves of lines) game.root.after(moves);
  games.set((lastId = id), game);
  return game;
}

export function saveGame({ id, name, title, root }) {
  const lines = root.all.filter((node) => !node.children.length).map((leaf) => leaf.moves);
  try {
    sessionStorage.setItem(PREFIX + id, JSON.stringify({ name, title, lines }));
  } catch {
    // Storage is full or switched off. The game stays until a reload, and its lines stay in the history.
  }
}

export function restoreGames() {
  try {
    for (const key of Object.keys(sessionStorage).filter((key) => key.startsWith(PREFIX)).sort()) {
      const { name, title, lines } = JSON.parse(sessionStorage.getItem(key));
      addGame(name, title, lines, Number(key.slice(PREFIX.length)));
    }
  } catch {
    // Storage is switched off: the address still holds the line.
  }
}
