// What has happened: a list to read, and the newest aloud for screen readers.

import { h } from "../dom.js";
import { t } from "../i18n.js";
import { kindOf, sentence } from "./sentences.js";

const MOMENTS_SHOWN = 250;

const lines = (moments) =>
  moments.map((moment) => {
    const words = sentence(moment);
    return words && h(`li.${kindOf(moment.event)}`, { key: moment.event.sequence }, words);
  });

export const log = ({ playback }) =>
  h(
    "section.panel.log",
    { "aria-label": t("log.title") },
    h("h2", {}, t("log.title")),
    h("div.scroller", { tabindex: 0 }, h("ol", {}, lines(playback.moments.slice(-MOMENTS_SHOWN)))),
  );

export const announcer = ({ playback }) => h("ul.unseen", { "aria-live": "polite" }, lines(playback.news));
