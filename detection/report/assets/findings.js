// What the examiner should see first: the surest passages, the doubtful ones, and the signs of evasion.

const MAIN_PASSAGES = 5;
let showsAllPassages = false;

// The passages that hold text with this verdict, each with the size of that text. The surest come first, and among
// equals the longest. A copy has no confidence, and is surest.
function surestFirst(counts, verdict) {
  const sizes = new Map();
  counts.holders.forEach((holder, piece) => {
    if (holder?.verdict === verdict) sizes.set(holder.passage, (sizes.get(holder.passage) ?? 0) + counts.sizes[piece]);
  });
  const sureness = ([number]) => confidencePercent(passages[number]);
  const weight = ([number, size]) => size * passages[number].similarity;
  return [...sizes].sort((a, b) => sureness(b) - sureness(a) || weight(b) - weight(a));
}

function listPassages(id, ranked, counts) {
  byId(id).querySelector('ol').replaceChildren(...ranked.map(([number, size]) => {
    const { source, kind } = passages[number];
    // To call a doubtful passage reworded or translated would state the very thing that is in doubt.
    const facts = [id !== 'related' && words[kind], confidenceLabel(passages[number])];
    return element('li', {}, element(
      'button', { value: number },
      element('b', { className: `number ${colourOf(source)}` }, `${source + 1}`),
      element('q', {}, opening(passages[number])),
      element('small', {}, facts.filter(Boolean).join(' · ')),
      element('b', { title: words.size }, percent(counts.share(size))),
    ));
  }));
}

function showMainPassages(counts) {
  const ranked = surestFirst(counts, 'borrowed').filter(([, size]) => size);
  const listed = showsAllPassages ? ranked : ranked.slice(0, MAIN_PASSAGES);
  byId('main-passages').hidden = ranked.length === 0;
  listPassages('main-passages', listed, counts);
  byId('all-passages').hidden = listed.length === ranked.length;
  byId('all-passages').textContent = say('show_all', { count: ranked.length });
}

// The twin of `Judgement.possibly_related`.
function showRelatedPassages(counts) {
  const ranked = surestFirst(counts, 'possibly_related');
  listPassages('related', ranked, counts);
  for (const id of ['related', 'related-tally', 'certified-related']) byId(id).hidden = ranked.length === 0;
  for (const node of document.querySelectorAll('.related-count')) node.textContent = say('related_count', { count: ranked.length });
  sourceRows.forEach((row, source) => {
    row.querySelector('.doubtful').hidden = !ranked.some(([number]) => passages[number].source === source);
  });
}

const flagName = (number) => words[report.flagKinds[number][0]] ?? report.flagKinds[number][0];

function showFlags(counts) {
  const isCleared = asFound.shares.borrowed > 0 && counts.shares.borrowed === 0;
  const upheld = report.flagKinds.filter((_, number) => !isCleared && !decisionOn('flags', number).dismissed);
  const isUpheld = (kind) => upheld.some(([its]) => its === kind);
  for (const row of document.querySelectorAll('[data-flags]')) showDecision(row, decisionOn('flags', row.dataset.flags), words.withdraw);
  for (const node of document.querySelectorAll('[data-upheld]')) node.hidden = !isUpheld(node.dataset.upheld);
  for (const [kind] of report.flagKinds) {
    for (const node of byId('text').getElementsByClassName(kind)) node.classList.toggle('withdrawn', !isUpheld(kind));
  }
  for (const node of document.querySelectorAll('.if-flagged')) node.hidden = upheld.length === 0;
  byId('no-flags').hidden = upheld.length > 0;
}
