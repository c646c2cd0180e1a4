// Adds a filter and sorting to the tables of all results. Without it, the page shows every row in the order of the run.
const controls = document.getElementById("controls");
const tables = [...document.querySelectorAll(".filtered table")].map(describe);

// describe notes what sorting and filtering need, before either changes the table.
function describe(table) {
  const section = table.closest("section");
  const groups = [...table.tBodies].map(body => ({ body, label: body.querySelector(".label") }));
  const rows = groups.flatMap(({ body, label }) => [...body.rows].filter(element => element !== label).map(element => {
    const workload = label?.textContent ?? "";
    const words = [section.querySelector("h3").textContent, workload, element.cells[0].textContent].join(" ").toLowerCase();

    // A sorted row stands apart from its label, so it carries a copy.
    const copy = Object.assign(document.createElement("small"), { textContent: workload, hidden: true });
    element.cells[0].append(copy);
    return { element, body, words, copy };
  }));
  return { table, section, groups, rows, sorted: table.createTBody() };
}

// filter keeps the rows that have every word typed. A word such as m=1000 must end where the row's does.
function filter() {
  const wanted = controls.querySelector("input").value.toLowerCase().split(/\s+/).map(word => /=\d+$/.test(word) ? word + " " : word);
  for (const { section, groups, rows } of tables) {
    for (const { element, words } of rows) element.hidden = !wanted.every(word => (words + " ").includes(word));
    for (const { body } of groups) body.hidden = !body.querySelector("tr:not(.label, [hidden])");
    section.hidden = rows.every(row => row.element.hidden);
  }
  const all = tables.flatMap(t => t.rows);
  controls.querySelector("output").value = all.filter(row => !row.element.hidden).length + " of " + all.length + " rows";
}

// sortKey returns a cell's number or else its text, and null if the row has nothing in the column.
function sortKey(row, column) {
  const cell = row.element.cells[column];
  if (!cell?.textContent || cell.classList.contains("skipped")) return null;
  return cell.dataset.order ? Number(cell.dataset.order) : cell.textContent;
}

// sort goes from ascending to descending, and then back to the order of the run. Empty cells come last.
function sort({ table, rows, sorted }, header) {
  const order = { ascending: "descending", descending: null, none: "ascending" }[header.ariaSort ?? "none"];
  for (const other of table.tHead.rows[0].cells) other.ariaSort = other === header ? order : null;
  const sign = order === "descending" ? -1 : 1;
  const compare = (first, second) => {
    const a = sortKey(first, header.cellIndex), b = sortKey(second, header.cellIndex);
    if (a === null || b === null) return (a === null) - (b === null);
    return sign * (typeof a === "number" && typeof b === "number" ? a - b : String(a).localeCompare(b, "en", { numeric: true }));
  };
  for (const row of order ? [...rows].sort(compare) : rows) {
    (order ? sorted : row.body).append(row.element);
    row.copy.hidden = !order;
  }
  filter();
}

for (const described of tables) {
  for (const header of described.table.tHead.rows[0].cells) {
    const button = Object.assign(document.createElement("button"), { textContent: header.textContent });
    button.addEventListener("click", () => sort(described, header));
    header.replaceChildren(button);
  }
}
if (controls) {
  controls.hidden = false;
  controls.addEventListener("input", filter);
  filter();
}
