// What is known of the positions on the page, and the requests that find out more.

import { call } from "./api.js";
import { isProven } from "./words.js";

/** The seconds for each request, round by round: estimates come at once, and proofs replace them. */
const ROUNDS = [0.15, 0.8, 3, 10];
const MOST_REMEMBERED = 500;

export class Study {
  #maxTime;
  #positions = new Map();
  #review = { game: null, moves: [], rows: [], rounds: 0 };

  constructor(maxTime) {
    this.#maxTime = maxTime;
  }

  /** The position's `analysis` and best `line`, as far as they are known. */
  about(position) {
    const key = `${position.game} ${position.text}`;
    if (!this.#positions.has(key)) {
      if (this.#positions.size >= MOST_REMEMBERED) this.#positions.delete(this.#positions.keys().next().value);
      this.#positions.set(key, { analysis: null, line: null, rounds: 0 });
    }
    return this.#positions.get(key);
  }

  /** The review of a game. Its `rows` outlive a change of the game, as far as the moves are the same. */
  review(whole) {
    const { game, moves, rows } = this.#review;
    if (game !== whole.game || String(moves) !== String(whole.moves)) {
      const fork = game === whole.game ? rows.findIndex((row, index) => row.move !== whole.moves[index]) : 0;
      this.#review = { game: whole.game, moves: whole.moves, rows: fork < 0 ? rows : rows.slice(0, fork), rounds: 0 };
    }
    return this.#review;
  }

  isSettled(position, whole) {
    return !needs(position, this.about(position)).some(Boolean) && isComplete(this.review(whole));
  }

  /** Makes the next `run` spend the last and longest round again. */
  allowMore(position, whole) {
    for (const subject of [this.about(position), this.review(whole)]) {
      subject.rounds = Math.min(subject.rounds, ROUNDS.length - 1);
    }
  }

  /** Works on a position of the game `whole`, one request at a time, and calls `show` after each answer. */
  async run(position, whole, signal, show) {
    const known = this.about(position);
    const review = this.review(whole);
    for (const [round, seconds] of ROUNDS.entries()) {
      const time = Math.min(seconds, this.#maxTime);
      const ask = (name, { game, moves }, options) => call(name, { game, moves, time, ...options }, signal);
      if (known.rounds <= round) {
        if (needs(position, known)[0]) await analyse(ask, position, known).then(show);
        if (needs(position, known)[1]) await findLine(ask, position, known).then(show);
        known.rounds = round + 1;
      }
      if (review.rounds <= round && !isComplete(review)) {
        const { rows } = await ask("review", whole);
        review.rows = rows.map((row, index) => (review.rows[index]?.exact && !row.exact ? review.rows[index] : row));
        review.rounds = round + 1;
        show();
      }
    }
  }
}

/** Whether the position still needs its moves proven, and whether it needs its line. */
const needs = (position, { analysis, line }) =>
  position.legal.length ? [!analysis?.exact, !line?.exact] : [false, false];

const isComplete = ({ moves, rows }) => rows.length === moves.length && rows.every((row) => row.exact);

async function analyse(ask, position, known) {
  const old = known.analysis;
  const only = old?.result ? old.moves.filter((move) => !isProven(move)).map(({ move }) => move) : null;
  const answer = await ask("analyse", position, { only });

  const byMove = new Map(old?.moves.map((move) => [move.move, move]));
  for (const move of answer.moves) {
    if (!byMove.has(move.move) || !isProven(byMove.get(move.move))) byMove.set(move.move, move);
  }
  const moves = [...byMove.values()];
  const exact = moves.every(isProven);
  const { score, result } = exact ? moves.reduce((a, b) => (b.score > a.score ? b : a)) : old?.result ? old : answer;
  known.analysis = { moves, exact, score, result, depth: answer.depth };
}

async function findLine(ask, position, known) {
  const { line } = known.analysis.result ? await ask("solve", position, { line: true }) : {};
  if (line) known.line = { moves: line, exact: true };
  else known.line ??= { moves: (await ask("search", position)).line, exact: false };
}
