// Results in words. A ranked move has a `result` if its outcome is proven, and always an `expected` share.

export const PLAYERS = ["", "X", "O"];

/** A board with more moves than this is crowded: only its best few are ranked and shown. */
const CROWDED = 25;
const FEW = 5;

export const howMany = (position) => (position.names.length > CROWDED ? FEW : null);

export const kind = ({ lower, upper }) => (lower > 0 ? "win" : upper < 0 ? "loss" : lower < upper ? "estimate" : "draw");

export const foulAt = ({ forbidden, fouls }, cell) => fouls[forbidden.indexOf(cell)];

export const isBest = (move, advice) => move.score !== null && move.score === advice.score;

/** The ranked moves. A crowded board leaves out those that lose, unless all do or it `isMap`. */
export function worthShowing(position, advice, isMap = false) {
  const moves = advice?.moves ?? [];
  const open = moves.filter((move) => kind(move) !== "loss");
  return howMany(position) && !isMap && open.length ? open : moves;
}

/** An estimate never reads as a certainty. */
const percent = (share) => Math.min(99, Math.max(1, Math.round(100 * share)));

export const estimate = (share) => `~${percent(share)}%`;

export const said = (move) => move.result ?? `estimate ${estimate(move.expected)}`;

/** For a cell: "wins", "in 7", where it has room, and W7 where it has not. */
export function abbreviated(move) {
  if (!move.result) return { long: [estimate(move.expected)], short: String(percent(move.expected)) };
  const [verb, ...rest] = move.result.split(" ");
  const distance = move.score === null ? [] : rest;
  return { long: [verb, distance.join(" ")], short: verb[0].toUpperCase() + (distance.at(-1) ?? "") };
}

export function status(position, advice) {
  if (position.winner) return `${PLAYERS[position.winner]} has won`;
  if (!position.cells.includes(0)) return "The board is full: a draw";
  if (!position.legal.length) return "X has no legal move: a draw";
  const mover = `${PLAYERS[position.turn]} to move`;
  if (!advice) return mover;
  if (advice.result) return `${mover} ${advice.result.startsWith("loses") ? "but" : "and"} ${advice.result}`;
  return `${mover}: the result is not proven`;
}

const MARKS = { best: "", inaccuracy: "?!", blunder: "??" };

/** A move from a proven outcome to a worse one is a proven blunder, even if the distances are not known. */
const isProven = (row) => row.exact || (row.outcome_before && row.outcome_after && row.verdict === "blunder");

export const mark = (row) => MARKS[row.verdict] && (isProven(row) ? "" : "~") + MARKS[row.verdict];

export function verdict(row) {
  const best = row.exact ? "a best move" : "a good move";
  const judged = { best, inaccuracy: "an inaccuracy", blunder: "a blunder" }[row.verdict];
  const score = (when) => row[`outcome_${when}`] ?? estimate(row[`expected_${when}`]);
  const opening = `${PLAYERS[row.player]} played ${row.name}: ${judged}${isProven(row) ? "" : ", by estimate"}.`;
  const lost = row.lost ? ` It ${isProven(row) ? "lost" : "seems to have lost"} the game.` : "";
  const change = `From “${score("before")}” to “${score("after")}”.${lost}`;
  return row.verdict === "best" ? opening : `${opening} ${change}`;
}

export const RESULTS = { p1win: "X won", p2win: "O won", draw: "A draw" };

/** connect:9x7 is "9×7, 4 in a row, gravity". */
export function gameTitle(name) {
  const [family, size, k = 4, rule] = name.split(":");
  const parts = [size?.replace("x", "×"), `${k} in a row`, family === "connect" ? "gravity" : rule];
  return parts.filter(Boolean).join(", ");
}

/** The server writes its refusals for programs. The page has no options or indices, and its players are X and O. */
export const inPageWords = (message) =>
  message
    .replace(/; [^;]*--[a-z][^;]*$| \(index \d+\)/g, "")
    .replace(/(if the game is not \S+), name it/g, "$1, choose it in the menu first")
    .replace(/\bplayer ([12])\b/g, (_, player) => PLAYERS[player]);
