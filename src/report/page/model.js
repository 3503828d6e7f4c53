"use strict";
// The cast, and the user's corrections to it. These follow src/cast/edit.c, so that pointing and
// the command's verbs write the same rows. Times are milliseconds.

const cast = JSON.parse(document.getElementById("data").textContent);
const everyone = [...cast.people, cast.unknown];
const ownerOf = new Map(); // by track number
let unsavedChanges = 0;

for (const person of everyone) {
  person.appearances = person.appearances.map(([source, start, end, from, to, wallClock]) =>
    ({ source, start, end, from, to, wallClock }));
  person.tracks = person.tracks.map(([number, source, start, time, x, y, fit, extra]) =>
    ({ number, source, start, time, x, y, fit, picture: extra?.picture }));
  for (const track of person.tracks) ownerOf.set(track.number, person);
}

const labelOf = (person) => person.name ?? (person.id ? `Person ${person.id}` : person.label ?? "Unknown");
const bestTrack = (person) => person.tracks.find((track) => track.number === person.best) ?? person.tracks[0];
const personAt = (anchor) => anchor && ownerOf.get(anchor.track);

function anchorOf(track) {
  const { time, x, y } = track;
  return { source: cast.sources[track.source].name, time, x, y, track: track.number };
}

function dropCorrections(isOutdated) {
  cast.corrections = cast.corrections.filter((row) => !isOutdated(row));
  unsavedChanges++;
}

function rename(person, name) {
  const namesake = cast.people.find((other) => other !== person && name && other.name === name);
  dropCorrections((row) => row.action === "name" && personAt(row.face) === person);
  if (namesake) return merge(person, namesake); // one name is one person
  person.name = name || null;
  if (name) cast.corrections.push({ action: "name", face: anchorOf(bestTrack(person)), name });
}

function transfer(tracks, from, to) {
  const leaving = new Set(tracks);
  from.tracks = from.tracks.filter((track) => !leaving.has(track));
  to.tracks = to.tracks.concat(tracks);
  for (const track of tracks) ownerOf.set(track.number, to);
  if (from.tracks.length === 0 && from !== cast.unknown) cast.people.splice(cast.people.indexOf(from), 1);
}

function merge(person, into) {
  const isEither = (anchor) => [person, into].includes(personAt(anchor));
  dropCorrections((row) => (row.action === "split" && isEither(row.face) && isEither(row.other)) ||
    (row.action === "name" && into.name !== null && personAt(row.face) === person));
  cast.corrections.push({ action: "merge", face: anchorOf(bestTrack(person)), other: anchorOf(bestTrack(into)) });
  into.name ??= person.name;
  into.time += person.time;
  into.appearances = into.appearances.concat(person.appearances);
  transfer(person.tracks, person, into);
}

function newPerson(track) {
  const person = { id: 0, label: `New person (track ${track.number})`, name: null, time: 0, far: null,
    best: track.number, picture: track.picture, appearances: [], tracks: [] };
  cast.people.push(person);
  return person;
}

// Takes a track from its person, whose other corrections then point at a track that stays.
function detach(track, into) {
  const from = ownerOf.get(track.number);
  transfer(from.tracks.filter((piece) => piece.number === track.number), from, into);
  dropCorrections((row) => row.action === "move" && row.face.track === track.number);
  if (from === cast.unknown || from.tracks.length === 0) return undefined;
  const stays = anchorOf(bestTrack(from));
  for (const row of cast.corrections)
    for (const end of ["face", "other"])
      if (row[end]?.track === track.number) row[end] = stays;
  return stays;
}

// With no person to go to, the track becomes a new one.
function move(track, into) {
  const other = into && anchorOf(bestTrack(into));
  detach(track, into ?? newPerson(track));
  cast.corrections.push({ action: "move", face: anchorOf(track), other });
}

// The tracks that resemble this one follow it when the cast is next clustered.
function split(track) {
  const other = detach(track, newPerson(track));
  cast.corrections.push({ action: "split", face: anchorOf(track), other });
}

function correctionsAsCsv() {
  const text = (value) => value ? `"${value.replace(/^[=+\-@\t\r']/, "'$&").replaceAll('"', '""')}"` : "";
  const cells = (anchor) => anchor ? [text(anchor.source), (anchor.time / 1000).toFixed(3), anchor.x, anchor.y] : ["", "", "", ""];
  const rows = cast.corrections.map((row) =>
    [row.action, ...cells(row.face), text(row.name), ...cells(row.other), text(row.note)].join(","));
  return ["\ufeffaction,source,time,x,y,name,other_source,other_time,other_x,other_y,note", ...rows, ""].join("\n");
}
