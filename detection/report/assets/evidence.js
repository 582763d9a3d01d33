// A passage beside its source, on the screen and on paper.

const GRAVEST_FIRST = [...COUNTED, 'template', 'bibliography', 'contents', 'excluded_source', 'own_address'];

// What the passage's text now counts as. A passage can be part quotation and part borrowing.
function verdictsOn(number, counts) {
  if (isDismissed(number)) return ['dismissed'];
  const verdicts = new Set();
  for (const claim of passages[number].claims) {
    for (const piece of piecesOf(claim)) {
      if (!COUNTED.includes(claim.verdict)) verdicts.add(claim.verdict);
      else if (attribution.sizes[piece]) verdicts.add(counts.holders[piece].verdict);
    }
  }
  return GRAVEST_FIRST.filter((verdict) => verdicts.has(verdict));
}

// The other sources' passages that cover some of the same text, the strongest first.
function rivalsOf(number) {
  const pieces = new Set(passages[number].claims.flatMap(piecesOf).filter((piece) => attribution.sizes[piece]));
  const rivals = new Set();
  for (const claim of attribution.claims) {
    for (let piece = claim.first; piece < claim.last; piece++) {
      if (pieces.has(piece) && claim.passage !== number) rivals.add(claim.passage);
    }
  }
  return [...rivals];
}

// By Likeness in alignment.py.
const LIKENESSES = [['span', 'unmatched'], ['span', ''], ['mark', 'word'], ['mark', 'wording']];

// A passage can be a whole book, and a longer table is slow to lay out.
const ROWS_AT_ONCE = 100;

function comparison(passage, firstRow, rowCount) {
  const heading = (name, page) => element('th', {}, page ? `${name} · ${say('page', { number: page })}` : name);
  const run = ([text, likeness]) => element(LIKENESSES[likeness][0], { className: LIKENESSES[likeness][1] }, text);
  const body = element('tbody', {});
  for (const [, ...cells] of passage.rows.slice(firstRow, firstRow + rowCount)) {
    const row = body.insertRow();
    for (const runs of cells) {
      const cell = row.insertCell();
      for (const each of runs) cell.append(run(each));
    }
  }
  const headings = element('tr', {}, heading(words.in_document, passage.page), heading(words.in_source, passage.sourcePage));
  const turn = (name, row) => passage.rows[row] && element('button', { className: 'quiet turn', value: passage.rows[row][0] }, words[name]);
  return element(
    'div', { className: 'sides', tabIndex: 0 },
    turn('earlier_sentences', firstRow - 1),
    element('table', {}, element('thead', {}, headings), body),
    turn('later_sentences', firstRow + rowCount),
  );
}

function sourceHeading(number) {
  const { title, address, link, fetched } = sources[number];
  const anchor = link ? { href: link, target: '_blank', rel: 'noopener noreferrer' } : {};
  return element(
    'div', { className: 'source' },
    element('b', { className: 'number' }, `${number + 1}`),
    element(
      'div', { className: 'about' },
      element('span', { className: 'title' }, title),
      element(link ? 'a' : 'span', { className: 'address', ...anchor }, address),
      fetched && element('small', {}, say('fetched', { date: fetched })),
    ),
  );
}

function exhibit(number, counts, firstRow = 0, rowCount = Infinity) {
  const passage = passages[number];
  const verdicts = verdictsOn(number, counts);
  const credited = counts.credited[number];
  const facts = [
    say('similarity', { share: `${Math.round(passage.similarity * 100)}%` }),
    credited > 0 && say('credited', { share: percent(counts.share(credited)) }),
    credited === 0 && COUNTED.includes(verdicts[0]) && words.credited_elsewhere,
  ];
  const sides = comparison(passage, firstRow, rowCount);
  const key = ['wording', 'word']
    .filter((name) => sides.querySelector(`.${name}`))
    .map((name) => element('mark', { className: name }, words[`same_${name}`]));
  const named = (verdict) => (GRAVEST_FIRST.indexOf(verdict) < COUNTED.length ? '' : `${words.excluded}: `) + words[verdict];
  return element(
    'article', { className: `exhibit ${colourOf(passage.source)}` },
    element(
      'header', {},
      element('h2', {}, say('passage', { number: number + 1 })),
      ...verdicts.map((verdict) => chip(named(verdict))),
      chip(words[passage.kind]),
      passage.byMeaning && chip(`≈ ${words.by_meaning}`, 'warning'),
    ),
    sourceHeading(passage.source),
    passage.byMeaning && element('p', { className: 'notice' }, words.by_meaning_detail),
    sources[passage.source].snippetOnly && element('p', { className: 'notice' }, words.snippet_detail),
    sides,
    element('p', { className: 'facts' }, ...facts.filter(Boolean).map((fact) => element('span', {}, fact)), ...key),
  );
}

