// The theme, and what each click and key does.

function withStorage(action) {
  try {
    return action(localStorage);
  } catch {
    // A sandboxed page has none.
    return null;
  }
}

function restoreTheme() {
  document.documentElement.dataset.theme = withStorage((stored) => stored["attrlint-theme"]) ?? "";
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
  withStorage((storage) => storage.setItem("attrlint-theme", dataset.theme));
}

function onClick(selector, action) {
  document.addEventListener("click", (event) => {
    const element = event.target.closest(selector);
    if (element) action(element, event);
  });
}

function measureBar() {
  document.documentElement.style.setProperty("--bar-height", `${bar.offsetHeight}px`);
}

onClick("a[href^='#']", (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  openPlace(link.hash.slice(1));
});
onClick("#clear[aria-disabled=false]", (button) => {
  setFilters(new URLSearchParams());
  filtersChanged(button);
});
onClick(".more", (button) => {
  const list = listOf(button);
  const next = list.matching[list.shown];
  unfold(list);
  focusQuietly(next);
});
onClick(".scroll th", sortChanged);
onClick("#theme", switchTheme);
one(".filters").addEventListener("input", (event) => filtersChanged(event.target));
search.addEventListener("change", () => (isTyping = false));
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  search.focus();
  search.select();
});
addEventListener("popstate", followAddress);
addEventListener("beforeprint", nameFilterInMargin);
addEventListener("storage", restoreTheme);

new ResizeObserver(measureBar).observe(bar);
restoreTheme();
measureBar();
followAddress();
