// A passage beside its source, as the panel and the printed report show it.

// What the passage's text now counts as. A passage can be part quotation and part borrowing.
function verdictsOn(number, counts) {
  if (isDismissed(number)) return ['dismissed'];
  const verdicts = new Set();
  for (const claim of passages[number].claims) {
    for (const piece of piecesOf(claim)) {
      if (!attribution.sizes[piece]) continue;
      verdicts.add(counts.reasons[piece] ?? (COUNTED.includes(claim.verdict) ? counts.holders[piece] : claim).verdict);
    }
  }
  for (const reason of report.scattered) if (verdicts.size > 1) verdicts.delete(reason);
  return [...new Set([...COUNTED.filter((verdict) => verdicts.has(verdict)), ...verdicts])];
}

// Which of the four ways of using a source it is: with or without quotation marks, with or without a reference.
function citingChip({ cited, kind }, verdict) {
  if (verdict === 'quoted') return cited ? chip(words.quoted_cited) : chip(words.quoted_uncited, 'warning');
  if (verdict !== 'borrowed') return null;
  return cited ? chip(words[kind === 'verbatim' ? 'copied_cited' : 'reworded_cited']) : chip(words.borrowed_uncited, 'warning');
}

// The other sources' passages that cover some of the same text, the strongest first.
// A heading or a title page within the passage is everybody's, and so is not the same text.
function rivalsOf(number) {
  const lettered = passages[number].claims.flatMap(piecesOf).filter((piece) => attribution.sizes[piece]);
  const judged = lettered.filter((piece) => asFound.sizes[piece]);
  const pieces = new Set(judged.length ? judged : lettered);
  const rivals = new Set();
  for (const claim of attribution.claims) {
    for (let piece = claim.first; piece < claim.last; piece++) {
      if (pieces.has(piece) && claim.passage !== number && isEvidence(claim)) rivals.add(claim.passage);
    }
  }
  return [...rivals];
}

// By Likeness in alignment.py.
const LIKENESSES = [['span', 'unmatched'], ['span', ''], ['mark', 'word'], ['mark', 'wording'], ['span', 'unseen']];

// A passage can be a whole book, and a longer table is slow to lay out.
const ROWS_AT_ONCE = 100;

function comparison(passage, firstRow, rowCount) {
  const hasLines = (side) => passage.files[side] !== null;
  const heading = (name, side) => {
    const pages = rows.map((row) => row[1][side]);
    const range = [...new Set([pages.reduce((a, b) => Math.min(a, b)), pages.reduce((a, b) => Math.max(a, b))])].join('–');
    const place = pages[0] && say(hasLines(side) ? 'line' : 'page', { number: range });
    return element('th', {}, [name, passage.files[side], place].filter(Boolean).join(' · '));
  };
  const run = ([text, likeness]) => element(LIKENESSES[likeness][0], { className: LIKENESSES[likeness][1] }, text);
  const body = element('tbody', {});
  const rows = passage.rows.slice(firstRow, firstRow + rowCount);
  rows.forEach(([, pages, ...cells], at) => {
    const turned = pages.map((page, side) => at > 0 && !hasLines(side) && page !== rows[at - 1][1][side] && say('page', { number: page }));
    if (turned.some(Boolean)) body.append(element('tr', { className: 'turned' }, ...turned.map((label) => element('td', {}, label))));
    const cell = (runs, side) => element('td', {}, hasLines(side) && element('i', { className: 'line' }, `${pages[side]}`), ...runs.map(run));
    body.append(element('tr', { className: passage.code ? 'pair code' : 'pair' }, ...cells.map(cell)));
  });
  const headings = element('tr', {}, heading(words.in_document, 0), heading(words.in_source, 1));
  const turn = (name, row) => passage.rows[row] && element('button', { className: 'quiet turn', value: passage.rows[row][0] }, words[name]);
  return element(
    'div', { className: sources[passage.source].concealed ? 'sides one-sided' : 'sides', tabIndex: 0 },
    ...passage.citations.map(([mark, entry]) => element('p', { className: 'citation' }, element('b', {}, mark || words.footnote), entry || words.no_entry)),
    passage.citedSource && element('p', { className: `citation cited-${passage.citedSource}` }, words[`cited_${passage.citedSource}`]),
    turn('earlier_sentences', firstRow - 1),
    element('table', {}, element('thead', {}, headings), body),
    turn('later_sentences', firstRow + rowCount),
  );
}

