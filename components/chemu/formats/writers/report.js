"use strict";

// Search and filters.

const $ = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const plain = (text) =>
  text.normalize("NFKC").toLowerCase().replace(/[\u2010-\u2015\u2212]/g, "-").replace(/\u00ad\s*|(?<=-)\s*\n\s*/g, "");

const sections = all("section").map((element) => ({
  element,
  title: plain($("h2", element).textContent),
  cards: all("article", element).map((card) => ({
    element: card,
    isReaction: card.classList.contains("reaction"),
    passed: all(".passed", card).map((check) => check.dataset.check),
    hasFailed: $(".failed", card) !== null,
  })),
}));
const reactions = sections.flatMap((section) => section.cards).filter((card) => card.isReaction);

const SHOW = {
  all: () => true,
  reactions: (card) => card.isReaction,
  confirmed: (card) => card.passed.length > 0 && !card.hasFailed,
  failed: (card) => card.hasFailed,
  unchecked: (card) => card.isReaction && card.passed.length === 0 && !card.hasFailed,
  passages: (card) => !card.isReaction,
};

function filter() {
  const words = plain($("#search").value).split(/\s+/).filter(Boolean);
  const required = all(".required :checked").map((box) => box.value);
  const show = $("#show").value;
  for (const { element, title, cards } of sections) {
    const wanted = words.filter((word) => !title.includes(word));
    for (const card of cards) {
      card.element.hidden = !(
        SHOW[show](card) &&
        required.every((check) => card.passed.includes(check)) &&
        wanted.every((word) => (card.text ??= plain(card.element.textContent)).includes(word))
      );
    }
    const isFiltered = wanted.length > 0 || required.length > 0 || show !== "all";
    element.hidden = isFiltered && cards.every((card) => card.element.hidden);
  }
  const shown = reactions.filter((card) => !card.element.hidden).length;
  $("#count").value = `${shown} of ${reactions.length} reaction${reactions.length === 1 ? "" : "s"}`;
}

$("#filters").addEventListener("input", filter);
filter();

// Events as arcs. An arc runs above the text from its trigger to an argument, and wraps as the lines do.

const LANE_HEIGHTS = [8, 12, 16];
const MARGIN = 10;

function svg(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

function drawArcs(text) {
  $(".arcs", text)?.remove();
  const box = text.getBoundingClientRect();
  const lineHeight = parseFloat(getComputedStyle(text).lineHeight);
  const marks = new Map(all("mark", text).map((mark) => [mark.dataset.n, mark]));
  // A mark that wraps is reached at its widest part.
  const place = (mark) => {
    const part = [...mark.getClientRects()].reduce((a, b) => (b.width > a.width ? b : a), new DOMRect());
    const [x, y] = [part.left + part.width / 2 - box.left, part.top - box.top];
    const line = Math.floor(y / lineHeight);
    return { mark, x, y, line, along: line * box.width + x };
  };
  const arc = (from, to, height) => {
    const [a, b] = from.along < to.along ? [from, to] : [to, from];
    const radius = a.line === b.line ? Math.min(height, (b.x - a.x) / 2) : height;
    let path = `M${a.x} ${a.y}q0 ${-height} ${radius} ${-height}`;
    for (let line = a.line + 1; line <= b.line; line++) {
      path += `H${box.width - MARGIN}M${MARGIN} ${a.y + (line - a.line) * lineHeight - height}`;
    }
    return `${path}H${b.x - radius}Q${b.x} ${b.y - height} ${b.x} ${b.y}M${to.x - 2.5} ${to.y - 3.5}l2.5 3.5l2.5 -3.5`;
  };
  const events = all("[data-arguments]", text).map((trigger) => {
    const found = trigger.dataset.arguments.split(" ").map((number) => marks.get(number));
    const places = [trigger, ...found.filter(Boolean)].map(place);
    const along = places.map((each) => each.along);
    return { places, first: Math.min(...along), last: Math.max(...along) };
  });
  const picture = svg("svg", { class: "arcs", "aria-hidden": "true" });
  const laneEnds = LANE_HEIGHTS.map(() => -1);
  for (const { places, first, last } of events.sort((a, b) => a.first - b.first)) {
    const [trigger, ...targets] = places;
    const lane = Math.max(0, laneEnds.findIndex((end) => end < first));
    laneEnds[lane] = Math.max(laneEnds[lane], last);
    const arcs = targets.map((target) => arc(trigger, target, LANE_HEIGHTS[lane]));
    const path = svg("path", { d: arcs.join(""), "data-label": trigger.mark.dataset.label });
    path.marks = places.map((each) => each.mark);
    picture.append(path);
  }
  text.append(picture);
}

// Only cards near the screen are measured: as they come, and when their size changes.
const resized = new ResizeObserver((entries) => entries.forEach((entry) => drawArcs(entry.target)));
const near = new IntersectionObserver(
  (entries) => entries.forEach((entry) => resized[entry.isIntersecting ? "observe" : "unobserve"]($(".text", entry.target))),
  { rootMargin: "300px" },
);
all("article").forEach((card) => near.observe(card));
addEventListener("beforeprint", () => all("article:not([hidden]) .text").forEach(drawArcs));

$("main").addEventListener("mouseover", ({ target }) => {
  const text = target.closest(".text");
  for (const path of text ? all(".arcs path", text) : []) path.classList.toggle("pointed", path.marks.includes(target));
});
