// The board: a button for each move, which is a column with gravity and a cell without.

import { classes, html, svg } from "./dom.js";
import { PLAYERS, abbreviated, isProven, kind, ranked, said } from "./words.js";

/** A crowded board shows every proof, but only its most promising estimates. */
const CROWDED = 36;
const MOST_ESTIMATES = 6;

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

  draw(position, analysis) {
    if (position.game !== this.#position?.game) this.#build(position);
    if (position !== this.#position) this.#drawStones(position);
    this.#position = position;

    const moves = ranked(analysis?.moves ?? []);
    const estimates = moves.filter((move) => !isProven(move));
    const hidden = new Set(this.#buttons.length > CROWDED ? estimates.slice(MOST_ESTIMATES) : []);
    const byMove = new Map(moves.map((move) => [move.move, move]));
    this.#buttons.forEach((button, index) => {
      const move = byMove.get(index);
      const legal = position.legal.includes(index);
      const best = move && isProven(move) && move.score === analysis.score;
      const occupant = position.gravity ? "" : PLAYERS[position.cells[index]];
      button.title = [position.names[index], occupant, move && said(move), best && "best"].filter(Boolean).join(", ");
      button.setAttribute("aria-label", button.title);
      button.setAttribute("aria-disabled", !legal);
      button.lastChild.replaceWith(move && !hidden.has(move) ? badge(move, best) : html("span", { class: "result" }));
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

  #drawStones({ cells, moves, width, gravity, winning_cells }) {
    const last = gravity ? cells.findIndex((player, cell) => player && cell % width === moves.at(-1)) : moves.at(-1);
    cells.forEach((player, cell) => {
      const won = winning_cells.includes(cell);
      this.#cells[cell].className = classes({ cell: true, x: player === 1, o: player === 2, last: cell === last, won });
      const mark = player && svg("svg", { "aria-hidden": true }, svg("use", { href: `#stone-${player}` }));
      this.#cells[cell].replaceChildren(html("span", { class: "disc" }, mark));
    });
  }
}

function badge(move, best) {
  const [first, ...rest] = (move.result ?? `${abbreviated(move)} est.`).split(" ");
  const long = html("span", { class: "long" }, html("b", {}, first), " ", rest.join(" "));
  const short = html("span", { class: "short" }, abbreviated(move));
  return html("span", { class: classes({ result: true, [kind(move)]: true, best }) }, long, short);
}
