// Draws the page. Users' text only ever becomes text nodes and property values.

const PAGE_OF_PEOPLE = 60;
const PAGE_OF_LANES = 15;
const PAGE_OF_TRACKS = 136;
const PAGE_OF_APPEARANCES = 48;
const DOUBTFUL_FIT = 45;
const LEADS = 12; // at most; the others get small cards, so that the timeline stays in sight
const LEAD_SHARE = 0.025; // of all screen time

const byId = (id) => document.getElementById(id);
const count = (n, one, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;
const colourOf = (person) => person.id ? `hsl(${(person.id * 137.5 + 75) % 360} 58% 50%)` : "#8a929c";
const isPhoto = (item) => cast.sources[item.source].photo;
let peopleShown = PAGE_OF_PEOPLE;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child));
  return element;
}

function tinted(element, person) {
  element.style.setProperty("--colour", colourOf(person));
  return element;
}

const picture = (item, alt) => item.picture && make("img", { src: `data:image/jpeg;base64,${item.picture}`, alt, loading: "lazy" });

function clock(ms) {
  const seconds = Math.floor(ms / 1000);
  const pad = (n) => String(n).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${pad(minutes % 60)}`}:${pad(seconds % 60)}`;
}

function screenTime(person) {
  if (person.tracks.every(isPhoto)) return count(person.tracks.length, "photo");
  if (person.time === 0) return count(person.tracks.length, "track"); // a new person, until the cast is next clustered
  return person.time < 60000 ? `${(person.time / 1000).toFixed(1)} s` : clock(person.time);
}

// Appends a page of items, and a button for the rest. `render` gets an item and the one before.
function fill(parent, items, pageSize, render, first = 0) {
  const end = first + pageSize;
  parent.append(...items.slice(first, end).flatMap((item, index) => render(item, items[first + index - 1])));
  if (end < items.length) {
    const more = make("button", { className: "more" }, `${(items.length - end).toLocaleString("en")} more`);
    more.onclick = () => { more.remove(); fill(parent, items, pageSize * 2, render, end); };
    parent.append(more);
  }
  return parent;
}

function play(sourceIndex, start) {
  const source = cast.sources[sourceIndex];
  const video = document.querySelector("video");
  const missing = () => { video.hidden = true; byId("playing").textContent = `${source.name} is not at hand, or this browser cannot play it.`; };
  byId("player").hidden = false;
  if (!source.uri) return missing();
  video.hidden = false;
  video.onerror = missing;
  byId("playing").textContent = source.name;
  video.src = `${source.uri}#t=${start / 1000}`;
  video.play().catch(() => {}); // a file that is missing raises the error event too
}

function card(person, onclick) {
  return tinted(make("button", { className: "card", onclick, title: labelOf(person) }, picture(person, ""),
    make("b", {}, labelOf(person)), make("small", {}, screenTime(person))), person);
}

function choosePerson(title, face, except, onChoice, actions = []) {
  const finish = (action) => () => { byId("chooser").close(); action(); render(); };
  const list = () => {
    const wanted = byId("chooser-filter").value.toLowerCase();
    const people = cast.people.filter((person) => person !== except && labelOf(person).toLowerCase().includes(wanted));
    byId("chooser-people").replaceChildren();
    fill(byId("chooser-people"), people, PAGE_OF_PEOPLE, (person) => card(person, finish(() => onChoice(person))));
  };
  byId("chooser-title").replaceChildren(picture(face, "") ?? "", title);
  byId("chooser-actions").replaceChildren(...actions.map(([label, action]) => make("button", { onclick: finish(action) }, label)));
  Object.assign(byId("chooser-filter"), { value: "", oninput: list });
  list();
  byId("chooser").showModal();
}

function trackButton(person, track) {
  const actions = [["A new person", () => move(track)]];
  if (person !== cast.unknown && person.tracks.some((other) => other.number !== track.number))
    actions.push(["A new person, with the tracks that look like it", () => split(track)]);
  if (!isPhoto(track)) actions.push(["Play", () => play(track.source, track.start)]);
  return make("button", {
    className: person.id && track.fit < DOUBTFUL_FIT ? "track doubtful" : "track",
    title: `Track ${track.number} in ${cast.sources[track.source].name}`,
    onclick: () => choosePerson(`Who is track ${track.number}?`, track, person, (into) => move(track, into), actions),
  }, picture(track, `Track ${track.number}`), isPhoto(track) ? `#${track.number}` : clock(track.start));
}

function when({ from, to, wallClock }) {
  return `${from} – ${to}${wallClock ? ` (${wallClock.slice(0, 19).replace("T", " ")} UTC)` : ""}`;
}

function appearanceButton(appearance, previous) {
  const source = cast.sources[appearance.source];
  if (source.photo) return make("small", {}, source.name);
  const button = make("button", { onclick: () => play(appearance.source, appearance.start) }, when(appearance));
  return cast.sources.length > 1 && appearance.source !== previous?.source ? [make("h3", {}, source.name), button] : button;
}

