const untouchedPage = `<!DOCTYPE html>\n${document.documentElement.outerHTML}`;
const all = selector => [...document.querySelectorAll(selector)];
const byId = id => document.getElementById(id);
const evidenceOf = element => element.dataset.shows.match(/\d+/g) ?? [];
const marksOf = number => all(`mark[data-evidence~="${number}"]`);
let evidence = [], shown = 0;

function showPanel(name) {
  for (const button of all("[data-panel]")) {
    button.setAttribute("aria-pressed", button.dataset.panel === name);
    byId(button.dataset.panel).hidden = button.dataset.panel !== name;
  }
  byId("places").hidden = name !== "sources";
}

// `scrollIntoView` would also move the page around a frame.
function reveal(element) {
  const panel = element.closest("section");
  panel.scrollTop = element.offsetTop - Math.max(8, (panel.clientHeight - element.offsetHeight) / 2);
}

function showEvidence(index) {
  shown = index;
  byId("next").hidden = evidence.length < 2;
  byId("next").textContent = `${index + 1} of ${evidence.length}: next`;
  all("#places div").forEach((place, number) => place.hidden = String(number) !== evidence[index]);
  showPanel("sources");
  const [mark] = marksOf(evidence[index]);
  if (mark) reveal(mark);
}

// A sentence shows its evidence; a reference also shows the sentences that rest on it.
function choose(chosen) {
  evidence = evidenceOf(chosen);
  const shares = element => evidenceOf(element).some(number => evidence.includes(number));
  for (const sentence of all(".sentence")) {
    sentence.setAttribute("aria-pressed", chosen.matches(".sentence") ? sentence === chosen : shares(sentence));
  }
  for (const element of all(".chosen")) element.classList.remove("chosen");
  for (const element of [...evidence.flatMap(marksOf), ...all("#references a").filter(shares)]) {
    element.classList.add("chosen");
  }
  showEvidence(0);
}

// `navigator.clipboard` is missing where the demo is served over plain HTTP.
function copy(button) {
  const field = Object.assign(document.createElement("textarea"), {value: button.dataset.text, readOnly: true});
  button.after(field);
  field.select();
  button.textContent = document.execCommand("copy") ? "Copied" : "Not copied";
  field.remove();
  button.focus();
  setTimeout(() => button.textContent = "Copy", 2000);
}

function save() {
  const href = URL.createObjectURL(new Blob([untouchedPage], {type: "text/html"}));
  Object.assign(document.createElement("a"), {href, download: "summary.html"}).click();
}

// In a frame, as in the demo, following a link to "#…" would load the outer page.
for (const element of all('[data-shows], a[href^="#"]')) element.onclick = event => {
  event.preventDefault();
  if ("shows" in element.dataset) choose(element);
  else reveal(document.querySelector(element.getAttribute("href")));
};
for (const sentence of all(".sentence")) sentence.onkeydown = event => {
  if (event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  choose(sentence);
};
for (const button of all("[data-panel]")) button.onclick = () => showPanel(button.dataset.panel);
byId("next").onclick = () => showEvidence((shown + 1) % evidence.length);
byId("copy").onclick = () => copy(byId("copy"));
byId("save").onclick = save;
byId("print").onclick = () => print();
