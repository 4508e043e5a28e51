// Results in words. A move has either a proven `score` and `result`, or an `estimate`.

export const PLAYERS = ["", "X", "O"];

export const isProven = (move) => move.score !== null;

export const estimate = (value) => `~${value > 0 ? "+" : value < 0 ? "−" : ""}${Math.abs(value)}`;

export const said = (move) => move.result ?? `estimate ${estimate(move.estimate)}`;

/** For cells too small for words: W7, D, L2. */
export const abbreviated = (move) =>
  isProven(move) ? move.result[0].toUpperCase() + move.result.replace(/\D/g, "") : estimate(move.estimate);

export const kind = (move) =>
  !isProven(move) ? "estimate" : move.score > 0 ? "win" : move.score < 0 ? "loss" : "draw";

/** Proven wins, then draws, then what is still open, then proven losses. */
export function ranked(moves) {
  const group = (move) => ["win", "draw", "estimate", "loss"].indexOf(kind(move));
  const value = (move) => move.score ?? move.estimate;
  return [...moves].sort((a, b) => group(a) - group(b) || value(b) - value(a));
}

export function status(position, analysis) {
  if (position.winner) return `${PLAYERS[position.winner]} has won`;
  if (!position.legal.length) return "The board is full: a draw";
  const mover = `${PLAYERS[position.turn]} to move`;
  if (!analysis) return mover;
  if (analysis.result) return `${mover} ${analysis.score < 0 ? "but" : "and"} ${analysis.result}`;
  const [top] = ranked(analysis.moves);
  return top.score > 0 ? `${mover} and ${top.result} or sooner` : `${mover}: the result is not proven`;
}

export function verdict(row) {
  const judged = { best: "a best move", inaccuracy: "an inaccuracy", blunder: "a blunder" }[row.verdict];
  const score = (when) => row[`result_${when}`] ?? estimate(row[`estimate_${when}`]);
  const opening = `${PLAYERS[row.player]} played ${row.name}: ${judged}${row.exact ? "" : ", by estimate"}.`;
  if (row.verdict === "best") return opening;
  const better = row.best_names.slice(0, 5).join(" or ");
  return `${opening} From “${score("before")}” to “${score("after")}”; ${row.before === null ? "try" : "best was"} ${better}.`;
}
