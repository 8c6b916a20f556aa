// Opens the screen that the address names, inside the frame that all screens share.

import { closeDialog, dialog, isDialogOpen } from "./dialog.js";
import { h, mount, redraw } from "./dom.js";
import { language, textsLoaded } from "./i18n.js";
import { dismissNotice, notices } from "./notice.js";
import { giveUpSearch } from "./quick-match.js";
import { routeOf } from "./route.js";
import { whenChanged } from "./saved.js";
import { homeScreen } from "./screens/home.js";
import { deadEnd } from "./views/dead-end.js";
import { header } from "./views/header.js";

let visit;
let route = {};
let screen;

/** Only the first screen's modules come with the page. */
async function screenFor({ gameId, guestToken, isSetup }) {
  if (guestToken !== undefined) return (await import("./screens/device.js")).deviceScreen;
  if (gameId) return (await import("./screens/game.js")).gameScreen;
  return isSetup ? (await import("./screens/setup.js")).setupScreen : homeScreen;
}

const notLoaded = () => () => ({ content: deadEnd({ reason: "UNAVAILABLE" }, { onRetry: () => location.reload() }) });

async function navigate() {
  visit?.abort();
  const { signal } = (visit = new AbortController());
  const before = route;
  route = routeOf(location.hash);
  if (before.gameId && before.gameId !== route.gameId) giveUpSearch(before.gameId);
  closeDialog();
  screen = () => ({});
  dismissNotice();
  const open = await screenFor(route).catch(() => notLoaded);
  if (signal.aborted) return;
  screen = open(route, signal);
  scrollTo(0, 0);
  redraw();
}

function page() {
  const { title, content, reminder, ...bar } = screen();
  document.documentElement.lang = language;
  document.title = title ? `${title} · President` : "President";
  // A modal dialog covers all else, so the notices move into it.
  const told = notices(isDialogOpen() && reminder && reminder());
  const main = content ?? h("main.loading", { "aria-busy": true });
  return [header(bar, !content), !isDialogOpen() && told, main, dialog(told, Boolean(reminder))];
}

addEventListener("hashchange", navigate);
whenChanged("guest", ({ oldValue }) => oldValue && navigate());
navigate();
await textsLoaded;
mount(document.getElementById("app"), page);
