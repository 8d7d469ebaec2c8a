const collator = new Intl.Collator(undefined, { numeric: true });

function compareCells(a, b, direction) {
  // Empty cells go last whichever way the column is sorted.
  if (!a.textContent || !b.textContent) return !a.textContent - !b.textContent;
  if (a.dataset.value && b.dataset.value) return direction * (a.dataset.value - b.dataset.value || 0);
  return direction * collator.compare(a.textContent, b.textContent);
}

function sortBy(heading) {
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const body = heading.closest("table").tBodies[0];
  const cell = (row) => row.cells[heading.cellIndex];
  body.append(...[...body.rows].sort((a, b) => compareCells(cell(a), cell(b), direction)));
}

for (const heading of document.querySelectorAll("thead th")) {
  heading.addEventListener("click", () => sortBy(heading));
}
