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
  for (const control of document.querySelectorAll('[data-switch]')) {
    const leftOut = isLeftOut(control.dataset.switch);
    control.checked = !leftOut;
    control.closest('tr')?.classList.toggle('off', leftOut);
    if (control.matches('button')) control.textContent = leftOut ? words.count_again : words.make_template;
  }
}
