// The pages work without this. It refuses an upload that is too large before it is sent, and keeps progress fresh.

const REFRESH_AFTER = 2000; // milliseconds
const CONTROLS = 'a, button';

for (const field of document.querySelectorAll('input[type=file]')) {
  field.addEventListener('change', () => {
    const bytes = [...field.files].reduce((sum, file) => sum + file.size, 0);
    const isTooMuch = field.files.length > field.dataset.files || bytes > field.dataset.megabytes * 2 ** 20;
    field.setCustomValidity(isTooMuch ? field.dataset.refusal : '');
    field.reportValidity();
  });
}

// A second press would send the files twice.
for (const form of document.querySelectorAll('form[data-sending]')) {
  const button = form.querySelector('button');
  const label = button.textContent;
  form.addEventListener('submit', () => Object.assign(button, { disabled: true, textContent: form.dataset.sending }));
  addEventListener('pageshow', () => Object.assign(button, { disabled: false, textContent: label }));
}

for (const field of document.querySelectorAll('.secret input')) field.addEventListener('focus', () => field.select());

const destination = (control) => control.form?.getAttribute('action') ?? control.getAttribute('href');

async function refresh() {
  const shown = document.getElementById('live');
  if (!document.hidden && !shown.matches(':active')) {
    const response = await fetch(location.href).catch(() => null);
    const fresh = response?.ok && new DOMParser().parseFromString(await response.text(), 'text/html').getElementById('live');
    if (fresh) {
      const focused = shown.contains(document.activeElement) && destination(document.activeElement);
      shown.replaceWith(fresh);
      [...fresh.querySelectorAll(CONTROLS)].find((control) => destination(control) === focused)?.focus({ preventScroll: true });
    }
  }
  refreshSoon();
}

function refreshSoon() {
  if (document.querySelector('#live[data-busy]')) setTimeout(refresh, REFRESH_AFTER);
}

refreshSoon();
