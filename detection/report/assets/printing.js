// What goes on paper: the evidence, which cannot be clicked there, and the certificate.

const MAIN_SOURCES = 5; // as in certificate.html
// The short report shows how each passage begins and ends, with this many sentences in all.
const SHORT_ROWS = 4;

function shortExhibit(number, counts) {
  const article = exhibit(number, counts);
  const rows = [...article.querySelectorAll('.pair')];
  if (rows.length > SHORT_ROWS + 1) {
    const omitted = rows.slice(SHORT_ROWS - 1, -1);
    const gap = element('td', { colSpan: 2 }, say('omitted', { count: omitted.length }));
    for (const row of [...omitted, ...article.querySelectorAll('.turned')]) row.remove();
    rows.at(-1).before(element('tr', { className: 'turned' }, gap));
  }
  return article;
}

// Every passage that counts is set beside its source, and so is every one that the examiner decided on.
function prepareForPrint(counts) {
  const exhibits = document.createDocumentFragment();
  const isShort = document.body.dataset.printing === 'passages';
  for (const number of document.body.dataset.printing === 'certificate' ? [] : passages.keys()) {
    const { note, group } = decisionOn('passages', number);
    if (!counts.credited[number] && !(number in review.passages && (group ?? number) === number)) continue;
    const article = exhibits.appendChild((isShort ? shortExhibit : exhibit)(number, counts));
    if (note) article.append(element('p', {}, `${words.note}: ${note}`));
  }
  if (exhibits.hasChildNodes()) exhibits.prepend(element('h1', {}, words.evidence));
  byId('printed-evidence').replaceChildren(exhibits);
  for (const details of document.querySelectorAll('details')) details.open = true;
}

// It is kept up to date, so that a saved copy of the page holds the certificate of its review.
function fillCertificate(counts) {
  for (const [line, shares] of [['after_review', counts.shares], ['main_text', mainTextShares(counts)]]) {
    byId(`certified-${line}`).hidden = !shares;
    for (const cell of byId(`certified-${line}`).querySelectorAll('[data-share]')) {
      cell.textContent = shares && counts.judged ? percent(shares[cell.dataset.share]) : '—';
    }
  }
  const dismissed = (kind) => Object.values(review[kind]).filter((decision) => decision.dismissed).length;
  const flipped = (leftOut) => Object.values(review.switches).filter((decision) => decision.leftOut === leftOut).length;
  const confirmed = Object.values(review.passages).filter((decision) => decision.confirmed).length;
  const tallies = { dismissed_passages: dismissed('passages'), confirmed_passages: confirmed, dismissed_sources: dismissed('sources'), dismissed_pictures: dismissed('pictures'), withdrawn_flags: dismissed('flags'), parts_left_out: flipped(true), parts_put_back: flipped(false) };
  const decisions = Object.entries(tallies).filter(([, count]) => count).map(([key, count]) => say(key, { count }));
  const reviewers = [...new Set(Object.values(review).flatMap(Object.values).map(({ by }) => by))].filter(Boolean).sort();
  byId('certified-review').textContent = decisions.length ? [...decisions, ...reviewers.slice(0, 3)].join(' · ') : words.no_decisions;
  byId('certified-left-out').textContent = [...new Set(counts.reasons)].filter(Boolean).map((reason) => words[reason]).join(', ') || '—';

  const credited = creditedToSources(counts);
  const rows = [...byId('certified-sources').rows].sort((a, b) => credited[b.dataset.source] - credited[a.dataset.source]);
  rows.forEach((row, place) => {
    row.hidden = place >= MAIN_SOURCES || credited[row.dataset.source] === 0;
    row.querySelector('.share').textContent = percent(counts.share(credited[row.dataset.source]));
  });
  byId('certified-sources').replaceChildren(...rows);
  byId('certified-no-sources').hidden = rows.some((row) => !row.hidden);
}
