// The review graph: X's share of the points after each move. A proven win is a bar, a proven draw a dot,
// and an estimate a ring.

import { classes, redraw, svg } from "./dom.js";
import { mark, verdict } from "./words.js";

const LEFT = 50;
const MARGIN = 15;
const FEWEST_SLOTS = 12;

export function drawGraph(element, nodes, current) {
  const { width, height } = element.getBoundingClientRect();
  if (!width) return;
  const [middle, reach] = [height / 2, height / 2 - MARGIN];
  const slot = (width - LEFT) / Math.max(nodes.length, FEWEST_SLOTS);
  const r = Math.max(1.5, Math.min(4, slot * 0.35));

  function shapes(row, x) {
    const rise = (row.expected_after - 0.5) * (row.player === 1 ? 2 : -2) * reach;
    const bar = { x: x - slot * 0.35, y: middle - Math.max(rise, 0), width: slot * 0.7, height: reach };
    const y = rise < 0 ? middle - rise + 13 : middle - rise - 5;
    return [
      svg("title", {}, `Ply ${row.ply}. ${verdict(row)}`),
      row.outcome_after && rise
        ? svg("rect", { class: rise > 0 ? "x" : "o", ...bar })
        : svg("circle", { class: row.outcome_after ? "dot" : "ring", cx: x, cy: middle - rise, r }),
      row.verdict === "blunder" && svg("text", { class: "flag", x, y }, mark(row)),
    ];
  }

  function column(node) {
    const x = LEFT + (node.ply - 1) * slot;
    return svg(
      "g",
      { "data-node": node.id, "data-ply": node.ply },
      svg("rect", { class: classes({ slot: true, current: node === current }), x, width: slot, height }),
      ...(node.row ? shapes(node.row, x + slot / 2) : []),
    );
  }

  redraw(element, [
    svg("line", { x1: LEFT, x2: width, y1: middle, y2: middle }),
    ...["X wins", "draw", "O wins"].map((text, row) => svg("text", { y: middle + 4 + (row - 1) * reach }, text)),
    ...nodes.map(column),
  ]);
}
