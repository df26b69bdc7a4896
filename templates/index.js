"use strict";
const { cases, students, messages, details, letters } = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const collator = new Intl.Collator(undefined, { numeric: true });

// Text goes in as text. Only `markup` takes HTML, which the judge has escaped.
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}
const markup = (html) => Object.assign(make("div", ""), { innerHTML: html });
const badge = (verdict) => make("span", `badge ${verdict}`, verdict);
function button(className, onclick, ...children) {
  return Object.assign(make("button", className, ...children), { onclick });
}

function show(...parts) {
  byId("content").replaceChildren(...parts);
  if (!byId("details").open) byId("details").showModal();
  byId("details").scrollTop = 0;
}

function showCase(student, index) {
  const [verdict, time, memory, message, detail] = student.cells[index];
  show(
    make("h2", "", button("link", () => showStudent(student), student.name), ` on ${cases[index].name} `, badge(verdict)),
    make("p", "quiet", `${time} ms · ${(memory / 1024).toFixed(1)} MiB`),
    make("p", "", messages[message]),
    markup((details[detail] ?? "") + cases[index].html));
}

function showStudent(student) {
  const facts = [student.id, student.section, student.language, student.late && "late", student.score ?? "no mark"];
  const failures = student.cells.flatMap((cell, index) => !cell || cell[0] === "AC" ? [] : make("p", "",
    badge(cell[0]), " ", button("link", () => showCase(student, index), cases[index].name), ` ${messages[cell[3]]}`));
  const source = ({ name, text }) => [make("h4", "", name), make("pre", "source", ...text.split("\n").map((line) => make("div", "", line)))];
  show(
    make("h2", "", `${student.name} `, badge(student.verdict)),
    make("p", "quiet", facts.filter((fact) => fact || fact === 0).join(" · ")),
    ...student.notes.map((note) => make("p", "note", note)),
    student.message && make("pre", "", student.message),
    make("div", "failures", ...failures),
    ...student.sources.flatMap(source));
}

// A row gets its squares when it first comes into view, which keeps a large class quick.
const owners = new Map();
const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (!isIntersecting) continue;
    watcher.unobserve(target);
    const student = owners.get(target);
    student.cells.forEach((cell, index) => {
      if (!cell) return target.append(make("span", "cell"));
      const square = button(`cell ${cell[0]}`, () => showCase(student, index), cell[0] === "AC" ? "" : letters[cell[0]]);
      square.title = `${cases[index].name}: ${cell[0]}`;
      target.append(square);
    });
  }
}, { root: byId("map"), rootMargin: "400px" });

for (const student of students) {
  const name = button("name link", () => showStudent(student), student.name, student.late ? make("small", "", " late") : "");
  student.row = make("div", "row", name, make("span", "verdict", badge(student.verdict)), make("span", "score", student.score ?? "–"));
  owners.set(student.row, student);
  watcher.observe(student.row);
}

let sortedBy = null;
function heading(className, title, key) {
  const element = button(className, () => {
    const direction = sortedBy === element && element.ariaSort === "ascending" ? -1 : 1;
    if (sortedBy) sortedBy.ariaSort = null;
    sortedBy = element;
    element.ariaSort = direction > 0 ? "ascending" : "descending";
    const order = (one, other) => typeof one === "string" ? collator.compare(one, other) : one - other;
    students.sort((one, other) => direction * order(key(one), key(other)));
    list();
  }, make("span", "", title));
  element.title = title;
  return element;
}

function list() {
  const wanted = byId("search").value.toLowerCase();
  const matches = (student) => `${student.name} ${student.id ?? ""}`.toLowerCase().includes(wanted);
  byId("rows").replaceChildren(...students.filter(matches).map((student) => student.row));
}

byId("heading").append(
  heading("name", "Student", (student) => student.name),
  heading("verdict", "Verdict", (student) => student.verdict),
  heading("score", "Score", (student) => student.score ?? -1));
cases.forEach(({ name }, index) => {
  const key = (student) => (student.cells[index]?.[0] ?? "~").replace("AC", "z");
  byId("heading").append(heading("cell", name, key));
});
byId("heading").style.height = `${Math.min(200, 24 + 6.5 * cases.reduce((most, { name }) => Math.max(most, name.length), 0))}px`;
byId("key").append(...Object.keys(letters).flatMap((verdict) => [badge(verdict), " "]));
byId("search").oninput = list;
byId("details").onclick = ({ target }) => target === byId("details") && target.close();
list();

const rate = ({ passed, ran }) => ran ? passed / ran : 1;
for (const one of [...cases].sort((one, other) => rate(one) - rate(other)).slice(0, 1000)) {
  const bar = make("b", "");
  bar.style.width = `${one.ran ? 100 * rate(one) : 0}%`;
  const name = button("link", () => show(make("h2", "", one.name), markup(one.html || "<p>Nobody failed this case.</p>")), one.name);
  byId("rates").append(name, make("span", "bar", bar), make("span", "quiet", `${one.passed}/${one.ran}`));
}
