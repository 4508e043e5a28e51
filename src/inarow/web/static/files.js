// Files of game records, which the server reads.

import { call } from "./api.js";
import { addGame, saveGame } from "./games.js";

/** Whether pasted text is SGF, Piskvork's format or JSON, rather than moves. */
export const isRecord = (text) => /^(\(\s*;|piskvork|\[?\s*\{)/i.test(text);

/**
 * Adds the file's games to the list. It returns them, the `notes` on them, and the `errors` of those that cannot be
 * read. A plain list is first tried as the `game` on the board, and any other file only if it fails without that.
 */
export async function readRecords(file, game, mostBytes) {
  if (file.size > mostBytes) {
    throw new Error(`${file.name} is too large: the page opens files of up to ${mostBytes / 1e6} MB.`);
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  const data = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const isList = /\.(txt|csv|tsv)$/i.test(file.name) && !isRecord((await file.text()).trim());
  const [first, second] = isList ? [{ data, game }, { data }] : [{ data }, { data, game }];
  const { records, errors, notes } = await call("records", first).catch((error) =>
    call("records", second).catch(() => {
      throw new Error(`${file.name}: ${error.message}`);
    }),
  );
  const added = records.map(({ game, moves, players }) => {
    const title = players.some(Boolean) ? players.map((player) => player || "?").join(" v ") : file.name;
    return addGame(game, title, [moves]);
  });
  added.forEach(saveGame);
  return { added, errors, notes };
}
