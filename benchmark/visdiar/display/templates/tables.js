"use strict";
// Sorting and filtering. Rows move within their section only, so groups never mix. The browser's
// history keeps both, so that Back returns to the table as it was left.
{
  const rowsOf = (section) => [...section.querySelectorAll("tr:not(.heading)")];
  const remember = (changes) => history.replaceState({ ...history.state, ...changes }, "");

  const sortKey = (cell, isText) => {
    const text = (cell.dataset.value ?? cell.textContent).trim();
    if (isText) return text;
    const number = parseFloat(text.replace("−", "-").replace(/^[[<]/, ""));
    return Number.isNaN(number) ? null : number;
  };

  document.querySelectorAll(".sortable").forEach((table, number) => {
    const headers = [...table.tHead.rows[0].cells], first = [...table.tBodies].map(rowsOf);

    const sortBy = (column, order) => {
      for (const each of headers) each.removeAttribute("aria-sort");
      headers[column].setAttribute("aria-sort", order);
      const isText = headers[column].matches(".text"), isRank = headers[column].matches(".rank");
      const sign = order === "ascending" ? 1 : -1;
      const compare = ([a], [b]) => {
        if (a === null || b === null) return (a === null) - (b === null);
        return sign * (isText ? a.localeCompare(b, "en", { numeric: true }) : a - b);
      };
      first.forEach((rows, i) => {
        const keyed = rows.map((row, place) => [isRank ? place : sortKey(row.cells[column], isText), row]);
        table.tBodies[i].append(...keyed.sort(compare).map(([, row]) => row));
      });
    };

    for (const header of headers.filter((each) => !each.matches(".fixed"))) {
      const button = document.createElement("button");
      button.append(...header.childNodes);
      header.append(button);
      button.addEventListener("click", () => {
        const usual = header.dataset.first ?? "ascending";
        const again = header.getAttribute("aria-sort") === usual && !header.matches(".rank");
        const choice = [header.cellIndex, again ? { ascending: "descending", descending: "ascending" }[usual] : usual];
        sortBy(...choice);
        remember({ [`table${number}`]: choice });
      });
    }
    const remembered = history.state?.[`table${number}`];
    if (headers[remembered?.[0]]) sortBy(...remembered);
  });

  const filters = document.getElementById("filters");
  if (filters) {
    const { inputs, online, search, count } = filters.elements;
    const sections = [...document.querySelector(".board").tBodies], rows = sections.flatMap(rowsOf);
    const filter = () => {
      for (const row of rows) {
        const { group, name } = row.dataset;
        const fits = (!inputs.value || group === inputs.value) && (!online.checked || "online" in row.dataset);
        // Chance and quoted rows belong to no group, and stay for comparison.
        row.hidden = !((fits || !group) && name.toLowerCase().includes(search.value.trim().toLowerCase()));
      }
      for (const section of sections) section.hidden = rowsOf(section).every((row) => row.hidden);
      const shown = rows.filter((row) => !row.hidden).length;
      count.value = shown < rows.length ? `${shown} of ${rows.length} rows` : "";
    };
    const restore = () => {
      [inputs.value, online.checked, search.value] = history.state?.filters ?? ["", false, ""];
      filter();
    };
    filters.hidden = false;
    filters.addEventListener("input", () => {
      filter();
      remember({ filters: [inputs.value, online.checked, search.value] });
    });
    filters.addEventListener("submit", (event) => event.preventDefault());
    addEventListener("pageshow", restore);
  }

  addEventListener("beforeprint", () => {
    for (const each of document.querySelectorAll("details")) each.open = true;
  });
}
