// Opens the screen that the address names, inside the frame that all screens share.

import { closeDialog, dialog } from "./dialog.js";
import { h, mount, redraw } from "./dom.js";
import { language } from "./i18n.js";
import { dismissNotice, notices } from "./notice.js";
import { routeOf } from "./route.js";
import { gameScreen } from "./screens/game.js";
import { homeScreen } from "./screens/home.js";
import { header } from "./views/header.js";

let visit;
let screen;

function navigate() {
  visit?.abort();
  visit = new AbortController();
  dismissNotice();
  closeDialog();
  const route = routeOf(location.hash);
  screen = route.gameId ? gameScreen(route, visit.signal) : homeScreen(visit.signal);
  scrollTo(0, 0);
  redraw();
}

function page() {
  const { title, content, ...bar } = screen();
  document.documentElement.lang = language;
  document.title = title ? `${title} · President` : "President";
  return [header(bar), notices(), content ?? h("main.loading", { "aria-busy": true }), dialog()];
}

addEventListener("hashchange", navigate);
mount(document.getElementById("app"), page);
navigate();
