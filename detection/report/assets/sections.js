// The shares of each section and of the main text, and what is left out.

const rangesOf = (section) => attribution.switches[section.switch].ranges;

// The shares without appendices and listings, or null if there is no such thing as the main text.
function mainTextShares(counts) {
  const chapters = report.sections.filter(({ kind }) => kind === 'chapter');
  const main = counts.within(chapters.flatMap(rangesOf));
  return main.judged && chapters.length < report.sections.length ? main.shares : null;
}

function showSections(counts) {
  const main = mainTextShares(counts);
  byId('main-text').hidden = !main;
  if (main) byId('main-share').textContent = percent(main.borrowed);

  // A section that is left out still shows its own shares.
  const all = countShares(attribution, isDismissed, (number) => attribution.switches[number].reason !== 'section' && isLeftOut(number));
  for (const row of document.querySelectorAll('[data-section]')) {
    const section = all.within(rangesOf(report.sections[row.dataset.section]));
    const shares = { ...section.shares, size: all.share(section.judged) };
    for (const cell of row.querySelectorAll('[data-share]')) cell.textContent = percent(shares[cell.dataset.share]);
  }
  // A part's size is against all of the work's letters, so that a large one cannot be overlooked.
  const size = (ranges) => ranges.flatMap(([first, last]) => attribution.sizes.slice(first, last)).reduce((a, b) => a + b, 0);
  for (const cell of document.querySelectorAll('[data-size]')) {
    cell.textContent = percent(size(attribution.switches[cell.dataset.size].ranges) / (size([[0]]) || 1));
  }
  const reasons = new Set(counts.reasons);
  for (const button of document.querySelectorAll('#exclusions button')) button.hidden = !reasons.has(button.dataset.exclusion);
  for (const control of document.querySelectorAll('[data-switch]')) {
    const leftOut = isLeftOut(control.dataset.switch);
    control.checked = !leftOut;
    control.closest('tr')?.classList.toggle('off', leftOut);
    if (control.matches('button')) control.textContent = leftOut ? words.count_again : words.make_template;
  }
}