// `offset` is the place in the document that was clicked, if one was.
function showEvidence(number, counts, offset) {
  byId('evidence').hidden = number === null;
  if (number === null) return;
  const { rows } = passages[number];
  const row = Math.max(rows.findLastIndex(([start]) => start <= offset), 0);
  const article = exhibit(number, counts, row - (row % ROWS_AT_ONCE), ROWS_AT_ONCE);
  const close = element('button', { id: 'close', title: words.close, ariaLabel: words.close }, '×');
  article.append(close);

  const rivals = rivalsOf(number);
  const buttons = rivals.map((rival) => {
    const { source } = passages[rival];
    const button = element('button', { className: `number ${colourOf(source)}`, title: sources[source].title }, `${source + 1}`);
    button.dataset.passage = rival;
    return button;
  });
  if (rivals.length) article.append(element('p', { className: 'also' }, words.also_in, ...buttons));
  byId('evidence-body').replaceChildren(article);
  byId('evidence-body').scrollTop = 0;

  const { dismissed, note } = decisionOn('passages', number);
  const withSource = sourceIsDismissed(passages[number].source);
  byId('note').value = note;
  byId('dismiss').textContent = words[(withSource && 'restore_source') || (dismissed ? 'restore' : 'dismiss_passage')];
  byId('dismiss-everywhere').hidden = dismissibleRivals(number).length === 0;
  if (offset !== undefined && rows.length > 1) pointAtRow(row % ROWS_AT_ONCE);
}

// On a phone the whole panel scrolls, and not the table alone.
function pointAtRow(place) {
  const sides = byId('evidence').querySelector('.sides');
  const row = sides.querySelector('tbody').rows[place];
  row.classList.add('paired');
  const scroller = sides.scrollHeight > sides.clientHeight ? sides : byId('evidence-body');
  const headroom = sides.querySelector('thead').offsetHeight;
  if (place) scroller.scrollTop += row.getBoundingClientRect().top - scroller.getBoundingClientRect().top - headroom;
}

// Those that lie mostly within the passage: a longer one holds other text too, and needs a decision of its own.
// The author's own work and templates stay, since dismissing them clears nobody.
function dismissibleRivals(number) {
  const pieces = new Set(passages[number].claims.flatMap(piecesOf));
  const size = (some) => some.reduce((sum, piece) => sum + attribution.sizes[piece], 0);
  return rivalsOf(number).filter((rival) => {
    const its = passages[rival].claims.flatMap(piecesOf);
    const accuses = passages[rival].claims.some((claim) => claim.verdict === 'borrowed' || claim.verdict === 'quoted');
    return accuses && !isDismissed(rival) && size(its.filter((piece) => pieces.has(piece))) >= 0.9 * size(its);
  });
}

// Paper cannot be clicked, so every passage that counts is set beside its source at the end.
function prepareForPrint(counts) {
  const exhibits = document.createDocumentFragment();
  counts.credited.forEach((credited, number) => {
    if (!credited) return;
    const { note } = decisionOn('passages', number);
    const article = exhibits.appendChild(exhibit(number, counts));
    if (note) article.append(element('p', {}, `${words.note}: ${note}`));
  });
  if (exhibits.hasChildNodes()) exhibits.prepend(element('h1', {}, words.evidence));
  byId('printed-evidence').replaceChildren(exhibits);
  for (const details of document.querySelectorAll('details')) details.open = true;
}
