// Takes the caret to the place of a problem, and says where the caret is.
"use strict";

const source = document.getElementById("text");

function goTo(hash) {
  const [, line, column] = (hash.match(/^#line-(\d+)-(\d+)$/) ?? []).map(Number);
  if (!line) return;
  const before = source.value.split("\n").slice(0, line - 1);
  const place = before.reduce((length, text) => length + text.length + 1, column - 1);
  source.focus();
  source.setSelectionRange(place, place);
  source.scrollTop = (line - 4) * parseFloat(getComputedStyle(source).lineHeight);
  tellCaret();
}

function tellCaret() {
  const lines = source.value.slice(0, source.selectionStart).split("\n");
  document.getElementById("caret").textContent = `Line ${lines.length}, column ${lines.at(-1).length + 1}`;
}

document.getElementById("found").addEventListener("click", (event) => {
  if (!event.target.hash) return;
  event.preventDefault();
  goTo(event.target.hash);
});
for (const name of ["click", "keyup"]) source.addEventListener(name, tellCaret);
goTo(location.hash);
