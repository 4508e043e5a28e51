// Files of game records, which the server reads.

import { call } from "./api.js";
import { addGame, saveGame } from "./games.js";

/** Whether pasted text is SGF, Piskvork's format or JSON, rather than moves. */
export const isRecord = (text) => /^(\(\s*;|piskvork|\[?\s*\{)/i.test(text);

/**
 * Adds the file's games to the list. It returns them, and the `errors` of those that cannot be read. Not every
 * file states its rule, so one that fails is tried under the rule of the `game` on the board.
 */
export async function readRecords(file, game, mostBytes) {
  if (file.size > mostBytes) {
    throw new Error(`${file.name} is too large: the page opens files of up to ${mostBytes / 1e6} MB.`);
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  const data = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const { records, errors } = await call("records", { data }).catch((error) =>
    call("records", { data, game }).catch(() => {
      throw new Error(`${file.name}: ${error.message}`);
    }),
  );
  const added = records.map(({ game, moves, players }) => {
    const title = players.some(Boolean) ? players.map((player) => player || "?").join(" v ") : file.name;
    return addGame(game, title, [moves]);
  });
  added.forEach(saveGame);
  return { added, errors };
}
