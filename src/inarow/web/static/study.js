// What is known of the positions on the page, and the requests that find out more.

import { call } from "./api.js";
import { howMany } from "./words.js";

/** The seconds for each request, round by round: estimates come at once, and proofs replace them. */
const ROUNDS = [0.15, 0.8, 3, 10];

export class Study {
  #maxTime;
  #known = new WeakMap();

  constructor(maxTime) {
    this.#maxTime = maxTime;
  }

  /** The node's `advice` and best `line`, as far as they are known, and the rounds spent on it so far. */
  about(node) {
    if (!this.#known.has(node)) this.#known.set(node, { advice: null, line: null, rounds: 0, reviews: 0, reviewed: 0 });
    return this.#known.get(node);
  }

  isSettled({ node, end }) {
    const { advice, line } = this.about(node);
    return (!node.position.legal.length || Boolean(advice?.exact && line.exact)) && isReviewed(end);
  }

  /** Makes the next `run` spend the last and longest round again. */
  allowMore({ node, end }) {
    this.about(node).rounds = this.about(end).reviews = ROUNDS.length - 1;
  }

  /** Works on the node and its line, one request at a time, and calls `show` after each answer. */
  async run({ game, node, end }, signal, show) {
    const [known, whole] = [this.about(node), this.about(end)];
    for (const [round, seconds] of ROUNDS.entries()) {
      const time = Math.min(seconds, this.#maxTime);
      const ask = (name, { moves }, options) => call(name, { game: game.name, moves, time, ...options }, signal);
      if (known.rounds <= round && node.position.legal.length) {
        if (!known.advice?.exact) learn(known, await ask("rank", node, { top: howMany(node.position) }));
        show();
        if (known.advice.score !== null && !known.line.exact) {
          const { line } = await ask("solve", node, { line: true });
          if (line) known.line = { moves: line, exact: true };
          show();
        }
        known.rounds = round + 1;
      }
      if (whole.reviews <= round && !isReviewed(end)) {
        this.#keepVerdicts(end, (await ask("review", end)).rows, round);
        whole.reviews = round + 1;
        show();
      }
    }
  }

  /** Lines share their first moves, so a verdict stays unless the new one proves more, or as much in more time. */
  #keepVerdicts(end, rows, round) {
    for (const node of end.path.slice(1)) {
      const [row, known] = [rows[node.ply - 1], this.about(node)];
      const gain = node.row ? proofsIn(row) - proofsIn(node.row) : 1;
      if (gain > 0 || (gain === 0 && round >= known.reviewed)) [node.row, known.reviewed] = [row, round];
    }
  }
}

const proofsIn = (row) => [row.exact, row.outcome_before, row.outcome_after].filter(Boolean).length;

const isReviewed = (end) => end.path.slice(1).every((node) => node.row?.exact);

/** Takes in a ranking. One from another engine of the server may lack a proof, and then the last one stays. */
function learn(known, advice) {
  const proofs = ({ result, moves }) =>
    (result ? moves.length + 1 : 0) + moves.filter((move) => move.score !== null).length;
  if (known.advice?.result && proofs(advice) < proofs(known.advice)) return;
  known.advice = advice;
  if (!known.line?.exact) known.line = { moves: advice.moves[0].line, exact: false };
}
