"use strict";

// The lists of findings and of rows: filtered, counted, folded and sorted.

const UNFOLDED = Number(document.body.dataset.unfolded);
// Laying out many thousands at once would freeze the page.
const UNFOLDED_AT_ONCE = 1000;

const one = (selector, parent = document) => parent.querySelector(selector);
const all = (selector, parent = document) => [...parent.querySelectorAll(selector)];
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const spell = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${spell(count)} ${noun}${count === 1 ? "" : "s"}`;

const search = one("#search");
const ruleMenu = one("#rule");
const boxes = all("[name=severity]");
const severities = boxes.map((box) => box.value);
const chapters = all("main > section");

// A rule's findings, or a table's rows.
const lists = all(".list").map((element) => ({
  element,
  chapter: element.parentElement,
  // A search for a table's chapter or title keeps all its rows.
  title: `${one("h2", element.parentElement).textContent} ${element.dataset.title}`,
  rule: element.dataset.rule,
  unlisted: Number(element.dataset.unlisted ?? 0),
  unsorted: all(".item", element),
  items: all(".item", element),
  // The name of the column that sorts it, after a `-` if the largest comes first.
  order: "",
  matching: [],
  shown: UNFOLDED,
}));
const groups = lists.filter((list) => list.rule);

function listOf(element) {
  return lists.find((list) => list.element.contains(element));
}

// Filters

function currentFilter() {
  const words = wordsOf(search.value);
  const rule = ruleMenu.value;
  const hidden = boxes.filter((box) => !box.checked).map((box) => box.value);
  return { words, rule, hidden, isSet: Boolean(words.length || rule || hidden.length) };
}

// A line that is pasted from a terminal brings brackets, arrows, and colons after its parts.
function wordsOf(text) {
  return plain(text)
    .split(/[\s[\]]+/)
    .map((word) => word.replace(/^-->$|^=$|(?<!:):$/, ""))
    .filter(Boolean);
}

function plain(text) {
  return text.toLowerCase().replaceAll("`", "");
}

function admits(filter, { rule, severity }) {
  return !rule || ((!filter.rule || filter.rule === rule) && !filter.hidden.includes(severity));
}

const searchTexts = new Map();

function searchText(list, item) {
  if (!searchTexts.has(item)) {
    // A column's name stands only for the rows that have something in that column.
    const filled = [...(item.cells ?? [])].filter((cell) => !/^0?\s*$/.test(cell.textContent));
    const columns = filled.map((cell) => cell.dataset.label);
    const symbol = item.dataset.symbol ?? item.title;
    const parts = [list.rule ?? list.title, ...columns, symbol, item.textContent];
    searchTexts.set(item, plain(parts.join(" ")));
  }
  return searchTexts.get(item);
}

function filterList(filter, list) {
  list.matching = [];
  for (const item of list.items) {
    const isMentioned = filter.words.every((word) => searchText(list, item).includes(word));
    item.hidden = !(isMentioned && admits(filter, item.dataset));
    if (!item.hidden) list.matching.push(item);
    item.classList.toggle("folded", list.matching.length > list.shown);
  }
  list.element.hidden = !list.matching.length;
  const share = one(".share", list.element);
  const noun = list.unlisted ? "listed finding" : "finding";
  const total = counted(list.items.length, list.rule ? noun : "row");
  share.hidden = list.matching.length === list.items.length;
  share.textContent = `${spell(list.matching.length)} of ${total}`;
  const more = one(".more", list.element);
  if (more) {
    const left = list.matching.length - list.shown;
    const part = left > UNFOLDED_AT_ONCE ? `${spell(UNFOLDED_AT_ONCE)} of ` : "";
    more.hidden = left <= 0;
    more.textContent = `Show ${part}${spell(left)} more`;
  }
}

function matchesIn(chapter) {
  return lists.filter((list) => list.chapter === chapter).flatMap((list) => list.matching);
}

// A search leaves out the chapters where it finds nothing, except the one that the reader is in.
function drawChapters(filter, current) {
  for (const chapter of chapters) {
    const count = matchesIn(chapter).length;
    const isKept = !filter.words.length || chapter === current || chapter.id === "findings";
    const line = one(".unmatched", chapter);
    chapter.hidden = !count && !isKept;
    if (line) line.hidden = Boolean(count);
    one(`nav [href="#${chapter.id}"] small`).textContent = filter.words.length ? spell(count) : "";
  }
}

