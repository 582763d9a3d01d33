// The expert's decisions. They are saved inside a copy of this page, beside the findings, which never change.

const review = JSON.parse(byId('review-data').textContent);

const decisionOn = (kind, number) => review[kind][number] ?? { dismissed: false, note: '' };
const sourceIsDismissed = (source) => Boolean(review.sources[source]?.dismissed);
const isDismissed = (passage) => Boolean(review.passages[passage]?.dismissed) || sourceIsDismissed(passages[passage].source);

function decide(kind, number, change) {
  const decision = { ...decisionOn(kind, number), ...change };
  if (decision.dismissed || decision.note) review[kind][number] = decision;
  else delete review[kind][number];
  byId('unsaved').hidden = false;
}

function listDecisions() {
  const row = (kind, number, name) => {
    const { dismissed, note } = review[kind][number];
    const open = element('button', { className: 'quiet' }, name);
    const restore = element('button', { className: 'quiet' }, words.restore);
    restore.dataset.action = 'restore';
    const item = element('li', {}, chip(dismissed ? words.dismissed : words.kept), open, dismissed && restore);
    Object.assign(item.dataset, { kind, number });
    if (note) item.append(element('p', {}, note));
    return item;
  };
  const sourceName = (source) => `${say('source', { number: source + 1 })}: ${sources[source].title}`;
  const passageName = (passage) => `${say('passage', { number: passage + 1 })} · ${sourceName(passages[passage].source)}`;
  const rows = [
    ...Object.keys(review.sources).map((source) => row('sources', source, sourceName(Number(source)))),
    ...Object.keys(review.passages).map((passage) => row('passages', passage, passageName(Number(passage)))),
  ];
  byId('decisions').replaceChildren(...rows);
  byId('review').hidden = rows.length === 0;
}

function save() {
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
