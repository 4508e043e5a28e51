// The review graph. A proven score is a solid bar, or a dot for a draw. An estimate has another unit, so it
// is a ring, and stays inside a band that every bar reaches past.

import { svg } from "./dom.js";
import { verdict } from "./words.js";

const HEIGHT = 132;
const MIDDLE = HEIGHT / 2;
const LEFT = 50;
const BAND = 16;
const REACH = MIDDLE - 16;
const FEWEST_SLOTS = 12;

export function drawGraph(element, rows, length, ply) {
  const width = element.clientWidth;
  const slot = (width - LEFT) / Math.max(length, FEWEST_SLOTS);
  const radius = Math.max(1, Math.min(4, slot * 0.35));
  const most = (field) => Math.max(4, ...rows.map((row) => Math.abs(row[field] ?? 0)));
  const [mostScore, mostEstimate] = [most("after"), most("estimate_after")];

  function mark(row) {
    const left = LEFT + (row.ply - 1) * slot;
    const x = left + slot / 2;
    const forX = (row.after ?? row.estimate_after) * (row.player === 1 ? 1 : -1);
    let rise = row.after === null ? (forX / mostEstimate) * (BAND - 4) : 0;
    let shape = svg("circle", { class: row.after === null ? "ring" : "dot", cx: x, cy: MIDDLE - rise, r: radius });
    if (row.after) {
      rise = Math.sign(forX) * (BAND + 4 + (Math.abs(forX) / mostScore) * (REACH - BAND - 4));
      const size = { width: slot * 0.7, height: Math.abs(rise) };
      shape = svg("rect", { class: forX > 0 ? "x" : "o", x: x - slot * 0.35, y: MIDDLE - Math.max(rise, 0), ...size });
    }
    const y = rise < 0 ? MIDDLE - rise + 14 : MIDDLE - rise - 6;
    return svg(
      "g",
      { "data-ply": row.ply },
      svg("title", {}, `Ply ${row.ply}. ${verdict(row)}`),
      svg("rect", { class: row.ply === ply ? "slot current" : "slot", x: left, width: slot, height: HEIGHT }),
      shape,
      row.verdict === "blunder" && svg("text", { class: "flag", x, y }, row.exact ? "??" : "~??"),
    );
  }

  element.setAttribute("height", HEIGHT);
  element.replaceChildren(
    svg("line", { x1: LEFT, x2: width, y1: MIDDLE, y2: MIDDLE }),
    ...["X wins", "draw", "O wins"].map((text, row) => svg("text", { y: MIDDLE + 4 + (row - 1) * 36 }, text)),
    ...rows.map(mark),
  );
}
