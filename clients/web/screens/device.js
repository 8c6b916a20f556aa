// Following a link that makes this browser the same guest as another device.

import { call, guestToken } from "../client.js";
import { h } from "../dom.js";
import { say, t } from "../i18n.js";
import { attempt } from "../notice.js";
import { HOME, linkTo, showAddress } from "../route.js";
import { remember } from "../saved.js";
import { deadEnd } from "../views/dead-end.js";
import { isOver, named } from "../views/player.js";

/** It asks first, since whoever made the link would see this player's cards from then on. */
export function deviceScreen({ guestToken: token }, signal) {
  let theirs, ours, refusal;
  // The token must not stay in the tab's history, nor be passed on with the address.
  showAddress(linkTo({}));
  const gamesOf = async (guest) => (await call("listMyGames", { pageSize: 30 }, { token: guest, signal })).games;
  const ask = async () => {
    const own = guestToken() && guestToken() !== token ? gamesOf(guestToken()).catch(() => []) : [];
    [theirs, ours] = await Promise.all([gamesOf(token), own]);
  };
  if (!token.startsWith("guest_")) refusal = { reason: "BAD_LINK" };
  else attempt(ask, (error) => (refusal = error.reason === "BAD_CREDENTIAL" ? { reason: "BAD_LINK" } : error));

  return () => {
    if (refusal) return { content: deadEnd(refusal) };
    if (!theirs) return {};
    const name = theirs.map(({ players, you }) => players[you?.player - 1]?.name).find(Boolean);
    const count = ours.filter((game) => !isOver(game)).length;
    const accept = () => {
      remember("guest", token);
      if (name) remember("name", name);
      location.replace(HOME);
    };
    const content = h(
      "main.sheet.narrow",
      {},
      h("h2", {}, name ? say("device.become", { name: named(name) }) : t("device.becomeUnnamed")),
      h("p", {}, t("device.become.about")),
      count > 0 && h("p.warning", {}, t("device.loses", { count })),
      h("button.primary", { onclick: accept }, t("device.playHere")),
      h("a.button", { href: HOME }, t("common.cancel")),
    );
    return { content };
  };
}
