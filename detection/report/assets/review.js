// The expert's decisions. They are saved inside a copy of this page, or on a server, beside the findings, which never change.

const review = JSON.parse(byId('review-data').textContent);

const decisionOn = (kind, number) => review[kind][number] ?? { dismissed: false, note: '' };
const sourceIsDismissed = (source) => Boolean(review.sources[source]?.dismissed);
// A template's text counts against nobody, so there is nothing to dismiss.
const isTemplate = (passage) => passages[passage].claims.some((claim) => claim.verdict === 'template');
const isDismissed = (passage) => !isTemplate(passage) && (Boolean(review.passages[passage]?.dismissed) || sourceIsDismissed(passages[passage].source));
const isDoubtful = (passage) => doubtfulClaims.some((claim) => claim.passage === passage);
const isConfirmed = (passage) => Boolean(review.passages[passage]?.confirmed);
const isLeftOut = (number) => review.switches[number]?.leftOut ?? attribution.switches[number].leftOut;

function changed(kind, number, change, before) {
  if (server) sendSoon(kind, number, change, before);
  else byId('unsaved').hidden = false;
}

function flip(number) {
  if (server?.readOnly) return;
  if (number in review.switches) delete review.switches[number];
  else review.switches[number] = { leftOut: !isLeftOut(number) };
  changed('switches', number, { leftOut: isLeftOut(number) });
}

// Passages that were dismissed together share a `group`, and come back together.
function restore(kind, number) {
  const { group } = decisionOn(kind, number);
  const together = Object.keys(review[kind]).filter((other) => group !== undefined && review[kind][other].group === group);
  for (const each of [number, ...together]) decide(kind, each, { dismissed: false, group: undefined, ...(decisionOn(kind, each).confirmed && { confirmed: false }) });
}

const switchName = (number) => document.querySelector(`[data-switch="${number}"]`).dataset.name ?? words.common;

function decide(kind, number, change) {
  if (server?.readOnly) return;
  const before = decisionOn(kind, number);
  const decision = { ...before, ...change };
  if (decision.dismissed || decision.confirmed || decision.note || decision.shared) review[kind][number] = decision;
  else delete review[kind][number];
  changed(kind, number, change, before);
}

function opening({ rows: all, code }) {
  const LETTERS = 120;
  const ROWS = 3; // the first may be only a heading
  // Every program begins with the same boilerplate, so code is shown from its first line that counts.
  const isJudged = ([start]) => !report.exclusions.some(([from, to]) => from <= start && start < to);
  const rows = code ? all.slice(Math.max(all.findIndex(isJudged), 0)) : all;
  const [[, [page]]] = rows;
  const letters = [...rows.slice(0, ROWS).map(([, , runs]) => runs.map(([text]) => text).join('').trim()).join(' ')];
  const text = letters.slice(0, LETTERS).join('').trim() + (letters.length > LETTERS || rows.length > ROWS ? '…' : '');
  return page ? `${text} (${say('page', { number: page })})` : text;
}

function listDecisions() {
  const row = (kind, number, name, quotation) => {
    const { dismissed, confirmed, leftOut, note, shared, by, at } = review[kind][number];
    const open = element(['switches', 'flags'].includes(kind) ? 'span' : 'button', { className: 'quiet' }, name);
    const undo = element('button', { className: 'quiet' }, kind === 'switches' || confirmed ? words.undo : words.restore);
    undo.dataset.action = 'restore';
    const cleared = kind === 'flags' ? 'withdrawn' : 'dismissed';
    const state = kind === 'switches' ? (leftOut ? 'left_out' : 'put_back') : ((dismissed && cleared) || (confirmed ? 'confirmed' : 'kept'));
    const item = element('li', {}, chip(words[state]), open, state !== 'kept' && undo);
    Object.assign(item.dataset, { kind, number });
    if (quotation) item.append(element('q', {}, quotation));
    if (note) item.append(element('p', {}, note));
    if (note && shared && !server?.readOnly) item.append(chip(words.note_shared));
    if (by) item.append(element('small', {}, `${by} · ${at}`));
    return item;
  };
  const sourceName = (source) => `${say('source', { number: source + 1 })}: ${sources[source].title}`;
  const passageName = (passage) => `${say('passage', { number: passages[passage].label })} · ${sourceName(passages[passage].source)}`;
  const rows = [
    ...Object.keys(review.sources).map((source) => row('sources', source, sourceName(Number(source)))),
    ...Object.keys(review.passages).map((passage) => row('passages', passage, passageName(Number(passage)), opening(passages[passage]))),
    ...Object.keys(review.pictures).map((number) => row('pictures', number, pictureName(number))),
    ...Object.keys(review.flags).map((number) => row('flags', number, flagName(number))),
    ...Object.keys(review.switches).map((number) => row('switches', number, switchName(number))),
  ];
  byId('decisions').replaceChildren(...rows);
  byId('review').hidden = rows.length === 0;
}

function save() {
  if (server) return;
  byId('unsaved').hidden = true;
  const copy = document.documentElement.cloneNode(true);
  copy.querySelector('#review-data').textContent = JSON.stringify(review).replaceAll('<', '\\u003c');
  copy.querySelector('body').classList.remove('live');
  copy.querySelector('#evidence').hidden = true;
  for (const node of copy.querySelectorAll('.chosen, .visited')) node.classList.remove('chosen', 'visited');
  const file = new Blob(['<!doctype html>\n', copy.outerHTML], { type: 'text/html' });
  const link = element('a', { href: URL.createObjectURL(file), download: `${report.name}.reviewed.html` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}
