"use strict";

const all = (selector) => [...document.querySelectorAll(selector)];
const rows = all(".overview tbody tr");

function filter() {
  const words = document.getElementById("search").value.toLowerCase().split(/\s+/);
  const failuresOnly = document.getElementById("failures").checked;
  const verdicts = all("[name=verdict]:checked").map((box) => box.value);
  for (const row of rows) {
    const text = [...row.cells].map((cell) => cell.textContent).join(" ") + " " + row.dataset.tags;
    row.hidden = !(
      verdicts.includes(row.dataset.verdict) &&
      (!failuresOnly || row.dataset.status !== "0") &&
      words.every((word) => text.toLowerCase().includes(word))
    );
    document.querySelector(row.querySelector("a").hash).hidden = row.hidden;
  }
}

function numberIn(text) {
  const value = Number(text.replace(/[,%]/g, ""));
  return text === "" ? -1 : Number.isNaN(value) ? Number.MAX_VALUE : value;
}

function sortBy(header) {
  const numeric = header.classList.contains("number");
  const descending = header.ariaSort ? header.ariaSort === "ascending" : numeric;
  const text = (row) => row.cells[header.cellIndex].textContent;
  const order = numeric
    ? (a, b) => numberIn(text(a)) - numberIn(text(b))
    : (a, b) => text(a).localeCompare(text(b), "en", { numeric: true });
  rows.sort((a, b) => (descending ? order(b, a) : order(a, b)));
  document.querySelector(".overview tbody").append(...rows);
  for (const other of all(".overview th")) other.removeAttribute("aria-sort");
  header.ariaSort = descending ? "descending" : "ascending";
}

function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (target) target.open = true;
}

for (const header of all(".overview th")) {
  const button = document.createElement("button");
  button.append(...header.childNodes);
  header.append(button);
  header.addEventListener("click", () => sortBy(header));
}
for (const input of all(".filters input")) input.addEventListener("input", filter);
for (const link of all(".overview a")) link.addEventListener("click", () => reveal(link.hash));
reveal(location.hash);

let closedOnScreen = [];
addEventListener("beforeprint", () => {
  closedOnScreen = all("details:not([open])");
  for (const details of closedOnScreen) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of closedOnScreen) details.open = false;
});