// Counts

// How many findings of each severity match. Notes that are not listed have no text to search.
function tally(filter, group) {
  return severities.map((severity) => {
    const listed = group.matching.filter((item) => item.dataset.severity === severity).length;
    const isWhole = !filter.words.length && admits(filter, { rule: group.rule, severity });
    return listed + (severity === "note" && isWhole ? group.unlisted : 0);
  });
}

function drawChart(tallies) {
  const largest = Math.max(...tallies.map(sum));
  all(".chart > div").forEach((row, index) => {
    const counts = tallies[index];
    row.hidden = !sum(counts);
    all("i", row).forEach((bar, level) => {
      bar.hidden = !counts[level];
      bar.style.width = `${(100 * counts[level]) / largest}%`;
    });
    one(".counts", row).textContent = counts
      .flatMap((count, level) => (count ? [counted(count, severities[level])] : []))
      .join(", ");
  });
}

// The run's own totals stay in sight, so that a filtered page cannot pass for a cleaner run.
function drawTotals(filter, tallies) {
  const share = (count) => (filter.isSet ? `${spell(count)} of ` : "");
  const tiles = all("[data-total]");
  const totals = tiles.map((tile) => Number(tile.dataset.total));
  tiles.forEach((tile, level) => {
    const count = sum(tallies.map((counts) => counts[level]));
    one("dd", tile).textContent = (totals[level] ? share(count) : "") + spell(totals[level]);
  });
  one("#matches").textContent = share(sum(tallies.flat())) + counted(sum(totals), "finding");
}

function nameFilter(filter) {
  const parts = [];
  if (filter.words.length) parts.push(`what mentions “${search.value.trim()}”`);
  if (filter.rule) parts.push(`the rule ${filter.rule}`);
  if (filter.hidden.length) parts.push(`no ${filter.hidden.join("s or ")}s`);
  const text = filter.isSet ? `Filtered to ${parts.join(", and ")}: ${one("#matches").value}.` : "";
  one("#filtered").hidden = !filter.isSet;
  one("#filtered b").textContent = text;
}

// Only before printing, because it makes the browser style the whole page again.
function nameFilterInMargin() {
  const text = CSS.escape(one("#filtered b").textContent);
  document.documentElement.style.setProperty("--filter", `"${text}"`);
}

function draw(currentChapter) {
  const filter = currentFilter();
  for (const list of lists) filterList(filter, list);
  drawChapters(filter, currentChapter);
  const tallies = groups.map((group) => tally(filter, group));
  drawChart(tallies);
  drawTotals(filter, tallies);
  nameFilter(filter);
  // Unlike `disabled`, this lets the button keep the focus.
  one("#clear").setAttribute("aria-disabled", !filter.isSet);
}

// Folding and sorting

function unfold(list) {
  list.shown += UNFOLDED_AT_ONCE;
  filterList(currentFilter(), list);
}

// Numbers start with the largest and text with the first; a second press turns the order round.
function nextOrder(heading) {
  const before = heading.getAttribute("aria-sort");
  const isDescending = before ? before === "ascending" : heading.matches(".number");
  return (isDescending ? "-" : "") + heading.textContent;
}

// An order that names no column restores the report's own.
function sortList(list, order) {
  if (list.rule || order === list.order) return;
  const isDescending = order.startsWith("-");
  const headings = all("th", list.element);
  const heading = headings.find((other) => other.textContent === order.replace(/^-/, ""));
  for (const other of headings) other.removeAttribute("aria-sort");
  list.order = heading ? order : "";
  list.items = [...list.unsorted];
  if (heading) {
    heading.setAttribute("aria-sort", isDescending ? "descending" : "ascending");
    const { compare } = new Intl.Collator("en", { numeric: true });
    const key = (row) => {
      const text = row.cells[heading.cellIndex].textContent;
      return heading.matches(".number") ? text.replaceAll(",", "") : text;
    };
    list.items.sort((a, b) => compare(key(a), key(b)) * (isDescending ? -1 : 1));
  }
  const body = one("tbody", list.element);
  for (const row of list.items) body.append(row);
}
