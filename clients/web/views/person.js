// What can be done about another person at the table: muting, blocking, reporting and, for the host, removing them.

import { askFirst, dialogHead, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { say, t } from "../i18n.js";
import { isListed, personIn, setListed } from "../people.js";
import { checkField, form, selectField } from "./fields.js";
import { isOver, isWaiting, named, shownName } from "./player.js";

const REPORT_REASONS = ["ABUSE", "OFFENSIVE_NAME", "CHEATING", "STALLING", "OTHER"].map(
  (reason) => `REPORT_REASON_${reason}`,
);

const isOther = ({ me }, { kind, number }) => kind === "PLAYER_KIND_PERSON" && number !== me?.number;

/** The other person in a seat, or the one who left it to its bot, with the name to show. */
function personAt(session, player) {
  if (isOther(session, player)) return { ...player, name: shownName(session.game, player.number) };
  return player.kind === "PLAYER_KIND_BOT" ? session.departed.get(player.number) : undefined;
}

export function personButton(session, seat) {
  const player = personAt(session, seat);
  if (!player) return null;
  const label = t("person.about", { name: player.name });
  return h("button.quiet.more", { onclick: () => openPerson(session, seat), "aria-label": label, title: label }, "⋯");
}

export function openPerson(session, seat) {
  const player = personAt(session, seat);
  if (!player) return;
  const person = personIn(session.game, player);
  const report = { reason: REPORT_REASONS[0], isSent: false };
  const check = (list) =>
    checkField(list, t(`person.${list}`), isListed(list, person), (on) => setListed(list, person, on));
  openDialog(() => [
    dialogHead(named(player.name)),
    check("muted"),
    player.personId && check("blocked"),
    session.game && session.me && reportForm(session, player, report),
  ]);
}

function reportForm(session, { number, personId }, report) {
  if (report.isSent) return h("p", { role: "status" }, t("report.sent"));
  const holder = session.game.players[number - 1];
  // A report names a seat, so it would be about whoever has come since.
  if (holder?.kind !== "PLAYER_KIND_BOT" && holder?.personId !== personId) return null;
  const send = async () => {
    await session.call("reportPlayer", { player: number, reason: report.reason });
    report.isSent = true;
  };
  const describe = (reason) => t(`report.${reason}`);
  return form(
    "form.one-field.report",
    () => session.act(send),
    selectField("reason", t("report.title"), REPORT_REASONS, describe, report.reason, (why) => (report.reason = why)),
    h("button", { "aria-disabled": session.busy }, t("report.send")),
  );
}

/** A lobby's seat opens again. Elsewhere a bot takes the person's place, or keeps the seat from its newcomer. */
export function removeButton(session, player, bot) {
  const { game, isHost } = session;
  const opens = isWaiting(game) && !game.seatsReserved;
  const isBot = player.kind === "PLAYER_KIND_BOT";
  if (!isHost || isOver(game) || !(isOther(session, player) || player.newcomer || (isBot && opens))) return null;
  const expectedName = (player.newcomer ?? player).name;
  const name = player.newcomer?.name ?? shownName(game, player.number);
  const how = opens || player.newcomer ? "remove" : "replace";
  const remove = () =>
    session.manage("seatBot", { player: player.number, expectedName, ...(opens ? { leaveOpen: true } : { bot }) });
  const ask = () =>
    askFirst(say(`${how}.question`, { name: named(name) }), t(`${how}.button`), remove, t("remove.about"));
  const label = t(`${how}.label`, { name });
  return h("button.quiet.remove", { onclick: isBot && opens ? remove : ask, "aria-label": label, title: label }, "×");
}
