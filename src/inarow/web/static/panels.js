// The lists of games, and the panels of advice: each move's result, and the best line.

import { byId, classes, html, redraw } from "./dom.js";
import { games, isBlank, resultOf } from "./games.js";
import { PLAYERS, RESULTS, gameTitle, isBest, kind, said, worthShowing } from "./words.js";

/** The move at this ply of the game that the position is from. Its number is drawn by the style sheet. */
export function moveLabel({ names, moves, turn }, move, ply) {
  const player = (ply - moves.length) % 2 ? turn : 3 - turn;
  return [html("small", { "data-number": ply }, PLAYERS[player]), names[move]];
}

let listed = "";

export function drawGames(current) {
  const state = [games.size, current.id, current.root.leaf.ply, ...current.players].join();
  if (listed !== state) listGames(current); // A menu that is open must not be touched as answers arrive.
  listed = state;
  for (const [id, value] of [["game", current.name], ["games", String(current.id)]]) {
    if (byId(id).value !== value) byId(id).value = value;
  }
  current.players.forEach((name, index) => {
    const field = byId(`player-${index + 1}`);
    if (field !== document.activeElement && field.textContent !== name) field.textContent = name;
  });
  byId("outcome").textContent = RESULTS[resultOf(current)] ?? "";
}

function listGames(current) {
  const menu = byId("game");
  if (![...menu.options].some((option) => option.value === current.name)) {
    menu.lastElementChild.before(html("option", { value: current.name }, gameTitle(current.name)));
  }
  const options = [...games.values()]
    .filter((game) => game === current || !isBlank(game))
    .map(({ id, name, title, players, root }, index) => {
      const rules = [...menu.options].find((option) => option.value === name)?.text ?? gameTitle(name);
      const { ply } = root.leaf;
      const sides = players.some(Boolean) && players.map((player) => player || "?").join(" v ");
      const length = `${ply} move${ply === 1 ? "" : "s"}`;
      return html("option", { value: id }, `${index + 1}. ${sides || title || rules}, ${length}`);
    });
  redraw(byId("games"), options);
}

export function drawResults(position, { advice, excluded }) {
  const moves = worthShowing(position, advice);
  const groups = new Map();
  for (const move of moves) groups.set(said(move), [...(groups.get(said(move)) ?? []), move]);
  const button = ({ move, name }) => html("button", { "data-move": move, "data-key": move }, name);
  const rows = [...groups].flatMap(([words, alike]) => {
    const best = isBest(alike[0], advice);
    return [
      html("dt", { class: classes({ [kind(alike[0])]: true, best }) }, words),
      html("dd", { class: "moves" }, ...alike.map(button), best && html("span", { class: "note" }, "best")),
    ];
  });
  redraw(byId("results"), rows);

  const legend = [];
  if (excluded?.size) legend.push(`Left out: ${[...excluded].map((move) => position.names[move]).join(", ")}.`);
  if (advice && moves.length < position.legal.length - excluded.size) {
    const next = advice.moves[moves.length] ?? moves.at(-1); // Proven losses are ranked last.
    legend.push(kind(next) === "loss" ? "Every other move loses." : "These are the best few.");
  }
  if (moves.some((move) => ["win", "loss"].includes(kind(move)))) legend.push("“In 7” counts the winner's moves.");
  const open = moves.find((move) => kind(move) === "estimate");
  if (open) legend.push(`An estimate is ${PLAYERS[position.turn]}'s share of the points, at depth ${open.depth}.`);
  byId("legend").textContent = position.legal.length ? legend.join(" ") : "The game is over.";
}

export function drawLine(position, line) {
  byId("line-title").textContent = line && !line.exact ? "Likely line" : "Best line";
  const moves = line?.moves ?? [];
  const buttons = moves.map((move, index) => {
    const [upTo, ply] = [moves.slice(0, index + 1), position.moves.length + index + 1];
    const label = moveLabel(position, move, ply);
    return html("button", { "data-line": upTo, "data-key": upTo, title: `Ply ${ply}` }, ...label);
  });
  redraw(byId("line"), buttons);
}
