// The panels beside the board: each move's result, the best line and the review.

import { byId, classes, html, redraw } from "./dom.js";
import { drawGraph } from "./graph.js";
import { PLAYERS, isProven, kind, ranked, said, verdict } from "./words.js";

const MOST_NAMED = 12;
const MOST_ESTIMATE_ROWS = 5;
const MARKS = { best: "", inaccuracy: "?!", blunder: "??" };

export function drawResults(position, analysis) {
  const groups = new Map();
  let estimateRows = 0;
  for (const move of ranked(analysis?.moves ?? [])) {
    let words = said(move);
    if (!isProven(move) && !groups.has(words) && ++estimateRows > MOST_ESTIMATE_ROWS) words = "lower estimates";
    groups.set(words, [...(groups.get(words) ?? []), move]);
  }
  const button = ({ move, name }) => html("button", { "data-move": move, "data-key": move }, name);
  const rows = [...groups].flatMap(([words, moves]) => {
    const best = isProven(moves[0]) && moves[0].score === analysis.score;
    const named = moves.length > MOST_NAMED ? moves.slice(0, 4) : moves;
    const more = named !== moves && html("span", { class: "note" }, `and ${moves.length - named.length} more`);
    return [
      html("dt", { class: classes({ [kind(moves[0])]: true, best }) }, words),
      html("dd", { class: "moves" }, ...named.map(button), more, best && html("span", { class: "note" }, "best")),
    ];
  });
  redraw(byId("results"), rows);

  const legend = [];
  if (analysis?.moves.some((move) => move.score)) legend.push("“In 7” counts the winner's moves.");
  if (analysis && !analysis.exact) {
    legend.push(`~ marks an estimate, not a proof: the lead in open lines, ${analysis.depth} plies ahead.`);
  }
  byId("legend").textContent = position.legal.length ? legend.join(" ") : "The game is over.";
}

export function drawLine(position, line) {
  byId("line-panel").hidden = !position.legal.length;
  byId("line-title").textContent = line && !line.exact ? "Likely line (estimate)" : "Best line";
  const moves = line?.moves ?? [];
  const buttons = moves.map((move, index) =>
    moveButton(position.names[move], position.moves.length + index, { "data-line": moves.slice(0, index + 1) }),
  );
  redraw(byId("line"), buttons);
}

export function drawReview(whole, rows, ply) {
  byId("review").hidden = !whole.moves.length;
  const buttons = whole.moves.map((move, index) => {
    const row = rows[index];
    const button = moveButton(whole.names[move], index, { "data-ply": index + 1, "aria-current": index + 1 === ply });
    // A shallow search prefers some other move most of the time, so only its blunders are worth a mark.
    if (row?.verdict === "blunder" || (row?.verdict === "inaccuracy" && row.exact)) {
      button.append(html("b", { class: "mark" }, (row.exact ? "" : "~") + MARKS[row.verdict]));
    }
    return button;
  });
  redraw(byId("history"), buttons);
  drawGraph(byId("graph"), rows, whole.moves.length, ply);
  byId("verdict").textContent = rows[ply - 1] ? verdict(rows[ply - 1]) : "";
}

function moveButton(name, index, attributes) {
  const player = PLAYERS[1 + (index % 2)];
  const label = html("small", {}, player);
  return html("button", { ...attributes, "data-key": index, title: `Ply ${index + 1}` }, label, name);
}
