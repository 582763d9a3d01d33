// What the examiner should see first: the longest and surest passages, and the signs of evasion.

const MAIN_PASSAGES = 5;

function showMainPassages(counts) {
  const borrowed = passages.map(() => 0);
  counts.holders.forEach((holder, piece) => {
    if (holder?.verdict === 'borrowed') borrowed[holder.passage] += counts.sizes[piece];
  });
  // The surest come first, in steps of a tenth, and among those the longest. A copy has no confidence, and is surest.
  const sureness = (number) => Math.round(10 * (passages[number].confidence ?? 1));
  const weight = (number) => borrowed[number] * passages[number].similarity;
  const ranked = [...passages.keys()].filter((number) => borrowed[number]).sort((a, b) => sureness(b) - sureness(a) || weight(b) - weight(a));
  byId('main-passages').hidden = ranked.length < 2;
  byId('main-passages').lastChild.replaceChildren(...ranked.slice(0, MAIN_PASSAGES).map((number) => {
    const { source, kind, confidence } = passages[number];
    return element('li', {}, element(
      'button', { value: number },
      element('b', { className: `number ${colourOf(source)}` }, `${source + 1}`),
      element('q', {}, opening(passages[number])),
      element('small', {}, words[kind], confidence && ` · ${say('confidence', { share: `${Math.round(100 * confidence)}%` })}`),
      element('b', {}, percent(counts.share(borrowed[number]))),
    ));
  }));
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
