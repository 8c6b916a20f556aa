// The address of each screen. It is all in the fragment, which browsers never send to a server.

export const HOME = "#";
export const SETUP = "#new";

// Chat programs often include trailing punctuation in a link.
const token = (text) => (text ?? "").replace(/[^\w-]/g, "");
export const code = (text) =>
  (text ?? "")
    .normalize("NFKC")
    .replace(/[^0-9a-z]/gi, "")
    .toUpperCase();

/** `inviteCode` is undefined without an invitation, and empty for a listed game, which needs no code. */
export function routeOf(link) {
  const fields = new URLSearchParams(link.slice(link.indexOf("#") + 1));
  return {
    gameId: code(fields.get("game")),
    inviteCode: fields.has("invite") ? code(fields.get("invite")) : undefined,
    seatToken: token(fields.get("seat")),
    hostToken: token(fields.get("host")),
    guestToken: fields.has("guest") ? token(fields.get("guest")) : undefined,
    isSetup: fields.has("new"),
  };
}

export function linkTo(fields) {
  const fragment = String(new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== undefined)));
  return `${location.origin}${location.pathname}${fragment && `#${fragment}`}`;
}

export const gameLink = (gameId, { invite } = {}) => linkTo({ game: gameId, invite });

let shownHash = location.hash;
addEventListener("hashchange", () => (shownHash = location.hash));

/** Changes the address bar and stays on the screen, unless the browser is already on its way to another. */
export function showAddress(link) {
  if (location.href === link || location.hash !== shownHash) return;
  history.replaceState(null, "", link);
  shownHash = location.hash;
}
