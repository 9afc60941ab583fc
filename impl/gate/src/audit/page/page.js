"use strict";
const form = document.getElementById("filters");
const theorems = [...document.querySelectorAll(".theorem")].map((element) => ({
  element,
  text: element.textContent.toLowerCase(),
}));

function filter() {
  const words = form.search.value.toLowerCase().split(/\s+/);
  const chosen = ["model", "domain", "kind"].filter((key) => form[key].value);
  for (const { element, text } of theorems) {
    element.hidden = !(
      words.every((word) => text.includes(word)) &&
      chosen.every((key) => element.dataset[key] === form[key].value)
    );
  }
  const shown = theorems.filter(({ element }) => !element.hidden).length;
  document.getElementById("shown").textContent = `${shown} of ${theorems.length} theorems shown`;
}

// A link to a theorem must reach it, whatever the filters are.
function reveal() {
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (target?.hidden) {
    form.reset();
    filter();
    target.scrollIntoView();
  }
  if (target?.matches("article, tr")) target.querySelector("details").open = true;
}

// Paper cannot be unfolded.
let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll(".theorem details, #definitions details")].filter((d) => !d.open);
  folded.forEach((details) => (details.open = true));
});
addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)));

addEventListener("hashchange", reveal);
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
form.hidden = false;
filter();
reveal();
