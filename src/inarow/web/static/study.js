// What is known of the positions on the page, and the requests that find out more.

import { call, stream } from "./api.js";
import { place } from "./games.js";
import { howMany } from "./words.js";

/** The seconds for each request, round by round: estimates come at once, and proofs replace them. */
const ROUNDS = [0.15, 0.8, 3, 10];

export class Study {
  /** Whether the position on show is searched without a limit. */
  isEndless = false;
  /** Whether every move is ranked, even on a crowded board. */
  isMap = false;

  #maxTime;
  #known = new WeakMap();

  constructor(maxTime) {
    this.#maxTime = maxTime;
  }

  /** The node's `advice` and best `line`, as far as they are known, its `excluded` moves, and the rounds spent. */
  about(node) {
    if (!this.#known.has(node)) this.#known.set(node, { excluded: new Set(), reviews: 0 });
    const known = this.#known.get(node);
    const question = [this.isMap, ...known.excluded].join();
    if (known.question !== question) Object.assign(known, { question, advice: null, line: null, rounds: 0 });
    return known;
  }

  /** Leaves a move out of the node's ranking, or takes it back in. The last one stays. */
  toggleExcluded(node, move) {
    const { excluded } = this.about(node);
    const { legal } = node.position;
    if (!excluded.delete(move) && legal.includes(move) && excluded.size + 1 < legal.length) excluded.add(move);
  }

  isSettled({ node, end }) {
    const { advice, line, excluded } = this.about(node);
    return (!node.position.legal.length || Boolean(advice?.exact && (line.exact || excluded.size))) && isReviewed(end);
  }

  /** Works on the node and its line, one request at a time, and calls `show` after each answer. */
  async run({ game, node, end }, signal, show) {
    const [known, whole] = [this.about(node), this.about(end)];
    const { legal } = node.position;
    const only = known.excluded.size ? legal.filter((move) => !known.excluded.has(move)) : null;
    const choice = { top: this.isMap ? null : howMany(node.position), only };
    const hear = (advice) => {
      learn(known, advice);
      show();
    };
    for (const [round, seconds] of ROUNDS.entries()) {
      while (round === 1 && this.isEndless && legal.length && !known.advice.exact) {
        await stream("watch", { ...place(game, node.moves), ...choice }, signal, hear);
      }
      const time = Math.min(seconds, this.#maxTime);
      const ask = (name, { moves }, options) => call(name, { ...place(game, moves), time, ...options }, signal);
      if (known.rounds <= round && legal.length) {
        if (!known.advice?.exact) learn(known, await ask("rank", node, choice));
        show();
        if (known.advice.score !== null && !known.line.exact && !only) {
          const { line } = await ask("solve", node, { line: true });
          if (line) known.line = { moves: line, exact: true };
          show();
        }
        known.rounds = round + 1;
      }
      if (whole.reviews <= round && !isReviewed(end)) {
        this.#keepVerdicts(end, await ask("review", end), round);
        whole.reviews = round + 1;
        show();
      }
    }
  }

  /**
   * Neighbouring verdicts share a position's value, so a line takes all of a review or none. It takes one that proves
   * more than it had, or as much in more time.
   */
  #keepVerdicts(end, { rows, lost_at }, round) {
    const nodes = end.path.slice(1);
    const gain = nodes.reduce((sum, node, index) => sum + proofsIn(rows[index]) - proofsIn(node.row ?? {}), 0);
    const isLonger = nodes.every((node) => round >= (node.row?.round ?? 0));
    const hasGaps = nodes.some((node) => !node.row);
    if (hasGaps || gain > 0 || (gain === 0 && isLonger)) {
      nodes.forEach((node, index) => (node.row = { ...rows[index], round, lost: rows[index].ply === lost_at }));
    }
  }
}

const proofsIn = (row) => [row.exact, row.outcome_before, row.outcome_after].filter(Boolean).length;

const isReviewed = (end) => end.path.slice(1).every((node) => node.row?.exact);

/** Takes in a ranking. One from a fresh search may lack a proof or be shallower, and then the last one stays. */
function learn(known, advice) {
  const proofs = ({ result, moves }) =>
    (result ? moves.length + 1 : 0) + moves.filter((move) => move.result).length;
  if (known.advice?.result && proofs(advice) < proofs(known.advice)) return;
  const depth = ({ moves }) => moves[0].depth;
  const provesMore = !known.advice || advice.exact || proofs(advice) > proofs(known.advice);
  if (!provesMore && depth(advice) < depth(known.advice)) return;
  known.advice = advice;
  if (!known.line?.exact) known.line = { moves: advice.moves[0].line, exact: false };
}
