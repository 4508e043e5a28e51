// The review: the tree of moves, the verdict on one of them, and the graph of the line on show.

import { byId, classes, html, redraw } from "./dom.js";
import { drawGraph } from "./graph.js";
import { moveLabel } from "./panels.js";
import { mark, verdict } from "./words.js";

const MOST_BETTER = 4;

let scrolledTo = null;

export function drawReview({ game, end, node, studied }, results) {
  const current = studied ?? node;
  const path = end.path;

  function button(each) {
    const attributes = { "data-node": each.id, "data-key": each.id, "data-ply": each.ply, title: `Ply ${each.ply}` };
    return html(
      "button",
      { ...attributes, class: classes({ aside: path[each.ply] !== each }), "aria-current": each === current },
      ...moveLabel(node.position, each.move, each.ply),
      html("b", { class: "mark" }, results && each.row && mark(each.row)),
    );
  }

  /** A line from its first move. Its side lines follow the moves that they replace, or the end of the game. */
  function line(first) {
    const parts = [];
    for (let each = first; each; each = each.next) {
      parts.push(button(each));
      if (each === each.parent.next) parts.push(...sideLines(each.parent));
      if (each.isEnd) parts.push(...sideLines(each));
    }
    return parts;
  }

  const sideLines = ({ children, next }) =>
    children.filter((each) => each !== next).map((each) => html("div", { class: "moves side-line" }, ...line(each)));

  const list = byId("history");
  redraw(list, line(game.root.next));
  if (scrolledTo !== current) scrollWithin(list, list.querySelector("[aria-current=true]"));
  scrolledTo = current;
  drawGraph(byId("graph"), results ? path.slice(1) : [], current);
  const comment = current.comment && html("i", { class: "comment" }, current.comment);
  redraw(byId("verdict"), [...(results && current.row ? verdictWithButtons(current) : []), comment]);
}

function verdictWithButtons({ id, row }) {
  const better = row.verdict === "best" ? [] : row.best.slice(0, MOST_BETTER);
  const buttons = better.map((move, index) =>
    html("button", { "data-node": id, "data-instead": move, "data-key": `${id} ${move}` }, row.best_names[index]),
  );
  const lead = buttons.length > 0 && (row.before === null ? " Try" : " Best was");
  return [verdict(row), lead, ...buttons.flatMap((button) => [" ", button])];
}

/** Unlike scrollIntoView, this leaves the page itself where it is. */
function scrollWithin(list, item) {
  if (!item) return void (list.scrollTop = 0);
  const [outer, inner] = [list.getBoundingClientRect(), item.getBoundingClientRect()];
  list.scrollTop += Math.min(0, inner.top - outer.top) + Math.max(0, inner.bottom - outer.bottom);
}