function details(person) {
  const isUnknown = person === cast.unknown;
  const facts = [screenTime(person), count(person.appearances.length, "appearance")];
  if (person.far !== null) facts.push(`depth: disparity ${person.far.toFixed(0)} to ${person.near.toFixed(0)} px`);
  if (isUnknown) facts.push("too small, blurred or turned away to tell");
  // Redrawing all would take away the element that the user has just clicked or tabbed to.
  const onchange = () => {
    rename(person, name.value.trim().normalize());
    name.placeholder = labelOf(person);
    (cast.people.includes(person) ? renderOverview : render)();
  };
  const name = make("input", { value: person.name ?? "", placeholder: labelOf(person), title: "Type a name", ariaLabel: "Name",
    maxLength: 250, disabled: isUnknown, onchange });
  const mergeButton = !isUnknown && cast.people.length > 1 && make("button", { className: "merge",
    onclick: () => choosePerson(`${labelOf(person)} is the same person as`, person, person, (into) => merge(person, into)) }, "Same as…");
  const pictured = [...person.tracks.filter((track) => track.picture), ...person.tracks.filter((track) => !track.picture)];
  person.element = tinted(make("article", {},
    make("header", {}, name, make("small", {}, facts.join(" · ")), mergeButton),
    fill(make("div", { className: "tracks" }), pictured, PAGE_OF_TRACKS, (track) => trackButton(person, track)),
    fill(make("div", { className: "appearances" }), person.appearances, PAGE_OF_APPEARANCES, appearanceButton)), person);
  return person.element;
}

// The videos lie end to end on the timeline.
let totalTime = 0;
for (const source of cast.sources) {
  source.offset = totalTime;
  totalTime += source.photo ? 0 : source.duration;
}
const videos = cast.sources.filter((source) => !source.photo);
const placeOf = (appearance, time) => (cast.sources[appearance.source].offset + time) / totalTime;

function lane(person) {
  const canvas = make("canvas", { width: 2000, height: 1, role: "img", ariaLabel: `When ${labelOf(person)} is on screen` });
  const context = canvas.getContext("2d");
  const spans = person.appearances.filter((appearance) => !isPhoto(appearance));
  context.fillStyle = colourOf(person);
  for (const span of spans)
    context.fillRect(placeOf(span, span.start) * canvas.width, 0, Math.max((span.end - span.start) / totalTime * canvas.width, 3), 1);
  const nearest = (event) => {
    const at = event.offsetX / canvas.clientWidth;
    const distance = (span) => Math.max(placeOf(span, span.start) - at, at - placeOf(span, span.end));
    return spans.reduce((a, b) => distance(a) <= distance(b) ? a : b);
  };
  canvas.onmousemove = (event) => { canvas.title = when(nearest(event)); };
  canvas.onclick = (event) => play(nearest(event).source, nearest(event).start);
  return make("div", { className: "lane" }, make("span", {}, picture(person, ""), labelOf(person)), canvas);
}

function axis() {
  const step = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600, 86400, 604800]
    .map((seconds) => seconds * 1000).find((ms) => totalTime / ms <= 10) ?? totalTime;
  const marks = videos.length > 1 ? videos.map((video) => [video.offset, video.duration, video.name])
    : Array.from({ length: Math.ceil(totalTime / step) }, (_, i) => [i * step, step, clock(i * step)]);
  const tick = ([start, length, label]) => make("span", { title: label,
    style: `left: ${100 * start / totalTime}%; width: ${100 * length / totalTime}%` }, label);
  return make("div", { className: "lane" }, make("span"), make("div", { className: "axis" }, ...marks.slice(0, 500).map(tick)));
}

const more = () => peopleShown < cast.people.length ? [make("button", { className: "more",
  onclick: () => { peopleShown *= 3; render(); } }, count(cast.people.length - peopleShown, "more person", "more people"))] : [];

function renderOverview() {
  const shown = cast.people.slice(0, peopleShown);
  const onTimeline = shown.filter((person) => person.appearances.some((appearance) => !isPhoto(appearance)));
  const photos = cast.sources.length - videos.length;

  byId("summary").textContent = [count(cast.people.length, "person", "people"), count(ownerOf.size, "track"),
    videos.length && `${clock(totalTime)} of video`, photos && count(photos, "photo")].filter(Boolean).join(" · ");
  const allTime = cast.people.reduce((sum, person) => sum + person.time, 0);
  const isLead = (person, rank) => shown.length <= LEADS || !totalTime || (rank < LEADS && person.time >= LEAD_SHARE * allTime);
  const cards = (people) => people.map((person) => card(person, () => person.element.scrollIntoView()));
  byId("sheet").replaceChildren(...cards(shown.filter(isLead)));
  byId("extras").replaceChildren(...cards(shown.filter((person, rank) => !isLead(person, rank))), ...more());
  if (shown.length === 0) byId("sheet").append("Nobody was found.");
  byId("timeline-section").hidden = onTimeline.length === 0;
  byId("timeline").replaceChildren(axis());
  fill(byId("timeline"), onTimeline, PAGE_OF_LANES, lane);
  byId("changes").hidden = unsavedChanges === 0;
  byId("change-count").textContent = count(unsavedChanges, "change");
}

function render() {
  renderOverview();
  byId("details").replaceChildren(...cast.people.slice(0, peopleShown).map(details), ...more(),
    ...(cast.unknown.tracks.length ? [details(cast.unknown)] : []));
  byId("details").parentElement.hidden = ownerOf.size === 0;
}

document.title = byId("title").textContent =
  `Cast of ${cast.sources.length === 1 ? cast.sources[0].name : count(cast.sources.length, "source")}`;
const notes = cast.sources.filter((source) => source.partial).slice(0, 10).map((source) => `Only part of ${source.name} was read.`);
if (cast.modelFree) notes.push("Made with the model-free pipeline, which is far less accurate than the networks.");
byId("notes").append(...notes.map((note) => make("p", { className: "note" }, note)));
byId("close-player").onclick = () => { document.querySelector("video").pause(); byId("player").hidden = true; };
byId("save").onclick = () => {
  const href = URL.createObjectURL(new Blob([correctionsAsCsv()], { type: "text/csv" }));
  make("a", { href, download: "corrections.csv" }).click();
  unsavedChanges = 0;
  byId("change-count").textContent = "Saved";
};
window.onbeforeunload = () => unsavedChanges > 0 || undefined;
render();
