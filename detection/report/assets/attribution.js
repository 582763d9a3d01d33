// The twin of attribution.py: each piece of the document goes to the first claim that covers it.

const COUNTED = ['borrowed', 'quoted', 'own'];

function countShares(attribution, isDismissed, isLeftOut) {
  const claimed = new Array(attribution.sizes.length).fill(null);
  for (const claim of attribution.claims.toReversed()) {
    if (!isDismissed(claim.passage) || claim.verdict === 'template') claimed.fill(claim, claim.first, claim.last);
    else if (claim.verdict === 'own') claimed.fill(null, claim.first, claim.last);
  }
  const reasons = claimed.map((claim) => (claim?.verdict === 'template' ? 'template' : null));
  for (const [number, { ranges, reason }] of [...attribution.switches.entries()].toReversed()) {
    if (isLeftOut(number)) ranges.forEach(([first, last]) => reasons.fill(reason, first, last));
  }
  const holders = claimed.map((claim, piece) => (claim && reasons[piece] ? { ...claim, verdict: reasons[piece] } : claim));
  const sizes = attribution.sizes.map((size, piece) => (reasons[piece] ? 0 : size));

  const within = (ranges) => {
    const sum = (weight) => {
      let total = 0;
      for (const [first, last] of ranges) {
        for (let piece = first; piece < last; piece++) total += sizes[piece] * weight(holders[piece], piece);
      }
      return total;
    };
    const judged = sum(() => 1);
    const whole = judged || 1;
    const [borrowed, quoted, own] = COUNTED.map((verdict) => sum((holder) => holder?.verdict === verdict));
    const shares = { borrowed: borrowed / whole, quoted: quoted / whole, own: own / whole, original: (whole - borrowed - quoted - own) / whole };
    return { judged, sum, shares, share: (characters) => characters / whole, shareOf: (weight) => sum(weight) / whole };
  };

  const credited = [];
  holders.forEach((holder, piece) => {
    if (COUNTED.includes(holder?.verdict)) credited[holder.passage] = (credited[holder.passage] ?? 0) + sizes[piece];
  });
  return { holders, reasons, sizes, credited, within, ...within([[0, sizes.length]]) };
}
