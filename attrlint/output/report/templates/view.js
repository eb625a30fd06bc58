// The reader's view, which is a place, the filters and the tables' orders, and its address:
// `#PLACE?q=TEXT&rule=RULE&hide=SEVERITY&sort.TABLE=COLUMN`. All of it is in the fragment, because
// the query of a link to a CI artifact is often signed.

const bar = one("#bar");
// Whether the newest entry of the history was made by typing, which further keys then replace.
let isTyping = false;

function sortKey(list) {
  return `sort.${list.element.id.replace(/-table$/, "")}`;
}

function addressOf(place) {
  const { rule, hidden } = currentFilter();
  const pairs = [
    ["q", search.value],
    ["rule", rule],
    ...hidden.map((severity) => ["hide", severity]),
    ...lists.map((list) => [sortKey(list), list.order]),
  ];
  const query = String(new URLSearchParams(pairs.filter(([, value]) => value)));
  return `#${place}${query && "?"}${query}`;
}

function readAddress() {
  const [, place, query] = location.hash.match(/^#?([^?]*)\??(.*)/);
  return { place, target: document.getElementById(place), values: new URLSearchParams(query) };
}

function setFilters(values) {
  const rule = values.get("rule") ?? "";
  // A link can name a rule that has no finding in this run.
  if (![...ruleMenu.options].some((option) => option.value === rule)) ruleMenu.add(new Option(rule));
  ruleMenu.value = rule;
  search.value = values.get("q") ?? "";
  for (const box of boxes) box.checked = !values.getAll("hide").includes(box.value);
}

function followAddress() {
  const { place, target, values } = readAddress();
  isTyping = false;
  setFilters(values);
  for (const list of lists) sortList(list, values.get(sortKey(list)) ?? "");
  draw(target?.closest("section"));
  if (target?.closest("main [hidden]")) {
    setFilters(new URLSearchParams());
    draw();
    history.replaceState(null, "", addressOf(place));
  }
  mark(target);
  explainAbsence(target ? "" : place);
  if (place) reveal(target ?? one("#gone"));
  else if (currentFilter().isSet) showMatches(chapterToShow());
}

function openPlace(place) {
  if (addressOf(place) !== location.hash) history.pushState(null, "", addressOf(place));
  followAddress();
}

// The page cannot know why a finding is absent, so it never says that one was fixed.
function explainAbsence(place) {
  one("#gone").hidden = !place;
  one("#gone-subject").textContent = place.startsWith("finding-") ? "finding" : "part";
  one("#gone-cut").hidden = !/^finding-.{0,11}$/.test(place);
}

function mark(target) {
  one(".marked")?.classList.remove("marked");
  one("#is-waived")?.remove();
  if (!target?.matches(".item")) return;
  target.classList.add("marked");
  if (target.closest("#waived")) target.after(one("#waived-notice").content.cloneNode(true));
}

// Scrolling

function reveal(element) {
  if (element.matches(".folded")) unfold(listOf(element));
  if (element.matches("section") && currentFilter().isSet) showMatches(element);
  else element.scrollIntoView();
  focusQuietly(element);
}

function focusQuietly(element) {
  element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

function isBarSticky() {
  return getComputedStyle(bar).position === "sticky";
}

function startsInSight(element) {
  const { top, height } = element.getBoundingClientRect();
  return top >= bar.getBoundingClientRect().bottom && top + Math.min(height, 120) <= innerHeight;
}

function showMatches(chapter) {
  const [first] = matchesIn(chapter);
  chapter.scrollIntoView();
  if (first && !startsInSight(first)) listOf(first).element.scrollIntoView();
}

// The one that the address names, unless the reader has scrolled to another.
function chapterInSight() {
  const edge = Math.max(bar.getBoundingClientRect().bottom, 0);
  const inSight = chapters.filter((chapter) => {
    const { top, bottom } = chapter.getBoundingClientRect();
    return bottom > edge + 40 && top < innerHeight;
  });
  const named = readAddress().target?.closest("section");
  return inSight.includes(named) ? named : inSight[0];
}

// The present chapter if the filters leave something in it, or else the first where they do.
function chapterToShow(present, wantsFindings = !currentFilter().words.length) {
  const isWanted = (item) => !wantsFindings || item.dataset.rule;
  const found = [present, ...chapters].find((chapter) => matchesIn(chapter).some(isWanted));
  return found ?? (wantsFindings || !present ? chapters[0] : present);
}

// Changes

// `control` is what the reader used.
function filtersChanged(control) {
  const present = chapterInSight();
  // The browser notes the scroll position for Back now, so this comes before the page changes.
  if (!(isTyping && control === search)) history.pushState(null, "", location.href);
  isTyping = control === search;
  mark(null);
  explainAbsence("");
  draw(present);
  const chapter = chapterToShow(present, control.matches("#rule, [name=severity]"));
  drawChapters(currentFilter(), chapter);
  history.replaceState(null, "", addressOf(chapter.id));
  const [first] = matchesIn(chapter);
  // On a phone the controls would scroll away from under the reader's finger.
  if (!isBarSticky()) bar.scrollIntoView();
  else if (!startsInSight(first ?? chapter)) showMatches(chapter);
}

function sortChanged(heading) {
  const list = listOf(heading);
  mark(null);
  explainAbsence("");
  sortList(list, nextOrder(heading));
  filterList(currentFilter(), list);
  isTyping = false;
  history.pushState(null, "", addressOf(list.element.id));
}
