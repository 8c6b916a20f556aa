// The address of each screen. It is all in the fragment, which browsers never send to a server.

export const HOME = "#";

export function currentRoute() {
  const fields = new URLSearchParams(location.hash.slice(1));
  // Chat programs often include trailing punctuation in a link.
  const code = (name) => (fields.get(name) ?? "").replace(/[^0-9a-z]/gi, "");
  return { gameId: code("game"), inviteCode: code("invite") };
}

export function gameLink(gameId, inviteCode) {
  const fields = new URLSearchParams({ game: gameId, ...(inviteCode && { invite: inviteCode }) });
  return `${location.origin}${location.pathname}#${fields}`;
}
