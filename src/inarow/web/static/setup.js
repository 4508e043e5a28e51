// Setting up a position by placing stones. The server checks it when it is done.

import { byId } from "./dom.js";

const form = byId("setup");

/** The position being set up, in the form that the board draws, or null. */
export let draft = null;

export function startSetup(position) {
  const legal = [...position.names.keys()];
  draft = { ...position, legal, moves: [], forbidden: [], winning_cells: [], winner: null };
  form.elements.turn.value = "";
}

export const endSetup = () => (draft = null);

export const clearStones = () => (draft = { ...draft, cells: draft.cells.map(() => 0) });

/** Puts the chosen stone on a cell or into a column. On a cell that has that stone, it takes it away. */
export function placeStone(move) {
  const { cells, width, gravity } = draft;
  const stone = Number(form.elements.stone.value);
  const inColumn = (cell) => cell % width === move;
  const top = cells.findIndex((player, cell) => player && inColumn(cell));
  const landing = cells.findLastIndex((player, cell) => !player && inColumn(cell));
  const cell = !gravity ? move : stone ? landing : top;
  if (cell >= 0) draft = { ...draft, cells: cells.with(cell, cells[cell] === stone ? 0 : stone) };
}

export function draftFen() {
  const rows = draft.cells.map((stone) => ".xo"[stone]).join("").match(new RegExp(`.{${draft.width}}`, "g"));
  return `${rows.join("/").replace(/\.+/g, (run) => run.length)} ${form.elements.turn.value}`.trim();
}
