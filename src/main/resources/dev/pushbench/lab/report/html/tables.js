const ALPHABET = new Intl.Collator('en', { numeric: true });

/** A number, a text, or undefined for what was not measured. */
function sortKey(field) {
  const text = field?.firstChild?.textContent.trim() ?? '';
  if (field?.dataset.order) return Number(field.dataset.order);
  if (text === '' || text === '–') return undefined;
  if (!field.classList.contains('number')) return text;
  const digits = /-?\d[\d,]*(\.\d+)?/.exec(text);
  if (digits) return Number(digits[0].replaceAll(',', ''));
  return text === LOST ? Number.MAX_VALUE : text;
}

/** What was not measured comes last in either direction. */
function compareKeys(one, other, direction) {
  if (one === undefined || other === undefined) return (one === undefined) - (other === undefined);
  if (typeof one !== typeof other) return typeof one === 'number' ? -1 : 1;
  return direction * (typeof one === 'number' ? one - other : ALPHABET.compare(one, other));
}

/** A heading sorts upwards, then downwards, and then brings the first order back. */
function makeSortable(table) {
  const body = table.tBodies[0];
  const rows = [...body.rows];
  const headings = [...table.tHead.rows[0].cells];
  if (rows.length < 2) return;
  headings.forEach((heading, column) => {
    const button = element('button', '', heading.textContent);
    heading.replaceChildren(button);
    button.onclick = () => {
      const order = { ascending: 'descending', descending: null, none: 'ascending' }[heading.ariaSort ?? 'none'];
      headings.forEach((other) => (other.ariaSort = other === heading ? order : null));
      const keyed = rows.map((row) => [sortKey(row.cells[column]), row]);
      if (order) keyed.sort(([one], [other]) => compareKeys(one, other, order === 'ascending' ? 1 : -1));
      body.append(...keyed.map(([, row]) => row));
    };
  });
}

document.querySelectorAll('table').forEach(makeSortable);
