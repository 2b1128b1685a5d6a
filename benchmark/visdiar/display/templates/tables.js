"use strict";
// Sorting and filtering. Rows move within their section only, so groups never mix.
{
  const rowsOf = (section) => [...section.querySelectorAll("tr:not(.heading)")];

  const sortKey = (cell, isText) => {
    const text = (cell.dataset.value ?? cell.textContent).trim();
    if (isText) return text;
    const number = parseFloat(text.replace("−", "-").replace(/^[[<]/, ""));
    return Number.isNaN(number) ? null : number;
  };

  const sortBy = (table, header) => {
    const first = header.dataset.first ?? "ascending";
    const opposite = first === "ascending" ? "descending" : "ascending";
    const order = header.getAttribute("aria-sort") === first ? opposite : first;
    for (const each of header.parentNode.cells) each.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", order);

    const isText = header.classList.contains("text");
    const sign = order === "ascending" ? 1 : -1;
    const compare = ([a], [b]) => {
      if (a === null || b === null) return (a === null) - (b === null);
      return sign * (isText ? a.localeCompare(b, "en", { numeric: true }) : a - b);
    };
    for (const section of table.tBodies) {
      const keyed = rowsOf(section).map((row) => [sortKey(row.cells[header.cellIndex], isText), row]);
      section.append(...keyed.sort(compare).map(([, row]) => row));
    }
  };

  for (const header of document.querySelectorAll(".sortable thead th:not(.fixed)")) {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    header.append(button);
    button.addEventListener("click", () => sortBy(header.closest("table"), header));
  }

  const filters = document.getElementById("filters");
  const filter = () => {
    const { inputs, online, search } = filters.elements;
    const wanted = (row) =>
      (!inputs.value || row.dataset.group === inputs.value) &&
      (!online.checked || "online" in row.dataset) &&
      row.cells[1].textContent.toLowerCase().includes(search.value.trim().toLowerCase());
    const systems = [...document.querySelectorAll(".board tr[data-group]")];
    for (const row of systems) row.hidden = !wanted(row);
    for (const section of document.querySelectorAll(".board tbody")) {
      section.hidden = rowsOf(section).every((row) => row.hidden);
    }
    const shown = systems.filter((row) => !row.hidden).length;
    filters.elements.count.value = shown < systems.length ? `${shown} of ${systems.length} shown` : "";
  };
  if (filters) {
    filters.hidden = false;
    filters.addEventListener("input", filter);
    filters.addEventListener("submit", (event) => event.preventDefault());
    addEventListener("pageshow", filter);
  }

  addEventListener("beforeprint", () => {
    for (const each of document.querySelectorAll("details")) each.open = true;
  });
}
