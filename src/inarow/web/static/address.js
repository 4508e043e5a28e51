// The address holds the line on show and the settings. Its entry in the history also names the game's tree.

export function readAddress() {
  const fields = new URLSearchParams(location.search);
  return {
    game: fields.get("game"),
    start: fields.get("start"),
    moves: fields.get("moves") ?? "",
    ply: /^\d+$/.test(fields.get("ply")) ? Number(fields.get("ply")) : Infinity,
    settings: { engine: fields.get("engine"), level: fields.get("level"), results: fields.get("results") !== "off" },
    id: history.state?.id,
    studied: history.state?.studied ?? false,
  };
}

/** With `push`, the browser's Back returns to the address as it was. */
export function writeAddress({ game, end, node, studied }, { engine, level, results }, push) {
  const fields = [`game=${game.name}`];
  if (game.start) fields.push(`start=${game.start.replace(" ", "+")}`);
  if (end.ply) fields.push(`moves=${end.position.text}`);
  if (node !== end) fields.push(`ply=${node.ply}`);
  if (engine) fields.push(`engine=${engine}`, `level=${level}`);
  if (!results) fields.push("results=off");
  history[push ? "pushState" : "replaceState"]({ id: game.id, studied: Boolean(studied) }, "", `?${fields.join("&")}`);
}
