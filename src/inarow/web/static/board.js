// The board: a button for each move, which is a column with gravity and a cell without.

import { classes, html, redraw, svg } from "./dom.js";
import { PLAYERS, abbreviated, foulAt, isBest, kind, said, worthShowing } from "./words.js";

const FOULS = { "an overline": "6+", "two fours": "4·4", "two threes": "3·3" };

const range = (length) => [...Array(length).keys()];

export class BoardView {
  #element;
  #position = null;
  #buttons = [];
  #cells = [];
  #cursor = 0;

  constructor(element) {
    this.#element = element;
    element.addEventListener("focusin", ({ target }) => this.#point(this.#buttons.indexOf(target)));
  }

  /** `blunder` is a move that was played from here, to be marked as such. `excluded` moves are not ranked. */
  draw(position, { advice, blunder, excluded, isMap } = {}) {
    if (position.game !== this.#position?.game) this.#build(position);
    if (position !== this.#position) this.#drawStones(position);
    this.#position = position;

    const { cells, width, gravity } = position;
    const played = gravity ? cells.findLastIndex((player, cell) => !player && cell % width === blunder) : blunder;
    this.#cells.forEach((cell, index) => cell.classList.toggle("blunder", index === played));
    const byMove = new Map(worthShowing(position, advice, isMap).map((move) => [move.move, move]));
    this.#buttons.forEach((button, index) => {
      const move = byMove.get(index);
      const best = move && isBest(move, advice);
      const notes = [
        !gravity && PLAYERS[cells[index]],
        position.forbidden.includes(index) && `forbidden for X: ${foulAt(position, index)}`,
        excluded?.has(index) && "left out of the ranking",
        move && said(move),
        best && "best",
        index === blunder && "the blunder that was played",
      ];
      button.title = [position.names[index], ...notes].filter(Boolean).join(", ");
      button.setAttribute("aria-label", button.title);
      button.setAttribute("aria-disabled", !position.legal.includes(index));
      button.classList.toggle("excluded", Boolean(excluded?.has(index)));
      const shown = move && (gravity || index !== blunder);
      const first = move === advice?.moves[0];
      button.lastChild.className = classes({ result: true, ...(shown && { [kind(move)]: true, best, first }) });
      redraw(button.lastChild, shown ? badge(move) : []);
    });
  }

  /** Moves the focus by so many columns and rows, or brings it to the board if it is elsewhere. */
  step(right, down) {
    const { width } = this.#position;
    const column = (this.#cursor % width) + right;
    const inside = this.#element.contains(document.activeElement) && column >= 0 && column < width;
    (this.#buttons[inside ? this.#cursor + right + down * width : this.#cursor])?.focus();
  }

  #point(index) {
    this.#cursor = index;
    this.#buttons.forEach((button, other) => (button.tabIndex = other === index ? 0 : -1));
  }

  #build({ width, height, gravity, names }) {
    this.#cells = range(width * height).map(() => html("span", {}));
    this.#buttons = names.map((_, move) => {
      const cells = gravity ? range(height).map((row) => this.#cells[row * width + move]) : [this.#cells[move]];
      const name = gravity && html("span", { class: "name" }, names[move]);
      return html("button", { "data-move": move }, ...cells, name, html("span", {}));
    });
    const axis = (name, labels) =>
      html("div", { class: name, "aria-hidden": true }, ...labels.map((label) => html("span", {}, label)));
    const ranks = axis("ranks", range(height).map((row) => String(height - row)));
    const files = axis("files", names.slice(0, width).map((name) => name[0]));
    const grid = html("div", { class: "grid" }, ...this.#buttons);
    this.#element.replaceChildren(...(gravity ? [grid] : [ranks, grid, files]));
    this.#element.className = gravity ? "gravity" : "free";
    this.#element.parentElement.style.setProperty("--width", width);
    this.#element.parentElement.style.setProperty("--height", height);
    this.#point((gravity ? 0 : Math.floor(height / 2) * width) + Math.floor(width / 2));
  }

  #drawStones(position) {
    const { cells, winning_cells, forbidden } = position;
    const played = cellsOfMoves(position);
    cells.forEach((player, cell) => {
      const last = cell === played.at(-1);
      const marks = { last, won: winning_cells.includes(cell), forbidden: forbidden.includes(cell) };
      this.#cells[cell].className = classes({ cell: true, x: player === 1, o: player === 2, ...marks });
      const symbol = player ? `#stone-${player}` : marks.forbidden && "#forbidden";
      const mark = symbol && svg("svg", { "aria-hidden": true }, svg("use", { href: symbol }));
      const label = marks.forbidden ? FOULS[foulAt(position, cell)] : played.indexOf(cell) + 1;
      const corner = label && html("small", { class: "number", "aria-hidden": true }, String(label));
      this.#cells[cell].replaceChildren(...[html("span", { class: "disc" }, mark), corner].filter(Boolean));
    });
  }
}

/** The cell that each move filled. With gravity they are found by taking the moves back. */
function cellsOfMoves({ cells, moves, width, gravity }) {
  if (!gravity) return moves;
  const left = [...cells];
  const lift = (column) => {
    const top = left.findIndex((player, cell) => player && cell % width === column);
    left[top] = 0;
    return top;
  };
  return moves.toReversed().map(lift).reverse();
}

function badge(move) {
  const { long: [first, rest], short } = abbreviated(move);
  return [html("span", { class: "long" }, html("b", {}, first), " ", rest), html("span", { class: "short" }, short)];
}