function sourceHeading(number) {
  const { title, address, link, byline, later, possiblySame, inCommon, fetched } = sources[number];
  const anchor = link ? { href: link, target: '_blank', rel: 'noopener noreferrer' } : {};
  return element(
    'div', { className: 'source' },
    element('b', { className: 'number' }, `${number + 1}`),
    element(
      'div', { className: 'about' },
      element('span', { className: 'title' }, title),
      element(link ? 'a' : 'span', { className: 'address', ...anchor }, address),
      (byline || later) && element('p', { className: 'byline' }, byline && element('span', {}, byline), later && chip(words.later, 'warning')),
      possiblySame && chip(words.possibly_same_person, 'warning'),
      inCommon && chip(say('in_common', { names: inCommon })),
      fetched && element('small', {}, say('fetched', { date: fetched })),
    ),
  );
}

function exhibit(number, counts, firstRow = 0, rowCount = Infinity) {
  const passage = passages[number];
  const verdicts = verdictsOn(number, counts);
  const credited = counts.credited[number] ?? 0;
  const facts = [
    say('similarity', { share: `${Math.round(passage.similarity * 100)}%` }),
    credited > 0 && say('credited', { share: percent(counts.share(credited)) }),
    passage.moreHolders && words.more_holders,
    credited === 0 && COUNTED.includes(verdicts[0]) && words.credited_elsewhere,
  ];
  const sides = comparison(passage, firstRow, rowCount);
  const key = ['wording', 'word']
    .filter((name) => sides.querySelector(`.${name}`))
    .map((name) => element('mark', { className: name }, words[`same_${name}`]));
  if (sides.querySelector('.unseen')) key.push(element('span', { className: 'unseen' }, words.unseen));
  const verdictChip = (verdict) => {
    if (verdict === 'possibly_related') return chip(`? ${words[verdict]}`, 'doubtful');
    return chip(([...COUNTED, 'dismissed'].includes(verdict) ? '' : `${words.excluded}: `) + words[verdict]);
  };
  const isInDoubt = verdicts.includes('possibly_related');
  return element(
    'article', { className: `exhibit ${colourOf(passage.source)}` },
    element(
      'header', {},
      element('h2', {}, say('passage', { number: passage.label })),
      ...verdicts.map(verdictChip),
      !isInDoubt && chip(words[passage.code && passage.kind === 'reworded' ? 'altered_code' : passage.kind]),
      !passage.code && citingChip(passage, verdicts[0]),
      passage.common && chip(say(passage.common.partly ? 'partly_common_in' : 'common_in', passage.common)),
      passage.byMeaning && chip(`≈ ${words.by_meaning}`),
      passage.confidence && chip(confidenceLabel(passage)),
    ),
    sourceHeading(passage.source),
    isInDoubt && element('p', { className: 'notice doubtful' }, words.possibly_related_detail),
    isDoubtful(number) && verdicts.includes('borrowed') && element('p', { className: 'notice' }, words.confirmed_detail),
    passage.byMeaning && !isInDoubt && element('p', { className: 'notice' }, words.by_meaning_detail),
    sources[passage.source].snippetOnly && element('p', { className: 'notice' }, words.snippet_detail),
    sources[passage.source].concealed && element('p', { className: 'notice' }, words[`${sources[passage.source].concealed}_detail`]),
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

  const { dismissed, note, shared } = decisionOn('passages', number);
  const withSource = sourceIsDismissed(passages[number].source);
  byId('note').value = note;
  if (server) byId('note-shared').checked = Boolean(shared);
  byId('dismiss').hidden = isTemplate(number);
  byId('dismiss').textContent = words[(withSource && 'restore_source') || (dismissed ? 'restore' : 'dismiss_passage')];
  byId('confirm').hidden = !isDoubtful(number) || isDismissed(number);
  byId('confirm').textContent = words[isConfirmed(number) ? 'undo' : 'confirm_passage'];
  byId('dismiss-everywhere').hidden = isTemplate(number) || dismissibleRivals(number).length === 0;
  if (offset !== undefined && rows.length > 1) pointAtRow(row % ROWS_AT_ONCE);
}

function pointAtRow(place) {
  const sides = byId('evidence').querySelector('.sides');
  const row = sides.querySelectorAll('.pair')[place];
  row.classList.add('paired');
  const headroom = sides.querySelector('thead').offsetHeight;
  if (place) sides.scrollTop += row.getBoundingClientRect().top - sides.getBoundingClientRect().top - headroom;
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
