"use strict";
const unfolded = Number(document.body.dataset.unfolded);
const search = document.getElementById("search");
const boxes = [...document.getElementsByName("severity")];
const lists = [...document.querySelectorAll(".list")].map((element) => ({
  element,
  more: element.querySelector(".more"),
  items: [...element.querySelectorAll(".item")].map((node) => ({ node, text: null })),
  isOpen: false,
}));

function matches(item, words, severities) {
  const { severity, keys } = item.node.dataset;
  if (severity && !severities.includes(severity)) return false;
  if (words.length) item.text ??= `${item.node.textContent} ${keys ?? ""}`.toLowerCase();
  return words.every((word) => item.text.includes(word));
}

function filter(list, words, severities) {
  let count = 0;
  for (const item of list.items) {
    const isMatch = matches(item, words, severities);
    count += isMatch;
    item.node.hidden = !isMatch;
    item.node.classList.toggle("folded", !list.isOpen && count > unfolded);
  }
  list.element.hidden = count === 0;
  list.more.hidden = list.isOpen || count <= unfolded;
  list.more.textContent = `Show all ${count.toLocaleString("en")}`;
  return count;
}

function update() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const severities = boxes.filter((box) => box.checked).map((box) => box.value);
  const count = lists.reduce((sum, list) => sum + filter(list, words, severities), 0);
  const total = lists.reduce((sum, list) => sum + list.items.length, 0);
  document.getElementById("matches").textContent =
    count < total ? `Filtered: ${count.toLocaleString("en")} of ${total.toLocaleString("en")} entries` : "";
}

for (const input of [search, ...boxes]) input.addEventListener("input", update);
for (const list of lists) {
  list.more.addEventListener("click", () => {
    list.isOpen = true;
    update();
  });
}
document.getElementById("theme").addEventListener("click", () => {
  const root = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? preferred) === "dark" ? "light" : "dark";
});
// A browser restores the controls when it returns to the page.
addEventListener("pageshow", update);
