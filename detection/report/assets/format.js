// The report's data, and the ways of putting it on the page. Text only ever enters as text nodes.

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId('report-data').textContent);
const { words, attribution, passages, sources } = report;
const textLength = attribution.cuts.at(-1);

attribution.claims = attribution.claims.map(([first, last, passage, verdict, similarity, cited]) => (
  { first, last, passage, verdict, similarity, cited }
));
attribution.switches = attribution.switches.map(([ranges, reason, leftOut]) => ({ ranges, reason, leftOut }));
for (const passage of passages) {
  passage.claims = [];
  passage.rows = passage.rows.map(([start, pages, ...cells]) => [start, pages, ...cells.map((at) => report.cells[at])]);
}
for (const claim of attribution.claims) passages[claim.passage].claims.push(claim);
const doubtfulClaims = attribution.claims.filter(({ verdict }) => verdict === 'possibly_related');

const asFound = countShares(attribution, () => false, (number) => attribution.switches[number].leftOut);

// Matches within boilerplate, and with the work's own copy in the library, are not stepped through.
// The other passages that show in the text are numbered first, so that their numbers are those of the stepper.
const isEvidence = (claim) => [...COUNTED, 'template', 'too_short', 'possibly_related', 'draft', 'excluded_source'].includes(claim?.verdict);
const shownFirst = new Set(asFound.holders.filter(isEvidence).map((claim) => claim.passage).sort((a, b) => a - b));
[...new Set([...shownFirst, ...passages.keys()])].forEach((number, place) => { passages[number].label = place + 1; });

function say(key, values) {
  return words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

// The twin of percent.py.
function percent(share) {
  const tenths = Math.floor(share * 1000 + 0.5);
  if (tenths === 0 && share > 0) return `<0${words.decimal_mark}1%`;
  if (tenths === 1000 && share < 1) return `>99${words.decimal_mark}9%`;
  return `${Math.floor(tenths / 10)}${words.decimal_mark}${tenths % 10}%`;
}

// Rounded down, so that a passage which falls just short of counting does not show the figure from which one counts.
const confidencePercent = ({ confidence }) => Math.floor(100 * (confidence ?? 1) + 1e-6);
const confidenceLabel = (passage) => passage.confidence && say('confidence', { share: `${confidencePercent(passage)}%` });

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

const colourOf = (source) => `c${source % report.colours}`;
const chip = (text, tone = '') => element('span', { className: `chip ${tone}` }, text);
const piecesOf = (claim) => Array.from({ length: claim.last - claim.first }, (_, step) => claim.first + step);
